-- The entries of one release, in the changelog's order.
--
-- @param version version required -- The release to show
-- @title Release :version
-- @group history
-- @show changes
-- @example --version 1.1.0
WITH
-- @include scope,
asked AS (SELECT v.* FROM scope p CROSS JOIN versions v ON project_id = p.id AND sort_key = version_key(:version, version_scheme)),
final_before AS (
    SELECT v.version, max(v.sort_key) AS sort_key FROM asked JOIN versions v USING (project_id)
    WHERE v.sort_key < asked.sort_key AND NOT (v.is_prerelease OR asked.is_prerelease))
SELECT n.version, n.kind, n.is_breaking, n.component, n.text, n.authors, n.refs, n.url
FROM asked CROSS JOIN notes n WHERE n.version_id = asked.id AND NOT n.is_repeat AND
-- @include filters n n.released_on
ORDER BY n.line, n.entry_id
-- @notice
SELECT format('changes that only its pre-releases list: %,d; see `upgrade --from %s --to %s`', count(DISTINCT change_id), b.version, :version)
FROM asked, final_before b CROSS JOIN notes n ON n.project_id = asked.project_id AND n.sort_key > b.sort_key AND n.sort_key < asked.sort_key
WHERE change_id NOT IN (SELECT change_id FROM asked JOIN entries ON version_id = asked.id) HAVING count(*) > 0;
-- @empty
SELECT 'its notes are only prose: ' || summary FROM asked WHERE NOT EXISTS (SELECT 1 FROM entries WHERE version_id = asked.id);
