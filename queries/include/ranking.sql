-- @param limit count = 20 -- How many authors to show; 0 for all
-- @needs authors
-- @show ranking
ranking AS (
    SELECT rank() OVER (ORDER BY count(*) DESC) AS rank, author, count(*) AS changes, group_concat(ref, '; ') AS refs
    FROM (SELECT author_id, author, ref FROM counted WHERE author NOT NULL ORDER BY author_id, ref)
    GROUP BY author_id
)
SELECT * FROM ranking ORDER BY rank, author COLLATE NOCASE LIMIT coalesce(nullif(:limit, 0), -1)
