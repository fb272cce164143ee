-- The fixes that a version lacks and later patches of its series have.
--
-- By default it also lists notes of unknown kind, since most of those in a patch are fixes, and advisories that name a
-- later patch as fixed. A warning or a known issue is no fix.
--
-- @param version version required -- The version that you run now
-- @param kind kind... = ["fix", "security", "other"] -- Only this kind
-- @group fixes
-- @example --version 1.1.0
WITH
-- @include scope,
-- @include flaws :version,
asked AS MATERIALIZED (
    SELECT id AS project_id, version_scheme AS scheme, version_key(:version, version_scheme) AS own_key,
           version_series(:version, version_scheme) AS series
    FROM scope
),
-- What the version lacks, with the release of its series that brings it, or the first final one after that.
first_held AS MATERIALIZED (
    SELECT s.id AS span_id, v.id AS version_id, v.version, v.sort_key, v.released_on, min(v.is_prerelease || v.sort_key)
    FROM asked
    CROSS JOIN spans s ON s.project_id = asked.project_id AND s.low_key > own_key
    CROSS JOIN versions v ON v.project_id = s.project_id AND v.series = asked.series AND v.sort_key IN (s.low_key, (
        SELECT min(sort_key) FROM versions WHERE project_id = s.project_id AND sort_key >= s.low_key AND NOT is_prerelease))
    WHERE EXISTS (SELECT 1 FROM spans WHERE spans.id = s.id AND certainty < 3 AND v.sort_key >= low_key AND v.sort_key < high_key)
      AND NOT EXISTS (SELECT 1 FROM spans WHERE spans.id = s.id AND certainty < 3 AND own_key >= low_key AND own_key < high_key)
    GROUP BY s.id
),
-- A note's list of fixed versions may name a patch that is not stored, or whose own notes are silent.
named_fixes AS (
    SELECT f.entry_id, f.version, min(version_key(f.version, scheme)) AS fixed_key, r.key AS cve
    FROM fixed_versions f
    CROSS JOIN refs r ON r.entry_id = f.entry_id AND r.type = 'cve' AND r.is_own
    CROSS JOIN notes n ON n.entry_id = f.entry_id
    CROSS JOIN asked USING (project_id)
    WHERE version_series(f.version, scheme) = asked.series AND NOT n.is_warning
    GROUP BY cve
    HAVING fixed_key > own_key AND NOT EXISTS (
        SELECT 1 FROM refs own CROSS JOIN entries e ON e.id = own.entry_id
        WHERE own.key = cve AND NOT e.is_warning AND +e.version_id IN (SELECT id FROM asked JOIN versions USING (project_id, series)))
),
-- The note of each: the patch's own, unless that is silent on a backport.
missing AS (
    SELECT coalesce(e.id, c.entry_id) AS entry_id, held.version, held.sort_key, held.released_on
    FROM first_held held
    CROSS JOIN change_spans USING (span_id)
    CROSS JOIN changes c USING (change_id)
    LEFT JOIN entries e ON e.change_id = c.change_id AND e.version_id = held.version_id AND NOT e.is_repeat AND NOT e.is_warning
    UNION
    SELECT entry_id, version, fixed_key, (SELECT released_on FROM asked JOIN versions USING (project_id) WHERE sort_key = fixed_key)
    FROM named_fixes
),
found AS (
    SELECT m.version, m.released_on, n.kind, n.component, n.text, n.refs, n.url, m.sort_key, n.line
    FROM missing m
    CROSS JOIN notes n USING (entry_id)
    WHERE NOT n.is_warning AND
    -- @include filters n m.released_on
    UNION ALL
    -- The stored advisories that no note names.
    SELECT fixed_in, fixed_on, kind, component, text, advisory, url, version_key(fixed_in, scheme), 0
    FROM flaws f CROSS JOIN asked
    WHERE is_open AND version_series(fixed_in, scheme) = series AND NOT EXISTS (
        SELECT 1 FROM advisory_aliases a CROSS JOIN refs r ON r.key = a.alias
        WHERE a.advisory_id = f.advisory_id AND +r.entry_id IN (SELECT entry_id FROM missing)) AND
    -- @include filters f f.fixed_on
)
-- @notice
SELECT 'no patch of this series fixes ' || group_concat(advisory, ', ') || '; see `vulnerabilities`'
FROM flaws, asked WHERE is_open AND version_series(fixed_in, scheme) IS NOT series;
SELECT version, released_on, kind, component, text, refs, url
FROM found
ORDER BY kind = 'security' DESC, kind = 'other', sort_key, line
