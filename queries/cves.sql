-- The CVEs that are fixed between two versions, or in the whole history.
--
-- They come from the notes and from the stored advisories, which keep their own id if they have no CVE. A warning or a
-- known issue is no fix. `upgrade --kind security` also lists the security changes that name no CVE.
--
-- @group fixes
-- @example --from 1.0.1 --to 1.2.0
WITH
-- @include scope,
-- @include range,
-- @include flaws :from,coalesce(:to,'Unreleased'),
-- What the stored advisories say of each end.
at_from AS (SELECT * FROM flaws WHERE version = :from),
at_to AS (SELECT * FROM flaws WHERE version = coalesce(:to, 'Unreleased')),
-- The notes that tell of a CVE's fix.
cve_notes AS MATERIALIZED (
    SELECT r.key AS cve, r.entry_id, e.change_id, e.version_id, h.project_id, h.is_between, h.is_above
    FROM refs r
    CROSS JOIN entries e ON e.id = r.entry_id
    CROSS JOIN history h ON h.id = e.version_id
    WHERE r.key GLOB 'CVE-*' AND r.is_own AND NOT e.is_warning
),
-- A note's list of fixed versions may name releases whose own notes are silent.
named_fixes AS MATERIALIZED (
    SELECT cve, entry_id, project_id, f.version, version_key(f.version, version_scheme) AS sort_key, from_key, to_key,
        version_series(f.version, version_scheme) = version_series(:from, version_scheme) AS in_from_series,
        version_series(f.version, version_scheme) = to_series AS in_to_series
    FROM cve_notes
    CROSS JOIN fixed_versions f USING (entry_id)
    CROSS JOIN projects p ON p.id = project_id
    CROSS JOIN range_ends ends ON ends.id = project_id
),
-- What `from` has a fix for, or `to` has none for.
ruled_out AS (
    SELECT project_id, cve FROM cve_notes
    WHERE change_id IN (SELECT change_id FROM span_ends CROSS JOIN change_spans USING (span_id) WHERE in_from < 3)
    UNION SELECT project_id, cve FROM named_fixes WHERE in_from_series AND sort_key <= from_key
    UNION SELECT project_id, alias FROM at_from JOIN advisory_aliases USING (advisory_id) WHERE is_fixed
    UNION SELECT project_id, alias FROM at_to JOIN advisory_aliases USING (advisory_id) WHERE is_open
),
-- The releases in the range that brought a fix, by a note or by its list.
candidates AS (
    SELECT cve, entry_id, v.version, v.sort_key, new.certainty, false AS is_named
    FROM cve_notes
    CROSS JOIN new_changes new USING (change_id)
    CROSS JOIN versions v ON v.id = iif(is_between, cve_notes.version_id, new.version_id)
    -- A fix in other words is another change, so what is only likely is also checked by the CVE itself.
    WHERE new.certainty <> 'likely' OR cve NOT IN (
        SELECT cve FROM cve_notes WHERE is_above UNION SELECT cve FROM named_fixes WHERE in_to_series AND sort_key > to_key)
    UNION ALL
    SELECT cve, entry_id, version, sort_key, 'listed', true FROM named_fixes WHERE in_to_series AND sort_key <= to_key
),
-- The best of them for each CVE comes first: sure before likely, final before pre-release, then the lowest.
fixes AS (
    SELECT n.project_id, cve, c.version AS fixed_in, certainty, text, entry_id, url, row_number() OVER (
        PARTITION BY n.project_id, cve
        ORDER BY certainty = 'likely', n.is_prerelease AND NOT is_named, c.sort_key, is_named,
                 n.sort_key <> c.sort_key, n.kind <> 'security', n.line) AS preference
    FROM candidates c CROSS JOIN notes n USING (entry_id)
    WHERE (n.project_id, cve) NOT IN ruled_out AND
    -- @include filters n n.released_on
),
found AS (
    SELECT project_id, cve, fixed_in,
        iif(certainty = 'likely' AND cve IN (SELECT alias FROM at_to JOIN advisory_aliases USING (advisory_id) WHERE is_fixed),
            'listed', certainty) AS certainty,
        text, coalesce((SELECT url FROM refs WHERE entry_id = fixes.entry_id AND key = cve), url) AS url
    FROM fixes WHERE preference = 1
    UNION ALL
    -- The stored advisories that no note names.
    SELECT project_id, advisory, fixed_in, 'listed', summary, url
    FROM at_to a
    WHERE is_fixed AND (project_id, advisory) NOT IN (SELECT project_id, advisory FROM at_from WHERE is_fixed)
      AND (project_id, advisory_id) NOT IN (SELECT project_id, advisory_id FROM fixes JOIN advisory_aliases ON alias = cve) AND
    -- @include filters a a.fixed_on
)
SELECT p.name AS project, cve, fixed_in, certainty, text, url
FROM found CROSS JOIN projects p ON p.id = project_id
ORDER BY p.name, version_key(fixed_in, p.version_scheme), cve;

-- @notice
SELECT 'security changes that name no CVE: ' || count(*) || '; see `upgrade --kind security`'
FROM new_changes
CROSS JOIN changes c USING (change_id)
WHERE c.is_security AND NOT EXISTS (SELECT 1 FROM refs WHERE entry_id = c.entry_id AND type = 'cve')
HAVING count(*) > 0;
