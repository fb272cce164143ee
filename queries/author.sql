-- One person's changes, newest first.
--
-- `version` is the lowest final release that has one, or else the version that it was made for.
--
-- @param name author... required -- A handle, with or without @, or any other name of theirs
-- @param count unit = merged -- What to count: `merged` for all work that git or the notes know, `notes` for what notes tell of
-- @param since date -- Only what was merged, or without git released, on or after this day, or in the last 30d, say
-- @param until date -- Only what was merged, or without git released, on or before this day
-- @needs authors
-- @title Changes by :name
-- @group people
-- @show changes
-- @example --name dev-a --kind fix
WITH
-- @include scope,
version_order AS MATERIALIZED (SELECT project_id, version, sort_key FROM versions WHERE project_id IN (SELECT id FROM scope))
SELECT project, version, released_on, kind, component, text, refs, url, merged_on
FROM contributions c
LEFT JOIN version_order USING (project_id, version)
WHERE project_id IN (SELECT id FROM scope) AND author IN (SELECT value FROM json_each(:name)) AND (is_noted OR :count IS NOT 'notes') AND
-- @include filters c counted_on
GROUP BY contribution_id
ORDER BY project, sort_key DESC NULLS FIRST, merged_on DESC, contribution_id
