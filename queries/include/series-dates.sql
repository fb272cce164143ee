-- Each series that has a final release. It begins with its lowest one, and the series before it is the next lower.
series_dates AS (
    SELECT
        project_id, project, series, sort_key, released_on, patches, last_patch_on,
        CAST(julianday(released_on) - julianday(lag(released_on) OVER by_version) AS INTEGER) AS days_since_previous,
        CAST(julianday(last_patch_on) - julianday(released_on) AS INTEGER) AS days_maintained
    FROM (
        SELECT project_id, name AS project, min(sort_key) AS sort_key, sum(is_patch) AS patches,
               max(released_on) FILTER (WHERE is_patch) AS last_patch_on
        FROM scope p CROSS JOIN versions ON project_id = p.id
        WHERE series NOT NULL AND NOT is_prerelease AND NOT is_pending
        GROUP BY project_id, series)
    JOIN versions USING (project_id, sort_key)
    WINDOW by_version AS (PARTITION BY project_id ORDER BY sort_key)
)
-- @notice
SELECT 'the dates of these series are out of order, by a late release or a slip in the notes: ' || group_concat(series, ', ')
FROM series_dates
WHERE days_since_previous < 0 OR days_maintained < 0;
