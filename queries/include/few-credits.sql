-- @gap
SELECT format(
    '%,d %s, and %s credited%s',
    matching, iif(matching = 1, '$1 matches', '$2 match'),
    CASE credited WHEN 0 THEN 'none is' WHEN 1 THEN 'only 1 is' ELSE format('only %,d are', credited) END,
    iif(EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope)), '', '; a git: source can add authors'))
FROM (
    SELECT count(*) AS matching,
           sum(EXISTS (SELECT 1 FROM entry_authors WHERE entry_id = credit_entry_id AND role = 'author')) AS credited
    FROM counted
    LIMIT -1
)
WHERE credited * 2 < matching;
