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
    SELECT author_id, contribution_id, min(coalesce(merged_on, ' ') || coalesce(v.sort_key, '~'))
    FROM (
        -- @include work
    ) work
    LEFT JOIN versions v ON v.id = home_version_id
    GROUP BY author_id, work.project_id
)
SELECT project, series, author, coalesce(v.version, 'Unreleased') AS version, text, refs, merged_on
FROM chosen
LEFT JOIN (SELECT id, version FROM versions) v ON v.id = home_version_id
WHERE (+author_id, +contribution_id) IN (SELECT author_id, contribution_id FROM firsts)
ORDER BY project, version_key(series) DESC, author COLLATE NOCASE
