-- @include topics,
-- The fixes in scope that are about one of the topics.
fixes_about AS (
    SELECT DISTINCT e.change_id
    FROM entries_fts((SELECT words FROM topics WHERE name = $1)) hit
    CROSS JOIN entries e ON e.id = hit.rowid
    CROSS JOIN changes c ON c.change_id = e.change_id
    WHERE hit.rowid BETWEEN (SELECT low FROM id_span) AND (SELECT high FROM id_span)
    AND +c.project_id IN (SELECT id FROM scope) AND c.kind = 'fix'
    AND e.text REGEXP (SELECT pattern FROM topics WHERE name = $1)
)
