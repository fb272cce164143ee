-- The fixes that a version lacks and later patches of its series have.
--
-- By default it also lists notes of unknown kind, since most of those in a patch are fixes, and advisories that name a
-- later patch as fixed.
--
-- @param version version required -- The version that you run now
-- @param kind kind... = ["fix", "security", "other"] -- Only this kind
-- @example --version 1.1.0
WITH
-- @include scope,
series AS MATERIALIZED (
    SELECT v.id, v.sort_key, v.is_prerelease, v.sort_key > version_key(:version, p.version_scheme) AS is_later
    FROM scope p
    JOIN versions v ON v.project_id = p.id AND v.series = version_series(:version, p.version_scheme)
),
first_listed AS (
    SELECT e.change_id, e.version_id, s.is_later, min(s.is_later || s.is_prerelease || s.sort_key)
    FROM series s
    CROSS JOIN entries e ON e.version_id = s.id
    GROUP BY e.change_id
),
-- The store may lack the patch that an advisory names, or that patch's notes may be silent.
advised AS (
    SELECT f.entry_id, f.version, min(version_key(f.version)) AS sort_key, r.key AS cve
    FROM fixed_versions f
    CROSS JOIN refs r ON r.entry_id = f.entry_id AND r.type = 'cve' AND r.is_own
    CROSS JOIN notes n ON n.entry_id = f.entry_id
    WHERE version_series(f.version) = version_series(:version) AND +n.project_id IN (SELECT id FROM scope)
    GROUP BY cve
    HAVING min(version_key(f.version)) > version_key(:version) AND NOT EXISTS (
        SELECT 1 FROM refs own CROSS JOIN entries e ON e.id = own.entry_id
        WHERE own.key = cve AND +e.version_id IN (SELECT id FROM series))
),
missing AS (
    SELECT n.entry_id, n.version, n.sort_key, n.released_on
    FROM first_listed
    CROSS JOIN notes n USING (change_id, version_id)
    WHERE first_listed.is_later AND NOT n.is_repeat
    UNION
    SELECT entry_id, version, sort_key,
           (SELECT v.released_on FROM series s JOIN versions v USING (id) WHERE s.sort_key = advised.sort_key)
    FROM advised
)
SELECT m.version, m.released_on, n.kind, n.component, n.text, n.refs, n.url
FROM missing m
CROSS JOIN notes n USING (entry_id)
WHERE
-- @include filters n m.released_on
ORDER BY n.kind = 'security' DESC, n.kind = 'other', m.sort_key, n.line
