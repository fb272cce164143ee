-- Who is credited for the first time in each series, and with which change.
--
-- A change counts where it was made, so a backport does not move its author to an older series.
--
-- @param series series... -- Only this series, such as 1.27
-- @needs authors
-- @group people
-- @example --series 1.2
WITH
-- @include scope,
firsts AS (
    SELECT ea.author_id, c.change_id, min(v.sort_key) AS sort_key
    FROM changes c
    CROSS JOIN entry_authors ea ON ea.entry_id = c.credit_entry_id AND ea.role = 'author'
    CROSS JOIN versions v ON v.id = c.home_version_id
    WHERE c.project_id IN (SELECT id FROM scope)
    GROUP BY c.project_id, ea.author_id
)
SELECT c.project, v.series, a.name AS author, v.version, c.text, c.refs
FROM firsts
CROSS JOIN changes c USING (change_id)
CROSS JOIN versions v ON v.id = c.home_version_id
CROSS JOIN authors a ON a.id = firsts.author_id
WHERE NOT a.is_bot AND (:series IS NULL OR v.series IN (SELECT value FROM json_each(:series))) AND
-- @include filters c v.released_on
ORDER BY c.project, version_key(v.series) DESC, a.name
