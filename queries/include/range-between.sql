-- The two ends of the range in each project, `from` and `to`, which are the arguments. An end that git has a tag for has a place.
range_ends AS MATERIALIZED (
    SELECT
        ends.*,
        (SELECT place FROM git_tags WHERE project_id = ends.id AND sort_key = from_key) AS from_place,
        (SELECT place FROM git_tags WHERE project_id = ends.id AND sort_key = to_key) AS to_place
    FROM (
        SELECT
            p.id, p.is_branching,
            -- A stored version keeps its stored key, which an older release of relhist may have made otherwise.
            coalesce((SELECT sort_key FROM versions WHERE project_id = p.id AND version = $1),
                     version_key($1, version_scheme), '') AS from_key,
            coalesce((SELECT sort_key FROM versions WHERE project_id = p.id AND version = $2),
                     version_key(coalesce($2, 'Unreleased'), version_scheme)) AS to_key,
            version_series($1, version_scheme) AS from_series,
            version_series($2, version_scheme) AS to_series
        FROM scope p
    ) ends
),
-- Each version of the project, and where it stands to the two ends of the range.
history AS MATERIALIZED (
    SELECT
        id, project_id, version, sort_key,
        sort_key > from_key AND sort_key <= to_key AS is_between,
        sort_key > to_key AS is_above,
        series IS to_series AS is_in_to_series,
        -- A version has its own series up to itself, and each earlier series up to its first final release.
        sort_key <= from_key AND (series IS from_series OR sort_key <= branch_key) AS is_in_from,
        sort_key <= to_key AND (series IS to_series OR sort_key <= branch_key) AS is_in_to,
        is_side_patch,
        is_late,
        -- A change is shown in the first of its versions by this order.
        row_number() OVER (ORDER BY is_side_patch, is_side_patch AND is_late, is_prerelease, sort_key) AS preference
    FROM (
        SELECT
            v.id, v.project_id, v.version, v.sort_key, v.series, v.is_prerelease, b.from_key, b.to_key, b.from_series, b.to_series,
            coalesce(min(iif(v.is_prerelease, NULL, v.sort_key)) OVER (PARTITION BY v.project_id, v.series), v.sort_key) AS branch_key,
            -- A patch on an older branch than `to`'s does not prove that `to` has the change.
            b.is_branching AND v.is_patch AND coalesce(v.series <> b.to_series, 0) AS is_side_patch,
            coalesce(v.released_on > (
                SELECT released_on FROM versions WHERE project_id = b.id AND sort_key = b.to_key), 0) AS is_late
        FROM range_ends b
        CROSS JOIN versions v ON v.project_id = b.id
    )
),
-- @include git-range,
-- The changes that `to` has and `from` lacks, each with the version to show it in.
new_changes AS (
    SELECT change_id, version_id, iif(is_side_patch, 'likely', 'listed') AS certainty
    FROM (
        SELECT e.change_id, e.version_id, h.is_side_patch, h.is_late, min(h.preference)
        FROM history h
        CROSS JOIN entries e ON e.version_id = h.id
        WHERE h.is_between
        GROUP BY e.change_id
    ) listed
    WHERE change_id NOT IN (SELECT change_id FROM git_verdicts WHERE is_decided OR is_in_from)
    AND NOT EXISTS (
        SELECT 1 FROM entries e
        WHERE e.change_id = listed.change_id AND +e.version_id IN (SELECT id FROM history WHERE is_in_from))
    AND NOT (is_side_patch AND (is_late OR EXISTS (
        SELECT 1 FROM entries e
        WHERE e.change_id = listed.change_id AND +e.version_id IN (SELECT id FROM history WHERE is_above))))
    UNION ALL
    SELECT change_id, version_id, iif(is_verified, 'verified', 'listed')
    FROM (
        SELECT e.change_id, e.version_id, verdict.is_verified, min(shown.preference)
        FROM git_verdicts verdict
        CROSS JOIN entries e ON e.change_id = verdict.change_id
        CROSS JOIN git_preferences shown ON shown.id = e.version_id
        WHERE verdict.is_new
        GROUP BY e.change_id
    )
)
