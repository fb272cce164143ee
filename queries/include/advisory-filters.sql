-- `subject-filters` for an advisory, which is a security change with no SIG and no component.
(:kind IS NULL OR instr(:kind, '"security"')) AND :sig IS NULL AND :component IS NULL
AND (:mentions IS NULL OR EXISTS (SELECT 1 FROM json_each(:mentions) WHERE lower(' ' || $1.summary || ' ') GLOB value))
