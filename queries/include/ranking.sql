-- @param limit count = 20 -- How many authors to show; 0 for all
-- @needs authors
-- @show ranking
credits AS MATERIALIZED (
    SELECT ea.author_id, counted.credit_entry_id AS entry_id
    FROM counted
    CROSS JOIN entry_authors ea ON ea.entry_id = counted.credit_entry_id AND ea.role = 'author'
),
ranking AS MATERIALIZED (
    SELECT rank() OVER (ORDER BY tally.changes DESC) AS rank, a.id, a.name, tally.changes
    FROM (SELECT author_id, count(*) AS changes FROM credits GROUP BY author_id) tally
    JOIN authors a ON a.id = tally.author_id
    WHERE NOT a.is_bot
    ORDER BY tally.changes DESC, a.name
    LIMIT coalesce(nullif(:limit, 0), -1)
),
-- The first reference of each counted change.
evidence AS (
    SELECT author_id, group_concat(label, '; ') AS refs
    FROM (
        SELECT DISTINCT credits.author_id, r.label
        FROM credits
        CROSS JOIN refs r ON r.entry_id = credits.entry_id AND r.position = 1 AND r.is_own
        WHERE +credits.author_id IN (SELECT id FROM ranking)
        ORDER BY 1, 2
    )
    GROUP BY author_id
)
SELECT ranking.rank, ranking.name AS author, ranking.changes, evidence.refs
FROM ranking
LEFT JOIN evidence ON evidence.author_id = ranking.id
ORDER BY ranking.rank, ranking.name COLLATE NOCASE
