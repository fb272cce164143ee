-- The changes and authors of each period. It follows `first-releases` and `period_unit (unit)`, which is one row with
-- month, quarter, year or series.
period_changes AS (
    SELECT kind,
    -- @include period-columns
    FROM period_unit CROSS JOIN chosen
    WHERE period NOT NULL
),
-- An author is new in the period of their first change, whatever the dates and kinds that were asked for.
period_authors AS MATERIALIZED (
    SELECT period, count(*) AS authors, sum(is_new) AS new_authors
    FROM (
        SELECT
            period, max(is_chosen) AS is_chosen,
            row_number() OVER (PARTITION BY timeline, author_id ORDER BY min(place)) = 1 AS is_new
        FROM (
            SELECT author_id, is_chosen,
            -- @include period-columns
            FROM period_unit CROSS JOIN authored
        )
        WHERE period NOT NULL
        GROUP BY period, author_id
    )
    WHERE is_chosen
    GROUP BY period
),
activity AS MATERIALIZED (
    SELECT
        period, changes, fixes, features, coalesce(authors, 0) AS authors, coalesce(new_authors, 0) AS new_authors,
        coalesce(authors - new_authors, 0) AS returning_authors, timeline, place
    FROM (
        SELECT
            period, count(*) AS changes, sum(kind = 'fix') AS fixes, sum(kind = 'feature') AS features, timeline,
            min(place) AS place
        FROM period_changes
        GROUP BY period
    )
    LEFT JOIN period_authors USING (period)
)
