-- The changes that several series have, with every version that brought them.
--
-- With git these are also the copies that no note tells of.
--
-- @param series series... -- Only those that this series has, such as 1.27
-- @group fixes
-- @example --series 1.1
WITH
-- @include scope,
copied AS MATERIALIZED (
    SELECT DISTINCT
        coalesce(change_id, contribution_id) AS id, contribution_id, project, kind, text, refs, url, change_id, component,
        is_security, is_removal, is_deprecation, released_on
    FROM contributions
    WHERE backported_on NOT NULL AND project_id IN (SELECT id FROM scope)
),
-- Changes and merged work never share an id.
arrivals AS (
    SELECT id, version_id FROM copied CROSS JOIN git_merged_versions ON merged_id = contribution_id
    UNION
    SELECT e.change_id, v.id FROM scope p CROSS JOIN versions v ON v.project_id = p.id CROSS JOIN entries e ON e.version_id = v.id
),
spread AS MATERIALIZED (
    SELECT
        arrivals.id, count(DISTINCT v.series) AS series_count, max(v.sort_key) AS sort_key,
        group_concat(v.version, '; ' ORDER BY v.sort_key) AS versions
    FROM arrivals
    CROSS JOIN versions v ON v.id = version_id
    GROUP BY arrivals.id
    HAVING series_count > 1 AND (:series IS NULL OR max(v.series IN (SELECT value FROM json_each(:series))))
)
SELECT project, kind, series_count, text, spread.versions, refs, url
FROM (
    SELECT id, project, kind, text, refs, url, change_id, component, is_security, is_removal, is_deprecation, released_on
    FROM copied WHERE change_id IS NULL
    UNION ALL
    SELECT change_id, project, kind, text, refs, url, change_id, component, is_security, is_removal, is_deprecation, first_released_on
    FROM changes WHERE change_id IN (SELECT id FROM spread)
) c
JOIN spread USING (id)
WHERE
-- @include filters c c.released_on
ORDER BY project, spread.sort_key DESC, text
