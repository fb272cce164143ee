-- What each author did for each version in each month. What the filters leave out is here too, to tell who is new.
tally AS MATERIALIZED (
    SELECT
        author_id, project_id, home_version_id, substr(counted_on, 1, 7) AS month, is_chosen, is_in_git,
        min(counted_on) AS first_day, max(counted_on) AS last_day, count(*) AS credits, sum(is_counted) AS changes,
        sum(is_counted AND kind = 'feature') AS features, sum(is_counted AND kind = 'fix') AS fixes,
        sum(is_counted AND kind = 'api') AS api, sum(is_counted AND kind = 'security') AS security,
        sum(is_counted AND kind IN ('deprecation', 'removal')) AS deprecations, sum(is_counted AND is_breaking) AS breaking
    FROM (
        SELECT author_id, project_id, home_version_id, span_id NOT NULL AS is_in_git, counted_on, is_counted, kind, is_breaking,
            -- @include is-chosen
            AS is_chosen
        FROM work c LIMIT -1)
    GROUP BY home_version_id, author_id, month, project_id, is_chosen
)
