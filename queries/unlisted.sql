-- What was merged between two versions, but is in no note.
--
-- A pull request or a lone commit counts as noted if a note cites it, its backport or an issue that it closes, or repeats
-- its title. Work that a note tells of in other words and without a reference is listed too.
--
-- @param from version required -- The version that you run now
-- @param to version required -- The version that you move to, latest, or Unreleased for HEAD
-- @param kind kind... -- Only this kind
-- @needs git
-- @title Merged from :from to :to, and in no note
-- @group upgrading
-- @show changes
-- @example --from 1.0.0 --to 1.1.0
WITH
-- @include scope,
-- @include range,
-- A `to` above every tag stands for HEAD.
untagged_ends AS (
    SELECT :from AS version FROM range_ends ends
    WHERE NOT EXISTS (SELECT 1 FROM versions WHERE project_id = ends.id AND sort_key = from_key AND tag NOT NULL)
    UNION ALL
    SELECT :to FROM range_ends ends
    WHERE (SELECT min(sort_key) FROM versions WHERE project_id = ends.id AND sort_key >= to_key AND tag NOT NULL) <> to_key
)

-- @gap
SELECT 'git has no tag for ' || version || ', so what was merged in this range is unknown' FROM untagged_ends LIMIT 1;

SELECT coalesce(h.version, 'Unreleased') AS version, m.kind, m.text, m.author AS authors, m.label AS refs, m.url
FROM scope p
CROSS JOIN git_merged m ON m.project_id = p.id
LEFT JOIN history h ON h.id = (
    SELECT h.id FROM git_merged_versions brought CROSS JOIN history h ON h.id = brought.version_id
    WHERE brought.merged_id = m.id ORDER BY h.preference)
WHERE m.is_unlisted AND m.span_id IN (SELECT span_id FROM new_spans) AND NOT EXISTS (SELECT 1 FROM untagged_ends)
  AND (:kind IS NULL OR m.kind IN (SELECT value FROM json_each(:kind)))
ORDER BY h.sort_key NULLS LAST, m.id
