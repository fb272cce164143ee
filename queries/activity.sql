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
-- @include marked-work,
-- @include periods marked_work :by
SELECT period, changes, fixes, features, authors, new_authors, returning_authors
FROM activity
ORDER BY timeline, place
-- @notice
SELECT printf('changes left out for lack of a date: %,d; --by series counts them', sum(is_counted))
    || iif(EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope)), '', '; a git: or github: source can add dates')
FROM chosen
WHERE span_id IS NULL AND counted_on IS NULL AND :by <> 'series'
HAVING count(*) > 0;
