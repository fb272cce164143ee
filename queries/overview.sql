-- A project, a SIG or a period at a glance, with charts: kinds of change, activity, cadence and people.
--
-- A change counts once, where it was first released. Bots and reporters are not counted as authors.
--
-- @title Overview of :project
-- @group history
-- @param limit count = 15 -- How many rows each list of people or SIGs has; 0 for all
-- @example --sig node
WITH
-- @include scope,
-- @include range,
-- @include first-releases

-- @section summary -- Summary
-- @show figures
SELECT
    (SELECT count(*)
     FROM scope p
     CROSS JOIN versions v ON v.project_id = p.id
     WHERE v.version <> 'Unreleased' AND NOT v.is_pending
       AND (:from IS NULL OR v.sort_key > version_key(:from, p.version_scheme))
       AND (:to IS NULL OR v.sort_key <= version_key(:to, p.version_scheme)) AND
     -- @include dates v.released_on
    ) AS releases,
    count(*) AS changes,
    count(*) FILTER (WHERE kind = 'feature') AS features,
    count(*) FILTER (WHERE kind = 'fix') AS fixes,
    count(*) FILTER (WHERE is_breaking) AS breaking,
    (SELECT count(DISTINCT author_id) FROM authored WHERE is_chosen) AS authors,
    (SELECT group_concat(name, '; ' ORDER BY name) FROM scope) AS project,
    iif(count(DISTINCT project_id) = 1, (SELECT version FROM chosen ORDER BY sort_key LIMIT 1) || ' to '
        || (SELECT version FROM chosen ORDER BY sort_key DESC LIMIT 1), NULL) AS versions,
    min(released_on) || ' to ' || max(released_on) AS dates
FROM chosen;
-- @notice
SELECT CASE
    WHEN coalesce(:since, :until) NOT NULL AND NOT EXISTS (SELECT 1 FROM first_releases WHERE released_on NOT NULL)
    THEN 'no release has a date, so none lies in this period; a git: source can add dates'
    ELSE 'no released change matches'
END
WHERE NOT EXISTS (SELECT 1 FROM chosen);

-- @section kinds -- Changes by kind
-- @chart stacked series features fixes api security deprecations other
-- @empty no released change matches
WITH period_unit (unit) AS (VALUES ('series')),
-- @include periods
SELECT
    period AS series, sum(kind = 'feature') AS features, sum(kind = 'fix') AS fixes, sum(kind = 'api') AS api,
    sum(kind = 'security') AS security, sum(kind IN ('deprecation', 'removal')) AS deprecations,
    sum(kind NOT IN ('feature', 'fix', 'api', 'security', 'deprecation', 'removal')) AS other, count(*) AS changes
FROM period_changes
GROUP BY period
ORDER BY timeline, min(place);

-- @section activity -- Activity over time
-- @chart line period features fixes changes
WITH
-- The longer the history, the longer a period.
period_unit AS MATERIALIZED (
    SELECT first_day, last_day, months, CASE months WHEN 1 THEN 'month' WHEN 3 THEN 'quarter' ELSE 'year' END AS unit
    FROM (
        SELECT
            min(released_on) AS first_day, max(released_on) AS last_day,
            CASE
                WHEN max(released_on) < date(min(released_on), '+2 years') THEN 1
                WHEN max(released_on) < date(min(released_on), '+8 years') THEN 3
                ELSE 12
            END AS months
        FROM chosen
    )
),
-- The first day of every period, so that a quiet one shows as zero.
calendar (day) AS (
    SELECT date(first_day, 'start of year', ((substr(first_day, 6, 2) - 1) / months * months) || ' months') FROM period_unit WHERE first_day NOT NULL
    UNION ALL
    SELECT date(day, months || ' months') FROM calendar, period_unit WHERE date(day, months || ' months') <= last_day
),
-- @include periods
SELECT
    period, coalesce(changes, 0) AS changes, coalesce(features, 0) AS features, coalesce(fixes, 0) AS fixes,
    coalesce(authors, 0) AS authors, coalesce(new_authors, 0) AS new_authors
