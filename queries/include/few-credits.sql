-- @gap
WITH credited AS NOT MATERIALIZED (
    SELECT change_id, EXISTS (SELECT 1 FROM entry_authors WHERE entry_id = credit_entry_id AND role = 'author') AS is_credited
    FROM counted
),
tally_of_credits AS MATERIALIZED (
    SELECT count(*) AS matching, sum(is_credited) AS credited
    FROM credited
    -- Counting doubles the report's work, so it is left out where every eleventh change shows that there is no need.
    WHERE NOT (SELECT count(*) >= 25 AND avg(is_credited) >= 0.8 FROM credited WHERE change_id % 11 = 0)
)
SELECT format(
    '%,d %s, and %s credited%s',
    matching, iif(matching = 1, '$1 matches', '$2 match'),
    CASE credited WHEN 0 THEN 'none is' WHEN 1 THEN 'only 1 is' ELSE format('only %,d are', credited) END,
    iif(EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope)), '', '; a git: source can add authors'))
FROM tally_of_credits
WHERE credited * 2 < matching;
