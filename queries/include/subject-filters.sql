-- @param kind kind... -- Only this kind
-- @param sig sig... -- Only this SIG
-- @param component text... -- Only this component, or those below it
(:kind IS NULL OR $1.kind IN (SELECT value FROM json_each(:kind)))
AND (:sig IS NULL OR EXISTS (
    SELECT 1 FROM entries e JOIN entry_sigs es ON es.entry_id = e.id
    WHERE e.change_id = $1.change_id
      AND +es.sig_id IN (SELECT id FROM sigs WHERE name IN (SELECT value FROM json_each(:sig)))))
AND (:component IS NULL OR EXISTS (
    SELECT 1 FROM json_each(:component) WHERE instr(lower($1.component) || '.', lower(value) || '.') = 1))
