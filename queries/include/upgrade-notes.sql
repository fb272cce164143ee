-- @include upgrade-rows,
-- Users' reports join this to `changes`, where another column of `upgrade_rows` would be ambiguous.
upgrade_notes AS (
    SELECT version, kind, is_breaking, certainty, component, text, refs, url, sort_key, line, change_id, urgency,
           is_security, is_removal, is_deprecation
    FROM upgrade_rows
)
