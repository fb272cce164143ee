-- The fixes of one sort, such as leaks or crashes, newest first.
--
-- These are the changes that `fix-authors` counts. `version` is the lowest final release that has one, or else the
-- version that it was made for.
--
-- @param author author... -- Only this author's
-- @title Fixes: :about
-- @group fixes
-- @include change-list
-- @example --about initialization --author dev-a
WITH
-- @include counted-fixes :about
SELECT project, version, kind, text, group_concat(author, '; ' ORDER BY author) AS authors, refs, url, change_id, merged_on
FROM counted
JOIN scope p ON p.id = project_id
GROUP BY contribution_id
HAVING :author IS NULL OR max(author IN (SELECT value FROM json_each(:author)))
ORDER BY project, version_key(version, p.version_scheme) DESC, merged_on DESC, contribution_id
