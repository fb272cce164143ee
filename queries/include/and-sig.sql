-- @param sig sig... -- Only this SIG
AND (:sig IS NULL OR EXISTS (
    SELECT 1 FROM entries e JOIN entry_sigs es ON es.entry_id = e.id
    WHERE e.change_id = $1.change_id
      AND +es.sig_id IN (SELECT id FROM sigs WHERE name IN (SELECT value FROM json_each(:sig)))))
