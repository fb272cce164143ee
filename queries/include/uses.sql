-- @gap
SELECT 'there is no code at that path; ignored, vendored and binary files, documentation and lock files are left out'
WHERE $1 ->> 'files' = 0
UNION ALL
SELECT 'not all of your code was read: ' || min(value) || iif(count(*) > 1, ', and ' || (count(*) - 1) || ' more', '')
FROM json_each($1, '$.unreadable');
-- The symbols of the notes that your code has. A mention stands only in a comment or a sentence. A `narrow` symbol names
-- one thing, a `broad` one is a plain or widespread word, and a `topic` is the name of a program or a package.
code_symbols AS MATERIALIZED (
    SELECT key AS symbol, value ->> 'used_at' AS used_at, value ->> 'is_mention' AS is_mention, value ->> 'breadth' AS breadth
    FROM json_each($1, '$.symbols')
),
other_symbols AS NOT MATERIALIZED (SELECT * FROM symbols WHERE symbol NOT IN (SELECT symbol FROM code_symbols)),
-- Each symbol that an entry shares with the code.
shared_symbols AS (
    SELECT
        r.entry_id, r.kind, u.*,
        r.is_breaking OR r.is_security OR r.is_removal OR r.is_deprecation OR r.is_warning AS warns,
        instr(r.text, u.symbol || '(') OR instr(r.text, u.symbol || '!') OR instr(r.text, '@' || u.symbol) AS is_function,
        -- The entry also names something that the code lacks, and may well be about that.
        EXISTS (SELECT 1 FROM other_symbols WHERE entry_id = r.entry_id) AS names_more,
        r.kind <> 'fix' AND EXISTS (
            SELECT 1 FROM other_symbols o WHERE o.entry_id = r.entry_id AND event_in(r.text, o.symbol) = 'added') AS adds_other
    FROM $2 r
    CROSS JOIN symbols s ON s.entry_id = r.entry_id
    CROSS JOIN code_symbols u ON u.symbol = s.symbol
    CROSS JOIN notes n ON n.entry_id = r.entry_id
    -- All code that uses a project has its name.
    WHERE $1 NOT NULL AND replace(u.symbol, '_', '-') <> replace(ltrim(n.project, '@'), '_', '-') COLLATE NOCASE
),
-- A match is `in_passing` where the entry is most likely about something else. A warning gets the benefit of the doubt.
judged_symbols AS (
    SELECT *, CASE
        WHEN warns AND breadth = 'narrow' THEN false
        WHEN warns AND breadth = 'broad' THEN is_mention AND names_more
        WHEN warns THEN is_mention OR names_more
        WHEN is_mention OR kind IN ('docs', 'test', 'dependency') THEN true
        WHEN breadth = 'narrow' THEN adds_other
        WHEN breadth = 'topic' AND NOT is_function THEN true
        ELSE names_more OR kind IN ('feature', 'cleanup')
    END AS in_passing
    FROM shared_symbols
),
-- Each such entry, with the symbol that says most.
matched_entries AS MATERIALIZED (
    SELECT entry_id, symbol, used_at, in_passing
    FROM (
        SELECT *, row_number() OVER (
            PARTITION BY entry_id ORDER BY in_passing, is_mention, breadth <> 'narrow', length(symbol) DESC, symbol) AS preference
        FROM judged_symbols
    )
    WHERE preference = 1
)
