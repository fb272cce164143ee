-- What git knows by each reference in :ref: a pull request by its number, or a commit by the start of its hash.
git_named AS MATERIALIZED (
    SELECT asked.value AS ref, m.project_id, m.id AS merged_id, m.commit_id, m.span_id, m.text
    FROM json_each(:ref) asked
    CROSS JOIN scope p
    CROSS JOIN git_merged m ON m.project_id = p.id AND m.label = substr(asked.value, instr(asked.value, '#'))
    WHERE instr(asked.value, '#') = 1
       OR instr(lower(p.repository) || '#', '/' || lower(substr(asked.value, 1, instr(asked.value, '#')))) AND instr(asked.value, '#')
    UNION
    -- A hash of digits alone arrives as a number.
    SELECT asked.value, c.project_id, m.id, c.id, coalesce(m.span_id, c.span_id), coalesce(m.text, c.subject)
    FROM json_each(:ref) asked
    CROSS JOIN scope p
    CROSS JOIN commits c ON c.project_id = p.id AND instr(c.hash, ltrim(asked.value, '#')) = 1
    LEFT JOIN git_merged m ON m.id = c.merged_id
    WHERE length(ltrim(asked.value, '#')) >= 7
)
