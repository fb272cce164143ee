-- It follows `tally` and `period_unit (unit)`, which is one row with month, quarter, year or series. Periods are in the
-- order of `timeline` and `place`: each project has series of its own, while all share the calendar.
series_names AS MATERIALIZED (
    SELECT p.id AS project_id, v.id, p.name AS timeline, v.sort_key AS place,
           iif((SELECT count(*) FROM scope) > 1, p.name || ' ', '') || v.series AS period
    FROM scope p
    JOIN (SELECT project_id, id, sort_key, coalesce(series, version) AS series FROM versions
          UNION ALL SELECT id, NULL, '~', 'Unreleased' FROM scope) v ON v.project_id = p.id
),
period_tally AS NOT MATERIALIZED (
    SELECT tally.*, period, timeline, place, iif(is_in_git, tally.first_day, ' ') || place AS moment
    FROM period_unit CROSS JOIN tally CROSS JOIN series_names s
    WHERE unit = 'series' AND s.project_id = tally.project_id AND s.id IS home_version_id
    UNION ALL
    SELECT tally.*,
        -- @include period-of unit month
        , '', month, month
    FROM period_unit CROSS JOIN tally
    WHERE unit <> 'series' AND month NOT NULL
),
-- An author is new in the period of their first change, whatever the dates and kinds that were asked for. Between
-- series, git's dates say which that is, since an old series still gets work.
period_authors AS MATERIALIZED (
    SELECT
        author_id, period, timeline, min(place) AS place, min(moment) AS moment, max(is_chosen) AS is_chosen,
        sum(changes * is_chosen) AS changes, sum(fixes * is_chosen) AS fixes, sum(features * is_chosen) AS features
    FROM period_tally
    GROUP BY author_id, period
),
newcomers AS MATERIALIZED (
    SELECT period, count(*) AS new_authors
    FROM (SELECT period, is_chosen, min(moment) FROM period_authors WHERE author_id NOT NULL GROUP BY author_id, timeline)
    WHERE is_chosen
    GROUP BY period
),
activity AS (
    SELECT sums.*, coalesce(new_authors, 0) AS new_authors, authors - coalesce(new_authors, 0) AS returning_authors
    FROM (
        SELECT
            period, timeline, min(place) AS place, sum(changes) AS changes, sum(fixes) AS fixes, sum(features) AS features,
            count(author_id) AS authors
        FROM period_authors WHERE is_chosen GROUP BY period) sums
    LEFT JOIN newcomers USING (period)
)
