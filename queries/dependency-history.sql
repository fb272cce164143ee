-- How a dependency's version changed, from the generated module lists.
--
-- @param module text... required -- A module's name, or part of it
-- @needs dependencies
-- @group history
-- @example --module runc
WITH
-- @include scope
SELECT DISTINCT p.name AS project, v.version, d.module, d.action, d.old_version, d.new_version
FROM scope p
CROSS JOIN versions v ON v.project_id = p.id
CROSS JOIN dependency_changes d ON d.version_id = v.id
WHERE EXISTS (SELECT 1 FROM json_each(:module) WHERE instr(lower(d.module), lower(value))) AND
-- @include dates v.released_on
ORDER BY p.name, d.module, v.sort_key
