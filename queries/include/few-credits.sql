-- @gap
SELECT format('not every $1 is credited: no author is known for %,d of %,d; a git: source can add authors', sum(author IS NULL), sum(is_counted))
FROM counted
WHERE NOT EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope))
HAVING sum(author IS NULL) * 2 > sum(is_counted);
