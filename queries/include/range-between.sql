-- The two ends of the range in each project, `from` and `to`, which are the arguments.
range_ends AS MATERIALIZED (
    SELECT *, NOT EXISTS (
        SELECT 1 FROM (SELECT from_key AS sort_key WHERE from_key <> '' UNION ALL SELECT to_key) asked
        WHERE NOT EXISTS (SELECT 1 FROM versions WHERE project_id = ends.id AND sort_key = asked.sort_key AND tag NOT NULL)
    ) AS are_tagged
    FROM (
        SELECT
            p.id, p.is_branching, version_series($2, p.version_scheme) AS to_series,
            coalesce(version_key($1, p.version_scheme), '') AS from_key,
            version_key(coalesce($2, 'Unreleased'), p.version_scheme) AS to_key
        FROM scope p
    ) ends
),
-- Each version of the project, and where it stands to the two ends.
history AS MATERIALIZED (
    -- A change is shown in the first of its versions by this order.
    SELECT *, row_number() OVER (ORDER BY NOT is_between, is_side_patch, is_side_patch AND is_late, is_prerelease, sort_key) AS preference
    FROM (
        SELECT
            v.id, v.project_id, v.version, v.sort_key, v.is_prerelease,
            v.sort_key > from_key AND v.sort_key <= to_key AS is_between,
            v.sort_key > to_key AS is_above,
            -- A patch on an older branch than `to`'s.
            ends.is_branching AND v.is_patch AND coalesce(v.series <> to_series, 0) AS is_side_patch,
            coalesce(v.released_on > (SELECT released_on FROM versions WHERE project_id = ends.id AND sort_key = to_key), 0) AS is_late
        FROM range_ends ends
        CROSS JOIN versions v ON v.project_id = ends.id
    )
),
-- How certain it is that each end holds what has this span: 1 by git, 2 by the notes, 3 likely. NULL if it does not.
span_ends AS MATERIALIZED (
    SELECT
        s.id AS span_id, s.project_id, min(s.certainty) = 1 AND are_tagged AS is_decided,
        min(s.certainty) FILTER (WHERE from_key >= low_key AND from_key < high_key) AS in_from,
        -- Git proves nothing of an end that has no tag.
        min(max(s.certainty, iif(are_tagged, 1, 2))) FILTER (WHERE to_key >= low_key AND to_key < high_key) AS in_to
    FROM range_ends ends
    CROSS JOIN spans s ON s.project_id = ends.id
    GROUP BY s.id
),
new_spans AS MATERIALIZED (SELECT * FROM span_ends WHERE in_to NOT NULL AND in_from IS NULL),
-- The changes that `to` has and `from` lacks. `listed_in` is the version whose notes tell of one, and `version_id` the
-- one to show it in. They differ where git knows that a release brought it, and the notes of the range are silent.
new_changes AS (
    SELECT
        change_id, listed_in,
        CASE WHEN in_to = 1 THEN 'verified' WHEN in_to = 3 AND is_side_patch THEN 'likely' ELSE 'listed' END AS certainty,
        iif(is_between, listed_in, (
            SELECT v.id
            FROM range_ends ends
            CROSS JOIN versions v ON v.project_id = ends.id AND v.sort_key > from_key AND v.sort_key <= to_key
            WHERE ends.id = listed.project_id AND
            -- @include holds listed.span_id v.sort_key
            ORDER BY v.is_prerelease, v.sort_key)) AS version_id
    FROM (
        -- SQLite takes the other columns from the row that has the minimum: the preferred listing, at its most certain.
        SELECT e.change_id, e.version_id AS listed_in, h.is_between, h.is_side_patch, new.*, min(h.preference * 4 + in_to)
        FROM new_spans new
        CROSS JOIN change_spans USING (span_id)
        CROSS JOIN entries e USING (change_id)
        CROSS JOIN history h ON h.id = e.version_id
        GROUP BY e.change_id
    ) listed
    WHERE is_between OR in_to = 1
)
