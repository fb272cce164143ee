-- The CVEs that are fixed between two versions, or in the whole history.
--
-- A row a CVE. One that `from` already has a fix for is left out, also where only an advisory says so.
WITH
-- @include scope
,
-- @include range
,
named AS MATERIALIZED (
    SELECT r.key AS cve, e.id AS entry_id, e.change_id, e.version_id, h.project_id, h.is_in_from
    FROM refs r
    CROSS JOIN entries e ON e.id = r.entry_id
    CROSS JOIN history h ON h.id = e.version_id
    WHERE r.key GLOB 'CVE-*' AND r.is_own
),
already_fixed AS (
    SELECT cve FROM named WHERE is_in_from
    UNION
    SELECT named.cve
    FROM named JOIN fixed_versions f USING (entry_id)
    WHERE version_series(f.version) = version_series(:from) AND version_key(f.version) <= version_key(:from)
),
fixes AS (
    SELECT named.cve, n.project, n.version, n.sort_key, nc.certainty, n.entry_id,
           row_number() OVER (
               PARTITION BY n.project, named.cve
               ORDER BY nc.certainty = 'likely', n.is_prerelease, n.sort_key, n.kind <> 'security', n.line) AS place
    FROM named
    JOIN new_changes nc ON nc.change_id = named.change_id AND nc.version_id = named.version_id
    JOIN notes n ON n.entry_id = named.entry_id
    WHERE named.cve NOT IN already_fixed AND
    -- @include filters n n.released_on
)
SELECT fixes.project, cve, fixes.version AS fixed_in, certainty, n.text, n.url
FROM fixes
JOIN notes n USING (entry_id)
WHERE place = 1
ORDER BY fixes.project, fixes.sort_key, cve
