-- A row for each of `new_changes`; several where its release gives it several different notes.
new_notes AS (
    SELECT v.version, n.kind, c.is_breaking, new.certainty, n.component, n.text, n.refs, n.url, v.sort_key, n.line, n.change_id,
        CASE WHEN n.is_security THEN 1 WHEN n.is_removal THEN 2 WHEN n.is_deprecation OR n.is_warning OR n.kind = 'known-issue' THEN 3
            ELSE CASE n.kind WHEN 'api' THEN 4 WHEN 'change' THEN 5 WHEN 'feature' THEN 6 WHEN 'fix' THEN 7 ELSE 8 END END AS urgency,
        n.is_security, n.is_removal, n.is_deprecation, n.is_warning,
        n.entry_id, new.version_id, n.project_id, v.released_on, n.authors, c.sigs, n.origin
    FROM new_changes new
    CROSS JOIN notes n ON n.change_id = new.change_id AND n.version_id = new.listed_in AND NOT n.is_repeat
    CROSS JOIN versions v ON v.id = new.version_id
    CROSS JOIN changes c ON c.change_id = new.change_id
)
