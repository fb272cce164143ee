-- @needs sigs
-- @show ranking
sig_work AS (
    SELECT DISTINCT contribution_id, author_id, is_counted, c.kind, es.sig_id
    -- In a store with no SIGs, no work is read.
    FROM (SELECT 1 FROM sigs LIMIT 1)
    CROSS JOIN chosen c
    CROSS JOIN entries e ON e.change_id = c.change_id
    CROSS JOIN entry_sigs es ON es.entry_id = e.id
    WHERE c.change_id NOT NULL
)
SELECT
    rank() OVER (ORDER BY sum(is_counted) DESC) AS rank, s.name AS sig, sum(is_counted) AS changes,
    sum(is_counted AND kind = 'fix') AS fixes, count(DISTINCT author_id) AS authors
FROM sig_work
JOIN sigs s ON s.id = sig_id
-- @if sig
WHERE :sig IS NULL OR s.name IN (SELECT value FROM json_each(:sig))
-- @end
GROUP BY s.name
ORDER BY rank, sig
LIMIT coalesce(nullif(:limit, 0), -1)
