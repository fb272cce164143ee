-- @gap
SELECT format('%,d %s, and %s credited; a git: source can add authors',
    sum(is_counted), iif(sum(is_counted) = 1, '$1 matches', '$2 match'),
    CASE sum(is_counted AND author NOT NULL) WHEN 0 THEN 'none is' WHEN 1 THEN 'only 1 is'
        ELSE format('only %,d are', sum(is_counted AND author NOT NULL)) END)
FROM counted
WHERE NOT EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope))
HAVING sum(author IS NULL) * 2 > sum(is_counted);
