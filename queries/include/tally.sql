-- What each author did for each version in each month. What the filters leave out is here too, to tell who is new.
tally AS MATERIALIZED (
    SELECT
        author_id, project_id, home_version_id, substr(counted_on, 1, 7) AS month, is_chosen, is_in_git,
        min(counted_on) AS first_day, max(counted_on) AS last_day, sum(is_counted) AS changes,
        sum(is_counted AND kind = 'feature') AS features, sum(is_counted AND kind = 'fix') AS fixes,
        sum(is_counted AND kind = 'api') AS api, sum(is_counted AND kind = 'security') AS security,
        sum(is_counted AND kind IN ('deprecation', 'removal')) AS deprecations, sum(is_counted AND is_breaking) AS breaking
    FROM (
        SELECT author_id, project_id, home_version_id, span_id NOT NULL AS is_in_git, counted_on, is_counted, kind, is_breaking, true
            -- @include and-chosen
            AS is_chosen
        FROM (
            -- @include work
        ) c LIMIT -1)
    GROUP BY home_version_id, author_id, month, project_id, is_chosen
),
-- The series of each version, and Unreleased for the work that is in none.
series_names AS MATERIALIZED (
    SELECT p.id AS project_id, v.id, p.name AS project, v.sort_key,
           iif((SELECT count(*) FROM scope) > 1, p.name || ' ', '') || v.series AS series
    FROM scope p
    JOIN (SELECT project_id, id, sort_key, coalesce(series, version) AS series FROM versions
          UNION ALL SELECT id, NULL, '~', 'Unreleased' FROM scope) v ON v.project_id = p.id
),
series_tally AS NOT MATERIALIZED (
    SELECT t.*, project, series, sort_key FROM tally t CROSS JOIN series_names s ON s.project_id = t.project_id AND s.id IS home_version_id
)
