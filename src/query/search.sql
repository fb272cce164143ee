-- The changes that have these words, best match first.
--
-- `search.rs` makes the first five parameters from the user's words.
--
-- @title Search
-- @param fts text -- An FTS5 query
-- @param substrings text... -- What the text must also contain, in lower case
-- @param tokens text... -- What the text must also have as whole tokens, in lower case
-- @param ref ref... -- A reference that finds its entries whatever their text
-- @param marks flag -- Whether to mark matches for the terminal
-- @param author author... -- Only this author
-- @param limit count = 0 -- How many changes to show; 0 for all
-- @show changes
WITH
-- @include scope,
-- @if from to
-- @include range,
-- @end
-- @include id-span,
-- @include named-entries,
hits AS MATERIALIZED (
    SELECT rowid AS entry_id, rank AS score, false AS is_reference,
           iif(:marks, highlight(entries_fts, 0, char(0xE000), char(0xE001)), NULL) AS marked
    FROM entries_fts
    WHERE :fts NOT NULL AND entries_fts MATCH :fts
    AND rowid BETWEEN (SELECT low FROM id_span) AND (SELECT high FROM id_span)
    UNION ALL
    -- With no index to rank them, a short text is the better match.
    SELECT e.id, length(e.text), false,
           iif(:marks, replace(e.text, :substrings ->> 0, char(0xE000) || (:substrings ->> 0) || char(0xE001)), NULL)
    FROM scope p CROSS JOIN versions v ON v.project_id = p.id CROSS JOIN entries e ON e.version_id = v.id
    WHERE :fts IS NULL AND instr(_folded(e.text), :substrings ->> 0)
    UNION ALL
    SELECT entry_id, -1000 - is_own, true, NULL
    FROM named_entries
),
best AS (
    SELECT e.change_id, hits.entry_id, hits.marked, min(hits.score) AS score
    FROM hits
    CROSS JOIN entries e ON e.id = hits.entry_id
    WHERE hits.is_reference OR (
        (:substrings IS NULL OR NOT EXISTS (SELECT 1 FROM json_each(:substrings) WHERE NOT instr(_folded(e.text), value)))
        AND (:tokens IS NULL OR NOT EXISTS (SELECT 1 FROM json_each(:tokens) WHERE NOT has_token(e.text, value))))
    GROUP BY e.change_id
),
shown AS MATERIALIZED (
    SELECT best.*
    FROM best
    CROSS JOIN changes c USING (change_id)
    WHERE +c.project_id IN (SELECT id FROM scope)
    -- @if from to
    AND
    -- @include in-range best
    -- @end
    AND (:author IS NULL OR EXISTS (
        SELECT 1 FROM entry_authors ea JOIN authors a ON a.id = ea.author_id
        WHERE ea.entry_id = c.credit_entry_id AND ea.role = 'author' AND a.name IN (SELECT value FROM json_each(:author)))) AND
    -- @include filters c c.first_released_on
    ORDER BY best.score, best.change_id
    LIMIT coalesce(nullif(:limit, 0), -1)
)
SELECT
    c.project,
    coalesce(c.first_stable, c.first_version) AS version,
    c.kind,
    coalesce(shown.marked, e.text) AS text,
    c.refs,
    c.url,
    c.change_id
FROM shown
CROSS JOIN changes c USING (change_id)
CROSS JOIN entries e ON e.id = shown.entry_id
ORDER BY shown.score, shown.change_id
