-- Which release of each series first has a pull request, an issue, a ticket, a commit or a CVE.
--
-- `matched_by` is `ref` where the series names it, `text` for a cherry-pick under another number, and `advisory`
-- where only a list of fixed versions says so. A mere mention counts only if no entry is named by it.
--
-- @param ref ref... required -- Such as 59020, '#59020', owner/repo#12, KT-55528, CVE-2023-3955 or a URL
-- @example --ref CVE-2024-0001
WITH
-- @include scope,
asked AS (
    SELECT value AS ref, substr(value, instr(value, '#') + 1) AS key, nullif(substr(value, 1, instr(value, '#') - 1), '') AS repo
    FROM json_each(:ref)
),
naming AS MATERIALIZED (
    SELECT * FROM (
        SELECT asked.ref, r.entry_id, e.change_id, r.is_own, max(r.is_own) OVER (PARTITION BY asked.ref, v.project_id) AS any_is_own
        FROM asked
        -- A commit may be given, and may be listed, by the start of its hash.
        CROSS JOIN refs r ON r.key BETWEEN substr(asked.key, 1, 7) AND asked.key || iif(length(asked.key) < 7, '', 'g')
        JOIN entries e ON e.id = r.entry_id
        JOIN versions v ON v.id = e.version_id
        WHERE +v.project_id IN (SELECT id FROM scope)
          AND (r.key = asked.key OR (r.type = 'commit' AND length(asked.key) >= 7 AND (instr(r.key, asked.key) = 1 OR instr(asked.key, r.key) = 1)))
          AND (r.repo IS asked.repo COLLATE NOCASE OR instr(lower(r.url), '/' || lower(asked.repo) || '/'))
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
    first_value(text) OVER stable AS text
FROM found
WINDOW earliest AS (PARTITION BY project, ref, series ORDER BY sort_key, way),
       stable AS (PARTITION BY project, ref, series ORDER BY is_prerelease, sort_key, way)
ORDER BY project, ref, first_value(sort_key) OVER earliest
