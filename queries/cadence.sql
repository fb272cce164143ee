-- When each series came out, how long after the one before, and for how long it got patches.
--
-- A series begins with its lowest final release; one that has only pre-releases has no row. `--since` and `--until`
-- go by that day.
--
-- @group history
-- @param series series... -- Only this series, such as 1.27
-- @chart bar series days_since_previous days_maintained
-- @example --since 2025-01-01
WITH
-- @include scope,
-- @include series-dates
SELECT project, series, released_on, days_since_previous, patches, last_patch_on, days_maintained
FROM series_dates
WHERE (:series IS NULL OR series IN (SELECT value FROM json_each(:series))) AND
-- @include dates released_on
ORDER BY project, sort_key
-- @notice
SELECT printf('%d of %d series have no date', count(*) - count(released_on), count(*))
    || iif(EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope)), '', '; a git: or github: source can add dates')
FROM series_dates
HAVING count(*) > count(released_on);
