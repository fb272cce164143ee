-- How many changes and authors each month, quarter, year or series has.
--
-- A change counts once, where it was first released: in its earliest version, or without dates in its lowest. An
-- author is new in the period of their first change, and with `--sig` of their first for that SIG. Bots and reporters
-- are not counted, and a period with no change has no row.
--
-- @group history
-- @param by month|quarter|year|series = year -- The period that a row stands for
-- @chart bar period changes
-- @chart stacked period returning_authors new_authors
-- @example --by quarter --sig node
WITH
-- @include scope,
-- @include range,
-- @include first-releases,
period_unit (unit) AS (VALUES (:by)),
-- @include periods
SELECT period, changes, fixes, features, authors, new_authors, returning_authors
FROM activity
ORDER BY timeline, place
-- @notice
SELECT printf('changes left out for lack of a date: %,d; --by series counts them', count(*)) ||
-- @include dates-advice
FROM chosen
WHERE released_on IS NULL AND :by <> 'series'
HAVING count(*) > 0;
