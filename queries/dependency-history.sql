-- How a dependency's version changed, from the generated module lists.
--
-- With a range it shows the way from one version to the other, without the patches of older series.
--
-- @param module text... required -- A module's name, or part of it
-- @param mentions word... -- Only modules with this word; end it with * for a prefix
-- @needs dependencies
-- @group history
-- @example --module lens
WITH
-- @include scope,
-- @if from to
-- @include range,
-- @end
shown AS (
    SELECT v.*, p.name AS project FROM scope p CROSS JOIN versions v WHERE v.project_id = p.id AND
    -- @include dates v.released_on
    -- @if from to
    AND (coalesce(:from, :to) IS NULL OR +v.id IN (SELECT id FROM history WHERE is_between AND NOT is_side_patch))
    -- @end
)
SELECT DISTINCT project, version, module, action, old_version, new_version
FROM shown CROSS JOIN dependency_changes ON version_id = id
WHERE EXISTS (SELECT 1 FROM json_each(:module) WHERE instr(lower(module), lower(value)))
AND (:mentions IS NULL OR EXISTS (SELECT 1 FROM json_each(:mentions) WHERE lower(' ' || module || ' ') GLOB value))
ORDER BY project, module, sort_key
