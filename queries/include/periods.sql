-- The period of each change of `first-releases`. It needs `period_unit (unit)`: one row with month, quarter, year or series.
periods AS MATERIALIZED (
    SELECT
        f.change_id,
        iif(unit = 'series', iif((SELECT count(*) FROM scope) > 1, p.name || ' ', '') || f.series,
            -- @include period-of unit f.released_on
        ) AS period,
        -- Periods are in the order of these two. Each project has series of its own, while all share the calendar.
        iif(unit = 'series', p.name, '') AS timeline,
        iif(unit = 'series', f.sort_key, f.released_on) AS place
    FROM period_unit
    CROSS JOIN first_releases f
    CROSS JOIN projects p ON p.id = f.project_id
),
-- The period of each author's first change, whatever the dates and kinds that were asked for.
debuts AS (
    SELECT people.author_id, periods.period, min(periods.place)
    FROM people
    JOIN periods USING (change_id)
    WHERE periods.period NOT NULL
    GROUP BY periods.timeline, people.author_id
),
period_authors AS (
    SELECT period, count(*) AS authors, sum((author_id, period) IN (SELECT author_id, period FROM debuts)) AS new_authors
    FROM (
        SELECT DISTINCT periods.period, people.author_id
        FROM chosen
        JOIN periods USING (change_id)
        JOIN people USING (change_id)
        WHERE periods.period NOT NULL
    )
    GROUP BY period
),
activity AS (
    SELECT
        period, changes, fixes, features, coalesce(authors, 0) AS authors, coalesce(new_authors, 0) AS new_authors,
        coalesce(authors - new_authors, 0) AS returning_authors, timeline, place
    FROM (
        SELECT period, count(*) AS changes, sum(kind = 'fix') AS fixes, sum(kind = 'feature') AS features, timeline, min(place) AS place
        FROM chosen
        JOIN periods USING (change_id)
        WHERE period NOT NULL
        GROUP BY period
    )
    LEFT JOIN period_authors USING (period)
)
