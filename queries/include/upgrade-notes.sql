-- @param from version required -- The version that you run now
-- @param to version required -- The version that you move to, or latest
-- @include scope,
-- @include range,
-- A row a change; several where its release gives it several different notes.
upgrade_notes AS (
    SELECT
        n.version, n.kind, c.is_breaking, nc.certainty, n.component, n.text, n.refs, n.url, n.sort_key, n.line, n.change_id,
        CASE n.kind
            WHEN 'security' THEN 1 WHEN 'removal' THEN 2 WHEN 'deprecation' THEN 3 WHEN 'api' THEN 4
            WHEN 'change' THEN 5 WHEN 'feature' THEN 6 WHEN 'fix' THEN 7 ELSE 8
        END AS urgency
    FROM new_changes nc
    CROSS JOIN notes n ON n.change_id = nc.change_id AND n.version_id = nc.version_id
    JOIN changes c ON c.change_id = nc.change_id
    WHERE NOT n.is_repeat AND
    -- @include filters n n.released_on
)
