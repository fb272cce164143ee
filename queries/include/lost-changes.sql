-- The changes that `from` has and `to` lacks, and the release that brings each back. `place` is their order.
lost_by_notes AS (
    SELECT later.change_id, later.version AS returns_in, later.sort_key
    FROM (
        SELECT e.change_id, h.version, h.sort_key, min(h.preference)
        FROM history h
        CROSS JOIN entries e ON e.version_id = h.id
        WHERE h.is_above AND h.is_in_to_series
        GROUP BY +e.change_id
    ) later
    WHERE change_id NOT IN (SELECT change_id FROM git_verdicts WHERE is_decided)
    AND EXISTS (
        SELECT 1 FROM entries e
        WHERE e.change_id = later.change_id AND +e.version_id IN (SELECT id FROM history WHERE is_in_from))
    AND NOT EXISTS (
        SELECT 1 FROM entries e
        WHERE e.change_id = later.change_id AND +e.version_id IN (SELECT id FROM history WHERE is_in_to))
),
lost_by_git AS (
    SELECT lost.change_id, v.version AS returns_in, v.sort_key
    FROM git_verdicts lost
    LEFT JOIN versions v ON v.id = (
        SELECT back.id
        FROM range_ends ends
        CROSS JOIN git_changes s ON s.project_id = ends.id AND s.change_id = lost.change_id
        CROSS JOIN git_tags tag ON tag.project_id = ends.id AND tag.sort_key > ends.to_key
        CROSS JOIN versions back ON back.project_id = ends.id AND back.sort_key = tag.sort_key
        WHERE ends.id = lost.project_id AND
        -- @include git-holds s.listed_span_id tag.place
        ORDER BY back.is_prerelease, back.sort_key)
    WHERE lost.is_lost
),
lost_changes AS (
    SELECT lost.returns_in, c.kind, c.text, c.refs, c.url, c.change_id,
           row_number() OVER (ORDER BY lost.sort_key NULLS LAST, c.text) AS place
    FROM (SELECT * FROM lost_by_notes UNION ALL SELECT * FROM lost_by_git) lost
    CROSS JOIN changes c USING (change_id)
    WHERE
    -- @include filters c c.first_released_on
)
