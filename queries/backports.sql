-- The changes that several series list, with every version that has them.
--
-- @param series series... -- Only those that this series lists, such as 1.27
-- @group fixes
-- @example --series 1.1
WITH
-- @include scope,
-- Each is listed in a series other than the one that it was made in.
backported AS (
    SELECT DISTINCT c.change_id
    FROM scope p
    CROSS JOIN versions v ON v.project_id = p.id
    CROSS JOIN entries e ON e.version_id = v.id
    CROSS JOIN changes c ON c.change_id = e.change_id
    WHERE :series IS NULL AND c.home_version_id <> v.id
    AND v.series <> (SELECT series FROM versions WHERE id = c.home_version_id)
),
in_series AS (
    SELECT e.change_id
    FROM scope p
    CROSS JOIN versions v ON v.project_id = p.id AND v.series IN (SELECT value FROM json_each(:series))
    CROSS JOIN entries e ON e.version_id = v.id
),
spread AS (
    SELECT e.change_id, count(DISTINCT v.series) AS series_count, max(v.sort_key) AS sort_key
    FROM entries e
    CROSS JOIN versions v ON v.id = e.version_id
    WHERE e.change_id IN (SELECT * FROM backported UNION ALL SELECT * FROM in_series)
    GROUP BY e.change_id
    HAVING series_count > 1
)
SELECT c.project, c.kind, spread.series_count, c.text, c.versions, c.refs, c.url
FROM spread
CROSS JOIN changes c USING (change_id)
WHERE
-- @include filters c c.first_released_on
ORDER BY c.project, spread.sort_key DESC, c.text