FROM (
    SELECT
        -- @include period-of unit day
        AS period
    FROM calendar, period_unit
)
LEFT JOIN activity USING (period)
ORDER BY period;
-- @notice
SELECT iif(count(released_on) = 0, 'no release has a date',
           printf('changes left out for lack of a date: %,d', count(*) - count(released_on))) ||
-- @include dates-advice
FROM chosen
HAVING count(*) > count(released_on);
-- @empty
SELECT 'no released change matches' WHERE NOT EXISTS (SELECT 1 FROM chosen);

-- @section cadence -- Cadence
-- When each series came out, and for how long it got patches.
-- @chart bar series days_since_previous days_maintained
WITH
-- @include series-dates
SELECT
    iif((SELECT count(*) FROM scope) > 1, project || ' ', '') || series AS series,
    released_on, days_since_previous, patches, last_patch_on, days_maintained
FROM series_dates s
WHERE (project_id, s.series) IN (SELECT project_id, series FROM chosen) AND released_on NOT NULL
ORDER BY project, sort_key;
-- @empty
SELECT iif(EXISTS (SELECT 1 FROM chosen), 'no series has a date; a git: source can add dates', 'no released change matches');

-- @section top-authors -- Top authors
-- @chart bar author changes
-- @role hidden refs
WITH counted AS (SELECT change_id, credit_entry_id FROM chosen),
-- @include ranking
;
-- @include few-credits change changes

-- @section community -- New and returning authors
-- An author is new in the series of their first change.
-- @chart stacked series returning_authors new_authors
-- @needs authors
WITH counted AS (SELECT change_id, credit_entry_id FROM chosen),
period_unit (unit) AS (VALUES ('series')),
-- @include periods
SELECT period AS series, authors, new_authors, returning_authors
FROM activity
WHERE (SELECT count(*) FROM period_authors) > 0
ORDER BY timeline, place;
-- @include few-credits change changes

-- @section new-authors -- Newest authors
-- The latest to make their first change.
-- @show list
-- @role text first_change
-- @role refs refs
-- @role link url
-- @needs authors
-- @empty nobody made their first change here
WITH newcomers AS (
    SELECT author, change_id, version, released_on, is_chosen, min(moment) AS moment
    FROM authored
    GROUP BY author_id
)
SELECT n.author, n.version, n.released_on, substr(c.text, 1, instr(c.text || char(10), char(10)) - 1) AS first_change,
       c.refs, c.url
FROM newcomers n
CROSS JOIN changes c USING (change_id)
WHERE n.is_chosen
ORDER BY n.released_on DESC, n.moment DESC, n.author
LIMIT coalesce(nullif(:limit, 0), -1);

-- @section sigs -- SIGs
-- A change with several SIGs counts for each.
-- @chart bar sig changes
-- @show ranking
-- @needs sigs
SELECT rank() OVER (ORDER BY count(*) DESC) AS rank, s.name AS sig, count(*) AS changes, sum(kind = 'fix') AS fixes
FROM (
    SELECT DISTINCT chosen.change_id, chosen.kind, es.sig_id
    FROM chosen
    CROSS JOIN entries e ON e.change_id = chosen.change_id
    CROSS JOIN entry_sigs es ON es.entry_id = e.id
)
JOIN sigs s ON s.id = sig_id
GROUP BY s.id
ORDER BY changes DESC, s.name
LIMIT coalesce(nullif(:limit, 0), -1);

-- @section init-fix-authors -- Top authors of initialization fixes
-- @chart bar author changes
-- @role hidden refs
WITH
-- @include id-span,
-- @include fixes-about 'initialization',
counted AS (SELECT change_id, credit_entry_id FROM chosen WHERE change_id IN fixes_about),
-- @include ranking
;
-- @include few-credits fix fixes
-- @empty
SELECT 'no fix is about initialization' WHERE NOT EXISTS (SELECT 1 FROM counted);
