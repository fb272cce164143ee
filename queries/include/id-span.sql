-- The lowest and highest entry id in scope, so that a search through an index can skip other projects' entries.
id_span AS MATERIALIZED (
    SELECT coalesce(min(e.id), 0) AS low, coalesce(max(e.id), 1 << 62) AS high
    FROM scope p
    CROSS JOIN versions v ON v.project_id = p.id
    CROSS JOIN entries e ON e.version_id = v.id
    WHERE (SELECT count(*) FROM scope) < (SELECT count(*) FROM projects)
)
