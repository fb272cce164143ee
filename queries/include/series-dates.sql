-- Each series that has a final release. It begins with its lowest one, and the series before it is the next lower.
series_dates AS (
    SELECT
        project_id, project, series, released_on,
        CAST(julianday(released_on) - julianday(lag(released_on) OVER (PARTITION BY project_id ORDER BY sort_key)) AS INTEGER)
            AS days_since_previous,
        patches, last_patch_on,
        CAST(julianday(last_patch_on) - julianday(released_on) AS INTEGER) AS days_maintained,
        sort_key
    FROM (
        SELECT
            v.project_id, p.name AS project, v.series, v.released_on, v.sort_key,
            row_number() OVER (whole_series ORDER BY v.sort_key) AS place,
            sum(v.is_patch) OVER whole_series AS patches,
            max(iif(v.is_patch, v.released_on, NULL)) OVER whole_series AS last_patch_on
        FROM scope p
        CROSS JOIN versions v ON v.project_id = p.id
        WHERE v.series NOT NULL AND NOT v.is_prerelease AND NOT v.is_pending
        WINDOW whole_series AS (PARTITION BY v.project_id, v.series)
    )
    WHERE place = 1
)
-- @notice
SELECT 'the dates of these series are out of order, perhaps by a slip in the notes: ' || group_concat(series, ', ')
FROM series_dates
WHERE days_since_previous < 0 OR days_maintained < 0;
