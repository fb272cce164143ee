-- The fixes that a version lacks and later patches of its series have.
--
-- @param version version required -- The version that you run now
-- @param kind kind... = ["fix", "security"] -- Only this kind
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
)
SELECT n.version, n.released_on, n.kind, n.component, n.text, n.refs, n.url
FROM first_listed
CROSS JOIN notes n USING (change_id, version_id)
WHERE first_listed.is_later AND NOT n.is_repeat AND
-- @include filters n n.released_on
ORDER BY n.kind = 'security' DESC, n.sort_key, n.line
