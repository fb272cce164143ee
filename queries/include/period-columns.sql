-- The period of a row of `first_releases`, by the `unit` beside it. Periods are in the order of `timeline` and `place`:
-- each project has series of its own, while all share the calendar.
iif(unit = 'series', iif((SELECT count(*) FROM scope) > 1, project || ' ', '') || series,
    -- @include period-of unit released_on
) AS period,
iif(unit = 'series', project, '') AS timeline,
iif(unit = 'series', sort_key, released_on) AS place
