-- The changes that several series list, with every version that has them.
--
-- @param series series... -- Only those that this series lists, such as 1.27
WITH
-- @include scope
,
spread AS (
    SELECT e.change_id, count(DISTINCT v.series) AS series_count, max(v.sort_key) AS sort_key
    FROM entries e
    JOIN versions v ON v.id = e.version_id
    WHERE e.change_id IN (
        SELECT e.change_id
        FROM versions v CROSS JOIN entries e ON e.version_id = v.id
        WHERE v.project_id IN (SELECT id FROM scope) AND (:series IS NULL OR v.series IN (SELECT value FROM json_each(:series))))
    GROUP BY e.change_id
    HAVING series_count > 1
)
SELECT c.project, c.kind, spread.series_count, c.text, c.versions, c.refs, c.url
FROM spread
CROSS JOIN changes c USING (change_id)
WHERE
-- @include filters c c.first_released_on
ORDER BY c.project, spread.sort_key DESC, c.text
