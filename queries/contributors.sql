-- Who is thanked in the most releases.
--
-- This is for changelogs that thank people for a whole release and not for each change. Bots are left out, and ties
-- share a rank.
--
-- @group people
-- @show ranking
-- @param series series... -- Only this series, such as 1.27
-- @param limit count = 20 -- How many people to show; 0 for all
-- @example --limit 10
WITH
-- @include scope,
thanks AS (
    SELECT p.name AS project, a.name AS author, v.project_id, count(*) AS releases, min(v.sort_key) AS first_key, max(v.sort_key) AS last_key
    FROM scope p
    CROSS JOIN versions v ON v.project_id = p.id
    CROSS JOIN version_contributors vc ON vc.version_id = v.id
    CROSS JOIN authors a ON a.id = vc.author_id
    WHERE NOT a.is_bot AND (:series IS NULL OR v.series IN (SELECT value FROM json_each(:series))) AND
    -- @include dates v.released_on
    GROUP BY v.project_id, a.id
)
SELECT
    rank() OVER (ORDER BY releases DESC) AS rank, author, releases,
    (SELECT version FROM versions WHERE (project_id, sort_key) = (thanks.project_id, first_key)) AS first_version,
    (SELECT version FROM versions WHERE (project_id, sort_key) = (thanks.project_id, last_key)) AS last_version,
    project
FROM thanks
ORDER BY releases DESC, author COLLATE NOCASE, project
LIMIT coalesce(nullif(:limit, 0), -1)
-- @empty
SELECT 'no release thanks anyone as a whole; `top-authors` counts the credits of single changes'
WHERE NOT EXISTS (
    SELECT 1 FROM versions v JOIN version_contributors ON version_id = v.id WHERE v.project_id IN (SELECT id FROM scope));
