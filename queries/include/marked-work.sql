-- @include chosen,
-- What the filters leave out is here too, to tell who is new.
marked_work AS NOT MATERIALIZED (
    SELECT author_id, project_id, home_version_id, span_id NOT NULL AS is_in_git, counted_on AS day, kind, is_breaking,
        is_counted AS changes, is_counted AND kind = 'fix' AS fixes, is_counted AND kind = 'feature' AS features, CASE WHEN true
        -- @include and-chosen
        THEN 1 ELSE 0 END AS is_chosen
    FROM contributions c
    WHERE NOT is_bot AND project_id IN (SELECT id FROM scope) AND (is_noted OR :count IS NOT 'notes')
    -- @include and-sig c
),
-- The series of each version, and Unreleased for the work that is in none.
series_names AS MATERIALIZED (
    SELECT project_id, v.id, name AS project, sort_key, iif((SELECT count(*) FROM scope) > 1, name || ' ', '') || series AS series
    FROM scope p
    JOIN (SELECT project_id, id, sort_key, coalesce(series, version) AS series FROM versions
          UNION ALL SELECT id, NULL, '~', 'Unreleased' FROM scope) v ON project_id = p.id
)
