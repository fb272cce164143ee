-- @include topics,
topic AS MATERIALIZED (SELECT * FROM topics WHERE name = $1),
topic_candidates AS (
    SELECT hit.rowid AS entry_id
    FROM entries_fts((SELECT words FROM topic)) hit
    WHERE hit.rowid BETWEEN (SELECT low FROM id_span) AND (SELECT high FROM id_span)
    UNION
    -- That index does not split Chinese or Japanese into words. Another lists the entries that may have some.
    SELECT e.id
    FROM scope p
    CROSS JOIN versions v ON v.project_id = p.id
    CROSS JOIN entries e ON e.version_id = v.id AND length(CAST(e.text AS BLOB)) - length(e.text) >= 4
),
-- The notes in scope that tell of a fix about the topic.
topic_notes AS (
    SELECT e.change_id, e.id AS entry_id
    FROM topic
    CROSS JOIN topic_candidates
    CROSS JOIN entries e ON e.id = topic_candidates.entry_id
    CROSS JOIN changes c ON c.change_id = e.change_id
    WHERE +c.project_id IN (SELECT id FROM scope) AND NOT e.is_warning AND c.kind <> 'known-issue' AND CASE
        WHEN NOT e.text REGEXP topic.pattern OR e.text REGEXP topic.unless THEN false
        WHEN c.kind = 'fix' OR c.is_security THEN true
        WHEN c.kind IN ('other', 'change') THEN e.text REGEXP topic.repair
    END
    UNION ALL
    SELECT c.change_id, c.entry_id
    FROM topic
    CROSS JOIN scope p ON topic.kind NOT NULL
    CROSS JOIN changes c ON c.project_id = p.id AND c.kind = topic.kind
),
fixes_about AS (SELECT DISTINCT change_id FROM topic_notes)
