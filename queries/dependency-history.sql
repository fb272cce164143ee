-- How a dependency's version changed, from the generated module lists.
--
-- With a range it shows the way from one version to the other, without the patches of older series.
--
-- @param module text... required -- A module's name, or part of it
-- @param mentions word... -- Only modules with this word; end it with * for a prefix
-- @needs dependencies
-- @group history
-- @example --module runc
WITH
-- @include scope,
-- @include range
SELECT DISTINCT p.name AS project, v.version, d.module, d.action, d.old_version, d.new_version
FROM scope p
CROSS JOIN versions v ON v.project_id = p.id
CROSS JOIN dependency_changes d ON d.version_id = v.id
WHERE EXISTS (SELECT 1 FROM json_each(:module) WHERE instr(lower(d.module), lower(value)))
AND (:mentions IS NULL OR EXISTS (SELECT 1 FROM json_each(:mentions) WHERE lower(' ' || d.module || ' ') GLOB value))
AND ((:from IS NULL AND :to IS NULL) OR +v.id IN (SELECT id FROM history WHERE is_between AND NOT is_side_patch))
AND
-- @include dates v.released_on
ORDER BY p.name, d.module, v.sort_key
