((:from IS NULL AND :to IS NULL) OR +$1.change_id IN (SELECT change_id FROM new_changes))
