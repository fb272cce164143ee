-- Whether a security note among `new_changes` names the advisory $1, by any of its ids. $2 is the project's id.
EXISTS (
    SELECT 1 FROM advisory_aliases a CROSS JOIN refs r ON r.key = a.alias CROSS JOIN notes n USING (entry_id)
    WHERE a.advisory_id = $1 AND n.project_id = $2 AND n.is_security AND +n.change_id IN (SELECT change_id FROM new_changes))
