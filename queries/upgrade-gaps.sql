-- What an upgrade loses: changes that `from` has and `to`'s series lists only later.
--
-- A late patch of an old series often has fixes that the first release of a newer series lacks.
--
-- @param from version required -- The version that you run now
-- @param to version required -- The version that you move to
-- @example --from 1.0.2 --to 1.1.0
WITH
-- @include scope,
-- @include range,
later AS (
    SELECT e.change_id, h.version, min(h.preference) AS preference
    FROM history h
    CROSS JOIN entries e ON e.version_id = h.id
    WHERE h.is_above AND h.is_in_to_series
    GROUP BY e.change_id
)
SELECT later.version AS returns_in, c.kind, c.text, c.refs, c.url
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
ORDER BY later.preference, c.text
