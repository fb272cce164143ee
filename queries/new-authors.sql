-- Who made their first change in each series, and which change that was.
--
-- A change counts where it was made, so a backport does not move its author to an older series. With `--sig`, it is
-- their first change for that SIG.
--
-- @needs authors
-- @group people
-- @example --series 1.1
WITH
-- @include chosen,
firsts AS (
    SELECT author_id, contribution_id, min(coalesce(merged_on, ' ') || coalesce(sort_key, '~'))
    FROM contributions c LEFT JOIN versions v ON v.id = home_version_id
    WHERE NOT is_bot AND c.project_id IN (SELECT id FROM scope) AND (is_noted OR :count IS NOT 'notes')
    -- @include and-sig c
    GROUP BY author_id, c.project_id
),
homes AS (
    SELECT id, version, min(sort_key) OVER (PARTITION BY project_id, coalesce(series, version)) AS series_key
    FROM versions WHERE project_id IN (SELECT id FROM scope)
)
SELECT project, series, author, coalesce(v.version, 'Unreleased') AS version, text, refs, merged_on
FROM chosen
LEFT JOIN homes v ON v.id = home_version_id
WHERE (+author_id, +contribution_id) IN (SELECT author_id, contribution_id FROM firsts)
ORDER BY project, series_key DESC NULLS FIRST, author COLLATE NOCASE
