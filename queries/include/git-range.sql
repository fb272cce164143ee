-- What git says of each change that it knows. It decides only where both ends of the range are tagged.
-- A note that sums up several pull requests has a row in `git_changes` for each, and is new if one of them is.
git_verdicts AS MATERIALIZED (
    SELECT
        project_id, change_id, is_decided,
        min(from_holds) AS is_in_from,
        max(is_decided AND to_holds AND NOT from_holds) AS is_new,
        max(to_is_shown_to_hold AND NOT from_holds) AS is_verified,
        is_decided AND max(from_holds) AND NOT max(to_holds) AS is_lost
    FROM (
        SELECT
            s.project_id, s.change_id,
            ends.to_place NOT NULL AND (ends.from_place NOT NULL OR ends.from_key = '') AS is_decided,
            -- @include git-holds s.listed_span_id ends.from_place
            AS from_holds,
            -- @include git-holds s.listed_span_id ends.to_place
            AS to_holds,
            -- @include git-holds s.span_id ends.to_place
            AS to_is_shown_to_hold
        FROM range_ends ends
        CROSS JOIN git_changes s ON s.project_id = ends.id
        WHERE ends.from_place NOT NULL OR ends.to_place NOT NULL
    )
    GROUP BY project_id, change_id
),
-- Of a change's copies, the one to show is in the range, and not in a patch that `to` does not descend from.
git_preferences AS MATERIALIZED (
    SELECT id, row_number() OVER (ORDER BY NOT is_between, is_patch AND NOT is_in_to_series AND NOT is_ancestor, preference) AS preference
    FROM (
        SELECT
            h.id, h.is_between, h.is_in_to_series, h.preference, v.is_patch,
            -- @include git-holds tag.span_id ends.to_place
            AS is_ancestor
        FROM range_ends ends
        CROSS JOIN history h ON h.project_id = ends.id
        CROSS JOIN versions v ON v.id = h.id
        LEFT JOIN git_tags tag ON tag.project_id = h.project_id AND tag.sort_key = h.sort_key
        WHERE ends.to_place NOT NULL
    )
)
