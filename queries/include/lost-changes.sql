-- What `from` has and `to` lacks, and the release that brings it back. Without git, that shows only where a later release
-- lists it: one of `to`'s own series, or any if `to` came out before the change did.
lost_spans AS MATERIALIZED (
    SELECT span_id, back.version AS returns_in, back.sort_key
    FROM span_ends lost
    CROSS JOIN range_ends ends ON ends.id = lost.project_id
    LEFT JOIN versions back ON back.id = (
        SELECT v.id FROM versions v
        WHERE v.project_id = ends.id AND v.sort_key > to_key AND iif(git_decides, v.tag NOT NULL, v.series = to_series OR to_date < (
            SELECT min(coalesce(first_released_on, '')) FROM change_spans JOIN changes USING (change_id) WHERE span_id = lost.span_id))
          AND EXISTS (SELECT 1 FROM spans WHERE spans.id = lost.span_id AND certainty < 3 AND v.sort_key >= low_key AND v.sort_key < high_key)
        ORDER BY v.is_prerelease, v.sort_key)
    WHERE in_from < 3 AND in_to IS NULL AND (git_decides OR back.id NOT NULL)
),
lost_changes AS (
    SELECT c.*, returns_in, min(lost.sort_key) AS return_key
    FROM lost_spans lost
    CROSS JOIN change_spans USING (span_id)
    CROSS JOIN changes c USING (change_id)
    WHERE
    -- @include filters c c.first_released_on
    GROUP BY c.change_id
)
