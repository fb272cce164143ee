-- @param kind kind... -- Only this kind
-- @param sig sig... -- Only this SIG
-- @param component text... -- Only this component, or those below it
-- @param mentions word... -- Only changes with this word; end it with * for a prefix
-- @component component
(:kind IS NULL OR $1.kind IN (SELECT value FROM json_each(:kind))
    -- A change of any kind may warn of these three.
    OR (instr(:kind, '"security"') AND $1.is_security)
    OR (instr(:kind, '"removal"') AND $1.is_removal)
    OR (instr(:kind, '"deprecation"') AND $1.is_deprecation))
-- @include and-sig $1
AND (:component IS NULL OR EXISTS (
    SELECT 1 FROM json_each(:component) WHERE instr(lower($1.component) || '.', lower(value) || '.') = 1))
AND (:mentions IS NULL OR EXISTS (
    SELECT 1 FROM json_each(:mentions) WHERE lower(' ' || coalesce($1.component, '') || ' ' || $1.text || ' ') GLOB value))
