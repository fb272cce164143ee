-- The two ends of the range in each project. With no `from`, it starts below every version.
range_ends AS MATERIALIZED (
    SELECT ends.*, high.released_on AS to_date, high.tag NOT NULL AND (low.tag NOT NULL OR from_key = '') AS are_tagged
    FROM (
        SELECT
            p.id, p.is_branching, version_series($2, p.version_scheme) AS to_series,
            coalesce(version_key($1, p.version_scheme), '') AS from_key,
            version_key(coalesce($2, 'Unreleased'), p.version_scheme) AS to_key
        FROM scope p
    ) ends
    LEFT JOIN versions low ON low.project_id = ends.id AND low.sort_key = from_key
    LEFT JOIN versions high ON high.project_id = ends.id AND high.sort_key = to_key
),
-- Where each version stands to the two ends. A change is shown in its version of the lowest `preference`.
history AS MATERIALIZED (
    SELECT *, row_number() OVER (ORDER BY NOT is_between, is_side_patch, is_side_patch AND is_late, is_prerelease, sort_key) AS preference
    FROM (
        SELECT
            v.id, v.project_id, v.version, v.sort_key, v.is_prerelease,
            v.sort_key > from_key AND v.sort_key <= to_key AS is_between,
            v.sort_key > to_key AS is_above,
            is_branching AND v.is_patch AND coalesce(v.series <> to_series, false) AS is_side_patch,
            coalesce(v.released_on > to_date, false) AS is_late
        FROM range_ends ends
        CROSS JOIN versions v ON v.project_id = ends.id
    )
),
-- A span is the set of releases that hold something. Each end is in it by git (1), by the notes (2), likely (3), or not.
span_ends AS MATERIALIZED (
    SELECT
        s.id AS span_id, s.project_id, min(certainty) = 1 AND are_tagged AS git_decides,
        min(certainty) FILTER (WHERE from_key >= low_key AND from_key < high_key) AS in_from,
        -- Git proves nothing of an end that has no tag.
        min(max(certainty, iif(are_tagged, 1, 2))) FILTER (WHERE to_key >= low_key AND to_key < high_key) AS in_to
    FROM range_ends ends
    CROSS JOIN spans s ON s.project_id = ends.id
    GROUP BY s.id
),
new_spans AS MATERIALIZED (SELECT * FROM span_ends WHERE in_to NOT NULL AND in_from IS NULL),
-- The changes that `to` has and `from` lacks, each at its preferred listing and then at its most certain.
new_listings AS (
    SELECT e.change_id, e.version_id AS listed_in, h.is_between, h.is_side_patch, new.*, min(h.preference * 4 + in_to)
    FROM new_spans new
    CROSS JOIN change_spans USING (span_id)
    CROSS JOIN entries e USING (change_id)
    CROSS JOIN history h ON h.id = e.version_id
    GROUP BY e.change_id
),
-- One that is listed only outside the range counts if git shows it, and stands in the release that brought it.
new_changes AS (
    SELECT
        change_id, listed_in,
        CASE WHEN in_to = 1 THEN 'verified' WHEN in_to = 3 AND is_side_patch THEN 'likely' ELSE 'listed' END AS certainty,
        iif(is_between, listed_in, (
            SELECT v.id FROM range_ends ends
            CROSS JOIN versions v ON v.project_id = ends.id AND v.sort_key > from_key AND v.sort_key <= to_key
            WHERE ends.id = new.project_id AND
            -- @include holds new.span_id v.sort_key
            ORDER BY v.is_prerelease, v.sort_key)) AS version_id
    FROM new_listings new
    WHERE is_between OR in_to = 1
)
