-- Which release of each series first has a pull request, an issue, a ticket, a commit or a CVE.
--
-- `matched_by` is `ref` where the series names it, `text` for a cherry-pick under another number, and `advisory`
-- where only a list of fixed versions says so. A mere mention counts only if no entry is named by it.
-- `text` is the first line of the note.
--
-- @param ref ref... required -- Such as 59020, '#59020', owner/repo#12, KT-55528, CVE-2023-3955 or a URL
-- @example --ref CVE-2024-0001
WITH
-- @include scope,
-- @include named-entries,
naming AS MATERIALIZED (
    SELECT * FROM (
        SELECT named.*, e.change_id, max(named.is_own) OVER (PARTITION BY named.ref, v.project_id) AS any_is_own
        FROM named_entries named
        CROSS JOIN entries e ON e.id = named.entry_id
        JOIN versions v ON v.id = e.version_id
        WHERE +v.project_id IN (SELECT id FROM scope)
    )
    WHERE is_own OR NOT any_is_own
),
found AS MATERIALIZED (
    SELECT naming.ref, n.project, n.series, n.version, n.sort_key, n.is_prerelease, n.released_on, n.text,
           iif(n.entry_id = naming.entry_id, 1, 2) AS way
    FROM naming
    CROSS JOIN notes n USING (change_id)
    UNION ALL
    SELECT naming.ref, n.project, version_series(f.version), f.version, version_key(f.version), 0, NULL, n.text, 3
    FROM naming
    CROSS JOIN fixed_versions f USING (entry_id)
    CROSS JOIN notes n USING (entry_id)
)
SELECT DISTINCT
    project, ref, series,
    first_value(version) OVER earliest AS first_version,
    first_value(iif(is_prerelease, NULL, version)) OVER stable AS first_stable,
    first_value(released_on) OVER stable AS released_on,
    CASE min(way) OVER (PARTITION BY project, ref, series) WHEN 1 THEN 'ref' WHEN 2 THEN 'text' ELSE 'advisory' END AS matched_by,
    first_value(substr(text, 1, instr(text || char(10), char(10)) - 1)) OVER stable AS text
FROM found
WINDOW earliest AS (PARTITION BY project, ref, series ORDER BY sort_key, way),
       stable AS (PARTITION BY project, ref, series ORDER BY is_prerelease, sort_key, way)
ORDER BY project, ref, first_value(sort_key) OVER earliest
