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
),
-- The statement puts that work into periods, as the table `placed`. A `timeline` is a project's series or the calendar,
-- `place` orders its periods, and `moment` an author's work: by git's dates, since an old series still gets work.
period_authors AS MATERIALIZED (
    SELECT author_id, period, timeline, min(place) AS place, min(moment) AS moment, max(is_chosen) AS is_chosen,
        sum(changes * is_chosen) AS changes, sum(fixes * is_chosen) AS fixes, sum(features * is_chosen) AS features
    FROM placed GROUP BY author_id, period
),
-- An author is new in the period of their first change, whatever the dates and kinds that were asked for.
newcomers AS (SELECT period, is_chosen, min(moment) FROM period_authors WHERE author_id NOT NULL GROUP BY author_id, timeline),
activity AS (
    SELECT period, timeline, min(place) AS place, sum(changes) AS changes, sum(fixes) AS fixes, sum(features) AS features,
        count(author_id) AS authors, coalesce(new_authors, 0) AS new_authors, count(author_id) - coalesce(new_authors, 0) AS returning_authors
    FROM period_authors
    LEFT JOIN (SELECT period, sum(is_chosen) AS new_authors FROM newcomers GROUP BY period) USING (period)
    WHERE is_chosen
    GROUP BY period
)
