-- The entries that name one of the references in :ref.
named_entries AS (
    SELECT asked.ref, r.entry_id, r.is_own
    FROM (
        SELECT value AS ref, substr(value, instr(value, '#') + 1) AS key, nullif(substr(value, 1, instr(value, '#') - 1), '') AS repo
        FROM json_each(:ref)
    ) asked
    -- A commit may be given, and may be listed, by the start of its hash.
    CROSS JOIN refs r ON r.key BETWEEN substr(asked.key, 1, 7) AND asked.key || iif(length(asked.key) < 7, '', 'g')
    WHERE (r.key = asked.key OR (r.type = 'commit' AND length(asked.key) >= 7 AND (instr(r.key, asked.key) = 1 OR instr(asked.key, r.key) = 1)))
      AND (r.repo IS asked.repo COLLATE NOCASE OR instr(lower(r.url), '/' || lower(asked.repo) || '/'))
)
