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
-- @include project-advisories flaws :version,
series AS MATERIALIZED (
    SELECT v.id, v.project_id, v.sort_key, v.is_prerelease, version_key(:version, p.version_scheme) AS own_key
    FROM scope p
    JOIN versions v ON v.project_id = p.id AND v.series = version_series(:version, p.version_scheme)
),
-- What the version lacks, with the first later release of its series that holds it.
first_held AS MATERIALIZED (
    SELECT span.id AS span_id, s.id AS version_id, min(s.is_prerelease || s.sort_key)
    FROM series s
    CROSS JOIN (SELECT DISTINCT id FROM spans WHERE project_id IN (SELECT id FROM scope)) span
    WHERE s.sort_key > s.own_key AND
    -- @include holds span.id s.sort_key
    AND NOT
    -- @include holds span.id s.own_key
    GROUP BY span.id
),
-- The store may lack the patch that an advisory names, or that patch's notes may be silent.
advised AS (
    SELECT f.entry_id, f.version, min(version_key(f.version)) AS sort_key, r.key AS cve
    FROM fixed_versions f
    CROSS JOIN refs r ON r.entry_id = f.entry_id AND r.type = 'cve' AND r.is_own
    CROSS JOIN notes n ON n.entry_id = f.entry_id
    WHERE version_series(f.version) = version_series(:version) AND +n.project_id IN (SELECT id FROM scope) AND NOT n.is_warning
    GROUP BY cve
    HAVING min(version_key(f.version)) > version_key(:version) AND NOT EXISTS (
        SELECT 1 FROM refs own CROSS JOIN entries e ON e.id = own.entry_id
        WHERE own.key = cve AND NOT e.is_warning AND +e.version_id IN (SELECT id FROM series))
),
missing AS (
    -- A patch's own notes may be silent on a backport.
    SELECT coalesce(e.id, c.entry_id) AS entry_id, v.version, v.sort_key, v.released_on
    FROM first_held held
    CROSS JOIN versions v ON v.id = held.version_id
    CROSS JOIN change_spans USING (span_id)
    CROSS JOIN changes c USING (change_id)
    LEFT JOIN entries e ON e.change_id = c.change_id AND e.version_id = v.id AND NOT e.is_repeat AND NOT e.is_warning
    UNION
    SELECT entry_id, version, sort_key,
           (SELECT v.released_on FROM series s JOIN versions v USING (id) WHERE s.sort_key = advised.sort_key)
    FROM advised
),
found AS (
    SELECT m.version, m.released_on, n.kind, n.component, n.text, n.refs, n.url, m.sort_key, n.line
    FROM missing m
    CROSS JOIN notes n USING (entry_id)
    WHERE NOT n.is_warning AND
    -- @include filters n m.released_on
    UNION ALL
    SELECT fixed_in, fixed_on, 'security', NULL, coalesce(summary, advisory), advisory, url, version_key(fixed_in), 0
    FROM flaws f
    WHERE is_open AND version_series(fixed_in) = version_series(:version) AND NOT EXISTS (
        SELECT 1 FROM advisory_aliases a CROSS JOIN refs r ON r.key = a.alias
        WHERE a.advisory_id = f.advisory_id AND +r.entry_id IN (SELECT entry_id FROM missing)) AND
    -- @include advisory-filters f
    AND
    -- @include dates f.fixed_on
)
-- @notice
SELECT 'no patch of this series fixes ' || group_concat(advisory, ', ') || '; see `vulnerabilities`'
FROM flaws WHERE is_open AND version_series(fixed_in) IS NOT version_series(:version);
SELECT version, released_on, kind, component, text, refs, url
FROM found
ORDER BY kind = 'security' DESC, kind = 'other', sort_key, line
