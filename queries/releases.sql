-- Every version, newest first, with its date and its changes by kind.
--
-- `days` counts from the project's release before it in time, in any series. `security`, `deprecations` (with
-- removals) and `breaking` count what changes warn of, so a fix may count there too. A pre-release with no notes of its
-- own has no counts, and `covered_by` names the release whose notes tell of its work.
--
-- @param series series... -- Only this series, such as 1.27
-- @group history
-- @example --since 2024-01-01
WITH
-- @include scope,
dated AS (
    SELECT
        v.*, p.name AS project, iif(covered_by IS NULL, 0, NULL) AS zero_if_known,
        CAST(julianday(released_on) - julianday(lag(released_on) OVER (PARTITION BY p.id ORDER BY released_on, sort_key)) AS INTEGER) AS days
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
    coalesce(changes, zero_if_known) AS changes, coalesce(features, zero_if_known) AS features,
    coalesce(fixes, zero_if_known) AS fixes, coalesce(security, zero_if_known) AS security,
    coalesce(deprecations, zero_if_known) AS deprecations, coalesce(other, zero_if_known) AS other,
    coalesce(breaking, zero_if_known) AS breaking, is_yanked, is_pending, covered_by
FROM dated
LEFT JOIN counts USING (id)
WHERE (:series IS NULL OR series IN (SELECT value FROM json_each(:series))) AND
-- @include dates released_on
ORDER BY project, sort_key DESC
