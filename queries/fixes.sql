-- The fixes of one sort, such as leaks or crashes, newest first.
--
-- These are the changes that `fix-authors` counts. `version` is the lowest final release that lists one, or else the
-- lowest pre-release.
--
-- @param author author... -- Only this author's
-- @title Fixes: :about
-- @group fixes
-- @include change-list
-- @example --about initialization --author dev-a
WITH
-- @include counted-fixes :about,
-- A change may have several notes, and the one to show is about the topic.
shown AS (
    SELECT change_id, min(entry_id) AS entry_id
    FROM topic_notes
    WHERE change_id IN (SELECT change_id FROM counted)
    GROUP BY change_id
)
SELECT c.project, coalesce(c.first_stable, c.first_version) AS version, c.kind, e.text, c.authors, c.refs, c.url, c.change_id
FROM shown
CROSS JOIN changes c USING (change_id)
CROSS JOIN entries e ON e.id = shown.entry_id
CROSS JOIN projects p ON p.id = c.project_id
WHERE :author IS NULL OR EXISTS (
    SELECT 1 FROM change_authors ca JOIN authors a ON a.id = ca.author_id
    WHERE ca.change_id = c.change_id AND a.name IN (SELECT value FROM json_each(:author)))
ORDER BY c.project, version_key(version, p.version_scheme) DESC, c.change_id
