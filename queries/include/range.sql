-- @param from version -- Only what this version lacks
-- @param to version -- Only what this version has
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
        FROM (
            SELECT
                id, is_branching,
                coalesce(version_key(:from, version_scheme), '') AS from_key,
                version_key(coalesce(:to, 'Unreleased'), version_scheme) AS to_key,
                version_series(:from, version_scheme) AS from_series,
                version_series(:to, version_scheme) AS to_series
            FROM scope LIMIT -1
        ) b
        CROSS JOIN versions v ON v.project_id = b.id
    )
),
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
    WHERE NOT EXISTS (
        SELECT 1 FROM entries e
        WHERE e.change_id = listed.change_id AND +e.version_id IN (SELECT id FROM history WHERE is_in_from))
    AND NOT (is_side_patch AND (is_late OR EXISTS (
        SELECT 1 FROM entries e
        WHERE e.change_id = listed.change_id AND +e.version_id IN (SELECT id FROM history WHERE is_above))))
)
