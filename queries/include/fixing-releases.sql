-- @param ref ref... required -- Such as 59020, '#59020', owner/repo#12, KT-55528, CVE-2023-3955, a hash or a URL
-- @once named_work
-- @once fixing_notes
-- @once fixing_releases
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
noted_spans AS MATERIALIZED (
    SELECT DISTINCT ref, change_id, span_id, is_in_git
    FROM fixing_notes
    CROSS JOIN (
        SELECT id, project_id, min(certainty) = 1 AS is_in_git FROM spans
        WHERE project_id IN (SELECT project_id FROM fixing_notes) GROUP BY id) s USING (project_id)
    CROSS JOIN change_spans held USING (change_id)
    WHERE held.span_id = s.id
),
-- What says that a release brought the fix, from the strongest `witness` down: a note that names the reference (1),
-- another note of that change (2), an advisory's list of fixed versions (3, below) or git (4).
arrivals AS (
    SELECT ref, span_id, e.version_id, e.text, iif((ref, e.id) IN (SELECT ref, entry_id FROM fixing_notes), 1, 2) AS witness
    FROM noted_spans CROSS JOIN entries e USING (change_id)
    WHERE NOT e.is_warning
    UNION ALL
    SELECT ref, span_id, version_id, text, 4 FROM named_work CROSS JOIN git_merged_versions USING (merged_id)
    UNION ALL
    SELECT ref, span_id, version_id, text, 4 FROM named_work CROSS JOIN commit_versions USING (commit_id) WHERE merged_id IS NULL
    UNION ALL
    -- Git does not know a CVE or an issue, but it knows the work that their notes tell of.
    SELECT ref, span_id, version_id, text, 4
    FROM (SELECT contribution_id AS merged_id, change_id, span_id, text FROM contributions
          WHERE span_id NOT NULL AND project_id IN (SELECT project_id FROM fixing_notes WHERE ref NOT IN (SELECT ref FROM named_work)))
    CROSS JOIN fixing_notes USING (change_id)
    CROSS JOIN git_merged_versions USING (merged_id)
    WHERE ref NOT IN (SELECT ref FROM named_work)
),
-- Those releases, and the first final release after a pre-release, whose notes may be silent.
fixing_releases AS MATERIALIZED (
    SELECT
        ref, v.project_id, v.series, v.version, v.sort_key, NOT (v.is_prerelease OR v.is_pending) AS is_final, v.is_patch,
        v.released_on, a.text, witness, v.id <> first.id AS is_silent
    FROM arrivals a
    CROSS JOIN versions first ON first.id = a.version_id
    CROSS JOIN versions v ON v.id IN (first.id, (
        SELECT id FROM versions
        WHERE project_id = first.project_id AND series = first.series AND sort_key >= first.sort_key AND NOT is_prerelease
        ORDER BY sort_key))
    -- A note may stand under a release that was tagged before the change was merged.
    WHERE EXISTS (SELECT 1 FROM spans WHERE spans.id = a.span_id AND certainty < 3 AND v.sort_key >= low_key AND v.sort_key < high_key)
    UNION ALL
    SELECT
        ref, p.id, version_series(f.version, p.version_scheme), f.version, version_key(f.version, p.version_scheme),
        v.is_prerelease IS NOT TRUE, coalesce(v.is_patch, f.version NOT GLOB '*.0'), v.released_on, e.text, 3, false
    FROM fixing_notes n
    CROSS JOIN fixed_versions f USING (entry_id)
    CROSS JOIN entries e ON e.id = n.entry_id
    CROSS JOIN projects p ON p.id = n.project_id
    LEFT JOIN versions v ON v.project_id = p.id AND v.sort_key = version_key(f.version, p.version_scheme)
),
unfound_refs AS (
    SELECT value AS ref, value || CASE
        WHEN value IN (SELECT ref FROM named_work WHERE span_id NOT IN (SELECT id FROM spans WHERE id = span_id))
            THEN ' was merged, but reverted before any release'
        WHEN value IN (SELECT ref FROM named_work) THEN ' is merged, but is in no release yet'
        WHEN value IN (SELECT ref FROM naming_notes WHERE is_warning) THEN ' was not found in a fix, but only in a warning or a known issue'
        WHEN value IN (SELECT ref FROM naming_notes) THEN ' was not found in a fix, but only in passing; `search` shows where'
        ELSE ' was not found: no entry has this reference'
    END AS reason
    FROM json_each(:ref)
    WHERE value NOT IN (SELECT ref FROM fixing_releases)
)
