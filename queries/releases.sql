-- Every version, newest first, with its date and its changes by kind.
--
-- `days` counts from the project's release before it in time, in any series.
--
-- @param series series... -- Only this series, such as 1.27
WITH
-- @include scope
,
dated AS (
    SELECT v.*, p.name AS project,
           CAST(julianday(v.released_on)
               - julianday(lag(v.released_on) OVER (PARTITION BY p.id ORDER BY v.released_on, v.sort_key)) AS INTEGER) AS days
    FROM scope p
    CROSS JOIN versions v ON v.project_id = p.id
),
listed AS (
    SELECT n.version_id, n.change_id, n.kind, max(n.is_breaking) AS is_breaking
    FROM notes n
    WHERE n.project_id IN (SELECT id FROM scope) AND NOT n.is_repeat AND
    -- @include filters n n.released_on
    GROUP BY n.version_id, n.change_id
),
counts AS (
    SELECT version_id, count(*) AS changes, sum(kind = 'feature') AS features, sum(kind = 'fix') AS fixes,
           sum(kind = 'security') AS security, sum(kind IN ('deprecation', 'removal')) AS deprecations,
           sum(kind NOT IN ('feature', 'fix', 'security', 'deprecation', 'removal')) AS other, sum(is_breaking) AS breaking
    FROM listed
    GROUP BY version_id
)
SELECT
    project, version, released_on, days,
    coalesce(changes, 0) AS changes, coalesce(features, 0) AS features, coalesce(fixes, 0) AS fixes,
    coalesce(security, 0) AS security, coalesce(deprecations, 0) AS deprecations, coalesce(other, 0) AS other,
    coalesce(breaking, 0) AS breaking, is_yanked
FROM dated
LEFT JOIN counts ON counts.version_id = dated.id
WHERE (:series IS NULL OR series IN (SELECT value FROM json_each(:series))) AND
-- @include dates released_on
ORDER BY project, sort_key DESC
