-- Every version, newest first, with its date and its changes by kind.
--
-- `days` counts from the project's release before it in time, in any series. `security`, `deprecations` (with
-- removals) and `breaking` count what changes warn of, so a fix may count there too.
--
-- @param series series... -- Only this series, such as 1.27
-- @group history
-- @example --since 2024-01-01
WITH
-- @include scope,
dated AS (
    SELECT v.id, p.name AS project, v.version, v.sort_key, v.series, v.released_on, v.is_yanked,
           -- Format 1 does not know.
           iif((SELECT user_version FROM pragma_user_version) = 1, NULL, v.is_pending) AS is_pending,
           CAST(julianday(v.released_on)
               - julianday(lag(v.released_on) OVER (PARTITION BY p.id ORDER BY v.released_on, v.sort_key)) AS INTEGER) AS days
    FROM scope p
    CROSS JOIN versions v ON v.project_id = p.id
),
counts AS (
    SELECT v.id, count(*) AS changes, sum(c.kind = 'feature') AS features, sum(c.kind = 'fix') AS fixes,
           sum(c.is_security) AS security, sum(c.is_deprecation OR c.is_removal) AS deprecations, sum(c.is_breaking) AS breaking,
           sum(c.kind NOT IN ('feature', 'fix', 'security', 'deprecation', 'removal')) AS other
    FROM versions v
    CROSS JOIN changes c ON c.change_id IN (SELECT change_id FROM entries WHERE version_id = v.id)
    WHERE v.project_id IN (SELECT id FROM scope)
    AND (:series IS NULL OR v.series IN (SELECT value FROM json_each(:series))) AND
    -- @include filters c v.released_on
    GROUP BY v.project_id, v.sort_key
)
SELECT
    project, version, released_on, days,
    coalesce(changes, 0) AS changes, coalesce(features, 0) AS features, coalesce(fixes, 0) AS fixes,
    coalesce(security, 0) AS security, coalesce(deprecations, 0) AS deprecations, coalesce(other, 0) AS other,
    coalesce(breaking, 0) AS breaking, is_yanked, is_pending
FROM dated
LEFT JOIN counts USING (id)
WHERE (:series IS NULL OR series IN (SELECT value FROM json_each(:series))) AND
-- @include dates released_on
ORDER BY project, sort_key DESC
