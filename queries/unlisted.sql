-- What was merged between two versions, but is in no note.
--
-- A row a pull request, or a commit that belongs to none. It counts as noted if a note cites it or a backport of it,
-- cites an issue that it closes, or repeats its title. Notes that cite nothing cannot be matched, so read them too.
--
-- @param from version required -- The version that you run now
-- @param to version required -- The version that you move to, latest, or Unreleased for HEAD
-- @param kind kind... -- Only this kind
-- @needs git
-- @title Merged from :from to :to, and in no note
-- @group upgrading
-- @include change-list
-- @example --from 1.0.0 --to 1.1.0
WITH
-- @include scope,
-- @include range,
-- A `to` above every tag stands for HEAD: the last release, and what no release holds.
tagged_ends AS MATERIALIZED (
    SELECT ends.id, from_place, to_key > last.sort_key AS is_head, iif(to_key > last.sort_key, last.place, to_place) AS to_place
    FROM range_ends ends
    JOIN git_tags last ON last.project_id = ends.id AND last.sort_key = (SELECT max(sort_key) FROM git_tags WHERE project_id = ends.id)
),
-- @gap
SELECT 'git has no tag for ' || iif(e.from_place IS NULL, :from, :to) || ', so what was merged in this range is unknown'
FROM scope LEFT JOIN tagged_ends e USING (id)
WHERE e.from_place IS NULL OR e.to_place IS NULL;
renamed AS MATERIALIZED (
    SELECT alias, a.name FROM author_aliases JOIN authors a ON a.id = author_id WHERE alias <> a.name
),
merged AS (
    SELECT m.*, (
        SELECT h.id
        FROM git_merged_versions brought
        CROSS JOIN history h ON h.id = brought.version_id
        WHERE brought.merged_id = m.id
        ORDER BY NOT h.is_between, h.preference) AS version_id
    FROM tagged_ends ends
    CROSS JOIN git_merged m ON m.project_id = ends.id
    WHERE m.is_unlisted AND ends.from_place NOT NULL AND (:kind IS NULL OR m.kind IN (SELECT value FROM json_each(:kind)))
    AND ((ends.is_head AND m.span_id = 0) OR
        -- @include git-holds m.span_id ends.to_place
    ) AND NOT
    -- @include git-holds m.span_id ends.from_place
)
SELECT
    coalesce(v.version, iif(m.span_id = 0, 'Unreleased', :to)) AS version, m.kind, m.text,
    coalesce((SELECT name FROM renamed WHERE alias = m.author COLLATE NOCASE), m.author) AS authors,
    m.label AS refs, m.url
FROM merged m
LEFT JOIN versions v ON v.id = m.version_id
ORDER BY v.sort_key NULLS LAST, m.id DESC
