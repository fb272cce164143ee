-- The two ends of the range. With no `from`, it starts below every version.
range_ends AS MATERIALIZED (
    SELECT p.id, is_branching, coalesce(version_key($1, p.version_scheme), '') AS from_key,
        version_key(coalesce($2, 'Unreleased'), p.version_scheme) AS to_key, version_series($2, p.version_scheme) AS to_series,
        high.released_on AS to_date, high.tag NOT NULL AND (low.tag NOT NULL OR $1 IS NULL) AS are_tagged
    FROM scope p
    LEFT JOIN versions low ON low.project_id = p.id AND low.sort_key = from_key
    LEFT JOIN versions high ON high.project_id = p.id AND high.sort_key = to_key
),
-- A span is the releases that hold something. An end is in it by git (1, if both are tagged), by the notes (2), likely (3), or not.
span_ends AS MATERIALIZED (
    SELECT s.id AS span_id, project_id, min(certainty) = 1 AND are_tagged AS git_decides,
        min(certainty) FILTER (WHERE from_key >= low_key AND from_key < high_key) AS in_from,
        min(max(certainty, iif(are_tagged, 1, 2))) FILTER (WHERE to_key >= low_key AND to_key < high_key) AS in_to
    FROM range_ends ends CROSS JOIN spans s ON project_id = ends.id GROUP BY s.id
),
new_spans AS MATERIALIZED (SELECT * FROM span_ends WHERE in_to NOT NULL AND in_from IS NULL)
