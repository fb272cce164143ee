SELECT n.*, n.first_run_id = import_run_id AS is_import
FROM (
    SELECT p.id, (SELECT min(first_run_id) FROM notes WHERE project_id = p.id) AS import_run_id FROM scope p
    WHERE (SELECT max(last_run_id) FROM versions WHERE project_id = p.id) >= (SELECT min(id) FROM $1) LIMIT -1) p
CROSS JOIN versions v ON v.project_id = p.id AND v.last_run_id >= (SELECT min(id) FROM $1)
CROSS JOIN notes n ON n.version_id = v.id
WHERE +n.first_run_id IN $1 AND NOT n.is_repeat AND NOT n.is_backfill AND
-- @include subject-filters n
