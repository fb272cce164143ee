-- Who is thanked in the most releases.
--
-- Where a changelog thanks people for whole releases, the credits of entries count too. Bots do not, and ties share a rank.
--
-- @group people
-- @show ranking
-- @param series series... -- Only this series, such as 1.27
-- @param limit count = 20 -- How many people to show; 0 for all
-- @example --limit 10
WITH
-- @include scope,
thanked AS MATERIALIZED (
    SELECT project_id, version_id, author_id FROM versions v JOIN version_contributors ON version_id = v.id
    WHERE project_id IN (SELECT id FROM scope)
),
named AS (
    SELECT version_id, author_id FROM thanked
    UNION SELECT version_id, author_id FROM notes JOIN entry_authors USING (entry_id)
    WHERE role <> 'reporter' AND project_id IN (SELECT project_id FROM thanked)
),
thanks AS (
    SELECT p.name AS project, a.name AS author, v.project_id, count(*) AS releases, min(v.sort_key) AS first_key, max(v.sort_key) AS last_key
    FROM named JOIN versions v ON v.id = version_id JOIN projects p ON p.id = v.project_id JOIN authors a ON a.id = author_id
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
SELECT 'no release thanks anyone as a whole; `top-authors` counts the credits of single changes' WHERE NOT EXISTS (SELECT 1 FROM thanked);
