-- How many changes, fixes and authors each SIG has.
--
-- A change with several SIGs counts for each.
--
-- @param limit count = 0 -- How many SIGs to show; 0 for all
-- @needs sigs
-- @group people
-- @show ranking
-- @example --from 1.0.1 --to 1.2.0
WITH
-- @include scope,
-- @include range,
tagged AS MATERIALIZED (
    SELECT DISTINCT c.change_id, es.sig_id, c.kind = 'fix' AS is_fix, c.credit_entry_id
    FROM changes c
    CROSS JOIN entries e ON e.change_id = c.change_id
    CROSS JOIN entry_sigs es ON es.entry_id = e.id
    WHERE c.project_id IN (SELECT id FROM scope) AND
    -- @include in-range c
    AND
    -- @include in-series c
    AND
    -- @include filters c c.first_released_on
),
tally AS (
    SELECT sig_id, count(*) AS changes, sum(is_fix) AS fixes FROM tagged GROUP BY sig_id
),
people AS (
    SELECT tagged.sig_id, count(DISTINCT ea.author_id) AS authors
    FROM tagged
    CROSS JOIN entry_authors ea ON ea.entry_id = tagged.credit_entry_id AND ea.role = 'author'
    WHERE +ea.author_id NOT IN (SELECT id FROM authors WHERE is_bot)
    GROUP BY tagged.sig_id
)
SELECT rank() OVER (ORDER BY changes DESC) AS rank, s.name AS sig, changes, fixes, coalesce(authors, 0) AS authors
FROM tally
JOIN sigs s ON s.id = tally.sig_id
LEFT JOIN people USING (sig_id)
WHERE :sig IS NULL OR s.name IN (SELECT value FROM json_each(:sig))
ORDER BY changes DESC, s.name
LIMIT coalesce(nullif(:limit, 0), -1)
