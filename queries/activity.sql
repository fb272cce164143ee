-- How many changes and authors each month, quarter, year or series has.
--
-- Work counts on the day of its merge, or without git of its first release, and in the series that it was made for. An
-- author is new in the period of their first change, and with `--sig` of their first for that SIG. Robots and
-- reporters are not counted, and a period with no change has no row.
--
-- @group history
-- @param by month|quarter|year|series = year -- The period that a row stands for
-- @chart bar period changes
-- @chart stacked period returning_authors new_authors
-- @example --by quarter --sig node
WITH
-- @include periods,
placed AS (
    SELECT author_id, is_chosen, changes, fixes, features,
        series AS period, project AS timeline, sort_key AS place, iif(is_in_git, day, ' ') || sort_key AS moment
    FROM marked_work CROSS JOIN series_names s USING (project_id) WHERE :by = 'series' AND s.id IS home_version_id
    UNION ALL
    SELECT author_id, is_chosen, changes, fixes, features,
        iif(:by = 'quarter', substr(day, 1, 4) || '-Q' || ((substr(day, 6, 2) + 2) / 3), substr(day, 1, iif(:by = 'year', 4, 7))), '', day, day
    FROM marked_work WHERE :by <> 'series' AND day NOT NULL
)
SELECT period, changes, fixes, features, authors, new_authors, returning_authors
FROM activity
ORDER BY timeline, place
-- @notice
SELECT printf('changes left out for lack of a date: %,d; --by series counts them', sum(is_counted))
    || iif(EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope)), '', '; a git: or github: source can add dates')
FROM chosen
WHERE span_id IS NULL AND counted_on IS NULL AND :by <> 'series'
HAVING count(*) > 0;
