-- @param from version required -- The version that you run now
-- @param to version required -- The version that you move to, or latest
-- @range from to
-- @include scope,
-- @include range,
-- A row a change; several where its release gives it several different notes.
upgrade_rows AS (
    SELECT
        n.version, n.kind, c.is_breaking, nc.certainty, n.component, n.text, n.refs, n.url, n.sort_key, n.line, n.change_id,
        CASE
            WHEN n.is_security THEN 1
            WHEN n.is_removal THEN 2
            WHEN n.is_deprecation OR n.is_warning OR n.kind = 'known-issue' THEN 3
            ELSE CASE n.kind WHEN 'api' THEN 4 WHEN 'change' THEN 5 WHEN 'feature' THEN 6 WHEN 'fix' THEN 7 ELSE 8 END
        END AS urgency,
        n.is_security, n.is_removal, n.is_deprecation, n.is_warning,
        n.entry_id, n.version_id, n.project_id, n.released_on, n.authors, n.sigs, n.origin
    FROM new_changes nc
    CROSS JOIN notes n ON n.change_id = nc.change_id AND n.version_id = nc.version_id
    JOIN changes c ON c.change_id = nc.change_id
    WHERE NOT n.is_repeat AND
    -- @include filters n n.released_on
)
