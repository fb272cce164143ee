-- @needs sigs
-- @show ranking
-- @include id-span,
sig_work AS (
    SELECT s.id AS sig_id, s.name AS sig, author_id, is_counted, kind
    FROM chosen c
    CROSS JOIN sigs s ON s.id IN (SELECT sig_id FROM entries e JOIN entry_sigs ON entry_id = e.id WHERE e.change_id = c.change_id)
    -- Work with no SIG is not read at all.
    WHERE c.change_id IN (
        SELECT change_id FROM id_span CROSS JOIN entry_sigs ON entry_id BETWEEN low AND high CROSS JOIN entries e ON e.id = entry_id)
    AND (:sig IS NULL OR +s.name IN (SELECT value FROM json_each(:sig)))
    LIMIT -1
)
SELECT
    rank() OVER (ORDER BY sum(is_counted) DESC) AS rank, sig, sum(is_counted) AS changes,
    sum(is_counted AND kind = 'fix') AS fixes, count(DISTINCT author_id) AS authors
FROM sig_work
GROUP BY sig_id
ORDER BY rank, sig
LIMIT coalesce(nullif(:limit, 0), -1)
