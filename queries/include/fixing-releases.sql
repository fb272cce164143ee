-- @param ref ref... required -- Such as 59020, '#59020', owner/repo#12, KT-55528, CVE-2023-3955, a hash or a URL
-- @include named-entries,
-- @include git-named,
-- A warning or a known issue fixes nothing. A mere mention counts only if no entry is named by the reference,
-- and never for an advisory.
naming_entries AS MATERIALIZED (
    SELECT ref, entry_id, change_id, project_id
    FROM (
        SELECT named.*, e.change_id, v.project_id, max(named.is_own) OVER (PARTITION BY named.ref, v.project_id) AS any_is_own
        FROM named_entries named
        CROSS JOIN entries e ON e.id = named.entry_id
        JOIN versions v ON v.id = e.version_id
        WHERE +v.project_id IN (SELECT id FROM scope) AND NOT e.is_warning
    ) named
    WHERE is_own OR NOT (
        any_is_own OR (ref, project_id) IN (SELECT ref, project_id FROM git_named)
        OR EXISTS (SELECT 1 FROM refs WHERE entry_id = named.entry_id AND key = named.ref AND type IN ('cve', 'advisory')))
),
named_spans AS MATERIALIZED (
    SELECT DISTINCT ref, change_id, span_id, is_in_git
    FROM naming_entries
    CROSS JOIN (
        SELECT id, project_id, min(certainty) = 1 AS is_in_git FROM spans
        WHERE project_id IN (SELECT project_id FROM naming_entries) GROUP BY id) s USING (project_id)
    CROSS JOIN change_spans held USING (change_id)
    WHERE held.span_id = s.id
),
-- The releases that something says have a reference. `witness` is 1 for a note that names it, 2 for another note of
-- that change, 3 for an advisory's fixed versions and 4 for git.
fixing_releases AS MATERIALIZED (
    SELECT named.ref, v.project_id, v.series, v.version, v.sort_key, v.is_prerelease, v.is_patch, v.released_on, e.text,
        iif((named.ref, e.id) IN (SELECT ref, entry_id FROM naming_entries), 1, 2) AS witness
    FROM (SELECT DISTINCT ref, change_id, span_id FROM named_spans) named
    CROSS JOIN entries e ON e.change_id = named.change_id
    CROSS JOIN versions v ON v.id = e.version_id
    -- A note may stand under a release that was tagged before the change was merged.
    WHERE NOT e.is_warning AND
    -- @include holds named.span_id v.sort_key
    UNION ALL
    SELECT named.ref, p.id, version_series(f.version, p.version_scheme), f.version, version_key(f.version, p.version_scheme),
           0, f.version NOT GLOB '*.0', NULL, e.text, 3
    FROM naming_entries named
    CROSS JOIN fixed_versions f ON f.entry_id = named.entry_id
    CROSS JOIN entries e ON e.id = named.entry_id
    CROSS JOIN projects p ON p.id = named.project_id
    UNION ALL
    -- The release that brought it, and the later ones of that series, among which is the first final one.
    SELECT named.ref, v.project_id, v.series, v.version, v.sort_key, v.is_prerelease, v.is_patch, v.released_on, named.text, 4
    FROM git_named named
    CROSS JOIN versions first ON first.id IN (
        SELECT version_id FROM git_merged_versions WHERE merged_id = named.merged_id
        UNION ALL
        SELECT version_id FROM commit_versions WHERE commit_id = named.commit_id AND named.merged_id IS NULL)
    CROSS JOIN versions v ON v.project_id = first.project_id AND v.series = first.series AND v.sort_key >= first.sort_key
    WHERE v.tag NOT NULL AND
    -- @include holds named.span_id v.sort_key
),
-- Why nothing says so, for each of the other references.
unfound_refs AS (
    SELECT value AS ref, CASE
        WHEN value IN (SELECT ref FROM git_named WHERE span_id NOT IN (SELECT id FROM spans WHERE id = span_id))
            THEN value || ' was merged, but reverted before any release'
        WHEN value IN (SELECT ref FROM git_named) THEN value || ' is merged, but is in no release yet'
        WHEN value IN (
            SELECT ref FROM named_entries CROSS JOIN notes USING (entry_id) WHERE is_warning AND project_id IN (SELECT id FROM scope))
            THEN value || ' was not found in a fix, but only in a warning or a known issue'
        WHEN value IN (
            SELECT ref FROM named_entries CROSS JOIN notes USING (entry_id) WHERE project_id IN (SELECT id FROM scope))
            THEN value || ' was not found in a fix, but only in passing; `search` shows where'
        ELSE value || ' was not found: no entry has this reference'
    END AS reason
    FROM json_each(:ref)
    WHERE value NOT IN (SELECT ref FROM fixing_releases)
)
