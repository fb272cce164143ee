-- The fixes of one sort, such as leaks or crashes, newest first.
--
-- These are the changes that `fix-authors` counts. `version` is the lowest final release that has one, or else the
-- version that it was made for.
--
-- @param author author... -- Only this author's
-- @title Fixes: :about
-- @group fixes
-- @show changes
-- @example --about initialization --author dev-a
WITH
-- @include counted-fixes :about,
version_order AS MATERIALIZED (SELECT project_id, version, sort_key FROM versions WHERE project_id IN (SELECT id FROM scope))
SELECT project, version, kind, text, group_concat(author, '; ') AS authors, refs, url, change_id, merged_on
FROM (SELECT * FROM counted ORDER BY contribution_id, author)
LEFT JOIN version_order USING (project_id, version)
GROUP BY contribution_id
HAVING (:author IS NULL OR max(author IN (SELECT value FROM json_each(:author))))
ORDER BY project, sort_key DESC NULLS FIRST, merged_on DESC, contribution_id
