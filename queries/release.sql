-- The entries of one release, in the changelog's order.
--
-- @param version version required -- The release to show
-- @title Release :version
-- @group history
-- @show changes
-- @example --version 1.1.0
WITH
-- @include scope
SELECT n.version, n.kind, n.is_breaking, n.component, n.text, n.authors, n.refs, n.url
FROM scope p
CROSS JOIN notes n ON n.project_id = p.id AND n.sort_key = version_key(:version, p.version_scheme)
WHERE NOT n.is_repeat AND
-- @include filters n n.released_on
ORDER BY n.line, n.entry_id
