-- @param ref ref... required -- Such as 59020, '#59020', owner/repo#12, KT-55528, CVE-2023-3955, a hash or a URL
-- @once named_work
-- @once fixing_notes
-- @include named-entries,
-- The pull requests and commits that git knows by a reference.
named_work AS MATERIALIZED (
    SELECT asked.value AS ref, m.project_id, m.id AS merged_id, m.commit_id, m.span_id, m.text
    FROM json_each(:ref) asked
    CROSS JOIN scope p
    CROSS JOIN git_merged m ON m.project_id = p.id AND m.label = substr(asked.value, instr(asked.value, '#'))
    WHERE asked.value GLOB '#*' OR instr(lower(p.repository) || substr(asked.value, instr(asked.value, '#')), '/' || lower(asked.value))
    UNION
    -- A hash of digits alone arrives as a number, with a #.
    SELECT asked.value, c.project_id, m.id, c.id, coalesce(m.span_id, c.span_id), coalesce(m.text, c.subject)
    FROM json_each(:ref) asked
    CROSS JOIN scope p
    CROSS JOIN commits c ON c.project_id = p.id AND instr(c.hash, ltrim(asked.value, '#')) = 1
    LEFT JOIN git_merged m ON m.id = c.merged_id
    WHERE length(ltrim(asked.value, '#')) >= 7
),
naming_notes AS MATERIALIZED (
    SELECT ref, is_own, entry_id, change_id, project_id, is_warning
    FROM named_entries CROSS JOIN notes USING (entry_id)
    WHERE +project_id IN (SELECT id FROM scope)
),
-- A warning fixes nothing. A mere mention counts only if nothing else has the reference, and never for an advisory.
fixing_notes AS MATERIALIZED (
    SELECT * FROM naming_notes n
    WHERE NOT is_warning AND (is_own OR NOT (
        (ref, project_id) IN (
            SELECT ref, project_id FROM naming_notes WHERE is_own AND NOT is_warning UNION SELECT ref, project_id FROM named_work)
        OR EXISTS (SELECT 1 FROM refs WHERE entry_id = n.entry_id AND key = n.ref AND type IN ('cve', 'advisory'))))
),
-- The sets of releases that hold what those notes tell of.
noted_spans AS MATERIALIZED (
    SELECT DISTINCT ref, change_id, span_id
    FROM fixing_notes CROSS JOIN spans s USING (project_id) CROSS JOIN change_spans USING (change_id)
    WHERE span_id = s.id
),
-- A note's list of fixed versions may name a release that is not stored, or whose own notes are silent.
listed_fixes AS (
    SELECT ref, entry_id, p.id AS project_id, f.version, version_series(f.version, version_scheme) AS series,
        version_key(f.version, version_scheme) AS sort_key, v.is_prerelease IS NOT TRUE AS is_final, v.released_on,
        is_branching AND coalesce(v.is_patch, f.version NOT GLOB '*.0') AS is_on_a_branch
    FROM fixing_notes n CROSS JOIN fixed_versions f USING (entry_id) CROSS JOIN projects p ON p.id = n.project_id
    LEFT JOIN versions v ON v.project_id = p.id AND v.sort_key = version_key(f.version, version_scheme)
),
-- What to say of each reference if no release has it.
if_unfound AS (
    SELECT value AS ref, value || CASE
        WHEN value IN (SELECT ref FROM named_work WHERE span_id NOT IN (SELECT id FROM spans WHERE id = span_id))
            THEN ' was merged, but reverted before any release'
        WHEN value IN (SELECT ref FROM named_work) THEN ' is merged, but is in no release yet'
        WHEN value IN (SELECT ref FROM naming_notes WHERE is_warning) THEN ' was not found in a fix, but only in a warning or a known issue'
        WHEN value IN (SELECT ref FROM naming_notes) THEN ' was not found in a fix, but only in passing; `search` shows where'
        ELSE ' was not found: no entry has this reference'
    END AS reason
    FROM json_each(:ref)
)
