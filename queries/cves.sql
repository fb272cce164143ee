-- The CVEs that are fixed between two versions, or in the whole history.
--
-- A row a CVE that the notes name, and one for each other stored advisory, under its own id if it has no CVE. One that
-- `from` already has a fix for is left out. A warning or a known issue is no fix. For the security changes that name no
-- CVE, see `upgrade --kind security`.
--
-- @group fixes
-- @example --from 1.0.1 --to 1.2.0
WITH
-- @include scope,
-- @include id-span,
-- @include range,
-- @include project-advisories at_from :from,
-- @include project-advisories at_to coalesce(:to,'Unreleased'),
named AS MATERIALIZED (
    SELECT r.key AS cve, e.id AS entry_id, e.change_id, h.version, h.sort_key,
           e.version_id, h.is_between, h.is_above,
           e.change_id IN (SELECT change_id FROM span_ends CROSS JOIN change_spans USING (span_id) WHERE in_from < 3) AS is_in_from
    -- `hit` needs only the index, so the rows of other projects are never fetched.
    FROM refs hit
    CROSS JOIN refs r USING (entry_id, position)
    CROSS JOIN entries e ON e.id = r.entry_id
    CROSS JOIN history h ON h.id = e.version_id
    WHERE hit.key GLOB 'CVE-*' AND +hit.entry_id BETWEEN (SELECT low FROM id_span) AND (SELECT high FROM id_span)
      AND r.is_own AND NOT e.is_warning
),
-- An advisory's "Fixed Versions" may name releases whose own notes are silent.
advised AS MATERIALIZED (
    SELECT named.cve, named.entry_id, f.version, version_key(f.version) AS sort_key, version_series(f.version) AS series
    FROM named
    CROSS JOIN fixed_versions f USING (entry_id)
),
ruled_out AS (
    SELECT cve FROM named WHERE is_in_from
    UNION
    SELECT alias FROM advisory_aliases
    WHERE advisory_id IN (SELECT advisory_id FROM at_from WHERE is_fixed UNION SELECT advisory_id FROM at_to WHERE is_open)
    UNION
    SELECT cve FROM advised WHERE series = version_series(:from) AND sort_key <= version_key(:from)
),
-- Differently worded fixes are different changes, so a side patch is also checked by the CVE itself.
fixed_later AS (
    SELECT cve FROM named WHERE is_above
    UNION
    SELECT cve FROM advised WHERE series = version_series(:to) AND sort_key > version_key(:to)
),
candidates AS (
    SELECT cve, entry_id, v.version, v.sort_key, new.certainty, 0 AS is_advised
    FROM named
    CROSS JOIN new_changes new USING (change_id)
    CROSS JOIN versions v ON v.id = iif(named.is_between, named.version_id, new.version_id)
    WHERE NOT (new.certainty = 'likely' AND cve IN fixed_later)
    UNION ALL
    SELECT cve, entry_id, version, sort_key, 'listed', 1
    FROM advised
    WHERE series = version_series(:to) AND sort_key <= version_key(:to)
),
fixes AS (
    SELECT candidates.*, row_number() OVER (
        PARTITION BY n.project_id, cve
        ORDER BY certainty = 'likely', n.is_prerelease AND NOT is_advised, candidates.sort_key, is_advised,
                 n.sort_key <> candidates.sort_key, n.kind <> 'security', n.line) AS place
    FROM candidates
    CROSS JOIN notes n USING (entry_id)
    WHERE cve NOT IN ruled_out AND
    -- @include filters n n.released_on
),
found AS (
    SELECT n.project_id, cve, fixes.version AS fixed_in, iif(certainty = 'likely' AND cve IN (
            SELECT alias FROM at_to JOIN advisory_aliases USING (advisory_id) WHERE is_fixed), 'listed', certainty) AS certainty, n.text,
        coalesce((SELECT url FROM refs WHERE entry_id = n.entry_id AND key = cve), n.url) AS url
    FROM fixes CROSS JOIN notes n USING (entry_id)
    WHERE place = 1
    UNION ALL
    SELECT project_id, advisory, fixed_in, 'listed', summary, url
    FROM at_to a
    WHERE is_fixed AND advisory_id NOT IN (SELECT advisory_id FROM at_from WHERE is_fixed)
      AND NOT EXISTS (SELECT 1 FROM advisory_aliases WHERE advisory_id = a.advisory_id AND alias IN (SELECT cve FROM fixes)) AND
    -- @include advisory-filters a
    AND
    -- @include dates a.fixed_on
)
SELECT p.name AS project, cve, fixed_in, certainty, text, url
FROM found CROSS JOIN projects p ON p.id = project_id
ORDER BY p.name, version_key(fixed_in, p.version_scheme), cve;

-- @empty
SELECT 'security changes that name no CVE: ' || count(*) || '; see `upgrade --kind security`'
FROM new_changes
CROSS JOIN changes c USING (change_id)
WHERE c.is_security AND NOT EXISTS (SELECT 1 FROM refs WHERE entry_id = c.entry_id AND type = 'cve')
HAVING count(*) > 0;
