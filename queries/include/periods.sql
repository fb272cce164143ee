-- Periods are in the order of `timeline` and `place`: each project has its own series, while all share the calendar.
-- Git's dates say which series came first for an author, since an old series still gets work.
placed AS (
    SELECT author_id, is_chosen, changes, fixes, features,
        series AS period, project AS timeline, sort_key AS place, iif(is_in_git, day, ' ') || sort_key AS moment
    FROM $1 CROSS JOIN series_names s USING (project_id) WHERE $2 = 'series' AND s.id IS home_version_id
    UNION ALL
    SELECT author_id, is_chosen, changes, fixes, features,
        iif($2 = 'quarter', substr(day, 1, 4) || '-Q' || ((substr(day, 6, 2) + 2) / 3), substr(day, 1, iif($2 = 'year', 4, 7))), '', day, day
    FROM $1 WHERE $2 <> 'series' AND day NOT NULL
),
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
