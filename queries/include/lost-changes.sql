-- The changes that `from` has and `to`'s series lists only later. `place` is their order.
later AS (
    SELECT e.change_id, h.version, min(h.preference) AS preference
    FROM history h
    CROSS JOIN entries e ON e.version_id = h.id
    WHERE h.is_above AND h.is_in_to_series
    GROUP BY e.change_id
),
lost_changes AS (
    SELECT later.version AS returns_in, c.kind, c.text, c.refs, c.url, c.change_id, row_number() OVER (ORDER BY later.preference, c.text) AS place
    FROM later
    CROSS JOIN changes c USING (change_id)
    WHERE EXISTS (
        SELECT 1 FROM entries e
        WHERE e.change_id = c.change_id AND +e.version_id IN (SELECT id FROM history WHERE is_in_from))
    AND NOT EXISTS (
        SELECT 1 FROM entries e
        WHERE e.change_id = c.change_id AND +e.version_id IN (SELECT id FROM history WHERE is_in_to))
    AND
    -- @include filters c c.first_released_on
)
