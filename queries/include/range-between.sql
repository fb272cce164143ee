-- @include span-ends $1 $2,
-- Where each version stands to the ends. A side patch is a patch of another series than `to`'s.
history AS MATERIALIZED (
    SELECT *, row_number() OVER (ORDER BY NOT is_between, is_side_patch, is_side_patch AND is_late, is_prerelease, sort_key) AS preference
    FROM (
        SELECT v.id, project_id, version, sort_key, is_prerelease, sort_key > from_key AND sort_key <= to_key AS is_between,
            sort_key > to_key AS is_above, released_on > to_date IS TRUE AS is_late,
            is_branching AND is_patch AND series <> to_series IS TRUE AS is_side_patch
        FROM range_ends ends CROSS JOIN versions v ON project_id = ends.id)
),
-- What `to` has and `from` lacks, in the preferred version that lists it. If that is outside the range, git must show
-- the change, which then stands in the release that brought it.
new_changes AS (
    SELECT change_id, h.id AS listed_in, min(preference * 4 + in_to) AS best_listing,
        CASE WHEN in_to = 1 THEN 'verified' WHEN in_to = 3 AND is_side_patch THEN 'likely' ELSE 'listed' END AS certainty,
        iif(is_between, h.id, (
            SELECT v.id FROM range_ends ends CROSS JOIN versions v ON v.project_id = ends.id
            WHERE ends.id = new.project_id AND v.sort_key > from_key AND v.sort_key <= to_key
              AND EXISTS (SELECT 1 FROM spans WHERE spans.id = new.span_id AND certainty < 3 AND v.sort_key >= low_key AND v.sort_key < high_key)
            ORDER BY v.is_prerelease, v.sort_key)) AS version_id
    FROM new_spans new
    CROSS JOIN change_spans USING (span_id) CROSS JOIN entries e USING (change_id) CROSS JOIN history h ON h.id = e.version_id
    GROUP BY change_id
    HAVING is_between OR in_to = 1
)
