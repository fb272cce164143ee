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
series AS MATERIALIZED (
    SELECT v.id, v.sort_key, v.is_prerelease, v.sort_key > version_key(:version, p.version_scheme) AS is_later, tag.place
    FROM scope p
    JOIN versions v ON v.project_id = p.id AND v.series = version_series(:version, p.version_scheme)
    LEFT JOIN git_tags tag ON tag.project_id = p.id AND tag.sort_key = v.sort_key
),
-- If the version is tagged, git decides for the changes that it knows: the first later patch that holds each.
known_to_git AS MATERIALIZED (
    SELECT s.change_id, s.listed_span_id AS span_id,
           -- @include git-holds s.listed_span_id own.place
           AS is_held
    FROM scope p
    CROSS JOIN git_tags own ON own.project_id = p.id AND own.sort_key = version_key(:version, p.version_scheme)
    CROSS JOIN git_changes s ON s.project_id = p.id
),
first_held AS MATERIALIZED (
    SELECT known.change_id, s.id AS version_id, min(s.is_prerelease || s.sort_key)
    FROM known_to_git known
    CROSS JOIN series s
    WHERE NOT known.is_held AND s.is_later AND
    -- @include git-holds known.span_id s.place
    GROUP BY known.change_id
),
first_listed AS (
    SELECT e.change_id, e.version_id, s.is_later, min(s.is_later || s.is_prerelease || s.sort_key)
    FROM series s
    CROSS JOIN entries e ON e.version_id = s.id
    WHERE NOT e.is_warning AND e.change_id NOT IN (SELECT change_id FROM first_held)
    AND e.change_id NOT IN (SELECT change_id FROM known_to_git GROUP BY change_id HAVING min(is_held))
    GROUP BY e.change_id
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
    SELECT n.entry_id, n.version, n.sort_key, n.released_on
    FROM first_listed
    CROSS JOIN notes n USING (change_id, version_id)
    WHERE first_listed.is_later AND NOT n.is_repeat AND NOT n.is_warning
    UNION
    -- A patch's own notes may be silent on a backport.
    SELECT coalesce(e.id, c.entry_id), v.version, v.sort_key, v.released_on
    FROM first_held held
    CROSS JOIN versions v ON v.id = held.version_id
    CROSS JOIN changes c ON c.change_id = held.change_id
    LEFT JOIN entries e ON e.change_id = held.change_id AND e.version_id = v.id AND NOT e.is_repeat AND NOT e.is_warning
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
