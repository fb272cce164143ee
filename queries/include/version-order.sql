version_order AS MATERIALIZED (SELECT project_id, version, sort_key FROM versions WHERE project_id IN (SELECT id FROM scope))
