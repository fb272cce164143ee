-- A project, a SIG or a period at a glance, with charts: kinds of change, activity, cadence and people.
--
-- It counts as `activity` and `top-authors` do, unreleased work included.
--
-- @title Overview of :project[, SIG :sig][, series :series][ from :from][ to :to][ since :since][ until :until]
-- @group history
-- @param limit count = 15 -- How many rows each list of people or SIGs has; 0 for all
-- @example --sig node
-- @once tally
WITH
-- @include periods,
-- What each author did for each version in each month.
tally AS MATERIALIZED (
    SELECT
        author_id, project_id, home_version_id, is_chosen, is_in_git, min(day) AS day, max(day) AS last_day,
        sum(changes) AS changes, sum(features) AS features, sum(fixes) AS fixes,
        sum(changes AND kind = 'api') AS api, sum(changes AND kind = 'security') AS security,
        sum(changes AND kind IN ('deprecation', 'removal')) AS deprecations, sum(changes AND is_breaking) AS breaking
    FROM (SELECT * FROM marked_work LIMIT -1)
    GROUP BY home_version_id, author_id, substr(day, 1, 7), project_id, is_chosen
),
in_period AS (
    SELECT * FROM versions
    WHERE project_id IN (SELECT id FROM scope) AND version <> 'Unreleased' AND NOT is_pending
    -- @if from to
    AND id IN (SELECT id FROM history WHERE is_between)
    -- @end
    AND (:series IS NULL OR series IN (SELECT value FROM json_each(:series))) AND
    -- @include dates released_on
),
-- The tally by series. One in which nothing happened gets a row of zeros, to keep its place in the charts.
series_tally AS NOT MATERIALIZED (
    SELECT series, project, sort_key, author_id, is_chosen, is_in_git, day, changes, features, fixes, api, security, deprecations
    FROM tally CROSS JOIN series_names s USING (project_id) WHERE s.id IS home_version_id
    UNION ALL SELECT series, project, sort_key, NULL, true, false, NULL, 0, 0, 0, 0, 0, 0 FROM series_names WHERE id IN (SELECT id FROM in_period)
)
-- @empty
SELECT 'no change matches' WHERE NOT EXISTS (SELECT 1 FROM chosen);

-- @section summary -- Summary
-- @show figures
WITH releases AS MATERIALIZED (
    SELECT version, sort_key FROM in_period
    -- @if kind sig component mentions
    WHERE coalesce(:kind, :sig, :component, :mentions) IS NULL OR +id IN (
        SELECT version_id FROM entries WHERE change_id IN (SELECT change_id FROM chosen)
        UNION SELECT version_id FROM git_merged_versions WHERE merged_id IN (SELECT contribution_id FROM chosen))
    -- @end
)
SELECT
    (SELECT count(*) FROM releases) AS releases, coalesce(sum(changes), 0) AS changes, coalesce(sum(features), 0) AS features,
    coalesce(sum(fixes), 0) AS fixes, coalesce(sum(breaking), 0) AS breaking, count(DISTINCT author_id) AS authors,
    (SELECT group_concat(name, '; ' ORDER BY name) FROM scope) AS project,
    (SELECT version FROM releases WHERE (SELECT count(*) FROM scope) = 1 ORDER BY sort_key) || ' to '
        || (SELECT version FROM releases ORDER BY sort_key DESC) AS versions,
    min(day) || ' to ' || max(last_day) AS dates,
    sum(changes) FILTER (WHERE NOT EXISTS (
        SELECT 1 FROM versions WHERE id = home_version_id AND version <> 'Unreleased' AND NOT is_pending)) AS unreleased
FROM tally
WHERE is_chosen;

-- @section kinds -- Changes by kind
-- @chart stacked series features fixes api security deprecations other
SELECT
    series, sum(features) AS features, sum(fixes) AS fixes, sum(api) AS api, sum(security) AS security,
    sum(deprecations) AS deprecations, sum(changes - features - fixes - api - security - deprecations) AS other,
    sum(changes) AS changes
FROM series_tally
WHERE is_chosen AND EXISTS (SELECT 1 FROM tally WHERE is_chosen)
GROUP BY series
ORDER BY project, min(sort_key);

-- @section activity -- Activity over time
-- @chart line period features fixes changes
WITH
-- The longer the history, the longer a period.
period_unit AS MATERIALIZED (
    SELECT min(day) AS start, max(last_day) AS finish, CASE
        WHEN max(last_day) < date(min(day), '+2 years') THEN 'month'
        WHEN max(last_day) < date(min(day), '+8 years') THEN 'quarter'
        ELSE 'year' END AS unit
    FROM tally WHERE is_chosen
),
calendar (day) AS (
    SELECT date(start, 'start of month') FROM period_unit WHERE start NOT NULL
    UNION ALL SELECT date(day, '+1 month') FROM calendar, period_unit WHERE date(day, '+1 month') <= finish
),
-- Every month has a row, so that a quiet period shows as zero.
placed AS (
    SELECT work.*, '' AS timeline, day AS place, day AS moment,
        iif(unit = 'quarter', substr(day, 1, 4) || '-Q' || ((substr(day, 6, 2) + 2) / 3), substr(day, 1, iif(unit = 'year', 4, 7))) AS period
    FROM period_unit CROSS JOIN (
        SELECT day, author_id, is_chosen, changes, fixes, features FROM tally WHERE day NOT NULL
        UNION ALL SELECT day, NULL, true, 0, 0, 0 FROM calendar) work
)
SELECT period, changes, features, fixes, authors, new_authors FROM activity ORDER BY period;
-- @notice
SELECT iif(count(day) = 0, 'no release has a date',
           printf('changes left out for lack of a date: %,d', sum(changes) FILTER (WHERE day IS NULL)))
    || iif(EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope)), '', '; a git: or github: source can add dates')
FROM tally
WHERE is_chosen
HAVING count(*) > count(day);

-- @section cadence -- Cadence
-- When each series came out, and for how long it got patches.
-- @chart bar series days_since_previous days_maintained
WITH
-- @include series-dates
SELECT
    iif((SELECT count(*) FROM scope) > 1, project || ' ', '') || series AS series,
    released_on, days_since_previous, patches, last_patch_on, days_maintained
FROM series_dates s
WHERE (project_id, s.series) IN (SELECT project_id, series FROM in_period)
AND EXISTS (SELECT 1 FROM in_period WHERE released_on NOT NULL)
ORDER BY project, sort_key;
-- @empty
SELECT iif(NOT EXISTS (SELECT 1 FROM in_period), 'no release matches', 'no series has a date'
    || iif(EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope)), '', '; a git: or github: source can add dates'));

-- @section top-authors -- Top authors
-- @chart bar author changes
-- @role hidden refs
WITH counted AS NOT MATERIALIZED (SELECT * FROM chosen),
-- @include ranking
;
-- @include few-credits change

-- @section community -- New and returning authors
-- An author is new in the series of their first change.
-- @chart stacked series returning_authors new_authors
-- @needs authors
WITH counted AS NOT MATERIALIZED (SELECT * FROM chosen),
placed AS (
    SELECT *, series AS period, project AS timeline, sort_key AS place, iif(is_in_git, day, ' ') || sort_key AS moment FROM series_tally
)
SELECT period AS series, authors, new_authors, returning_authors
FROM activity
WHERE EXISTS (SELECT 1 FROM tally WHERE is_chosen AND author_id NOT NULL)
ORDER BY timeline, place;
-- @include few-credits change

-- @section new-authors -- Newest authors
-- The latest to make their first change.
-- @show list
-- @role text first_change
-- @role refs refs
-- @role link url
-- @needs authors
-- @empty nobody made their first change here
WITH newest AS (
    SELECT author_id, min(coalesce(day, '~') || coalesce(sort_key, '~')) AS moment, is_chosen
    FROM tally LEFT JOIN versions v ON v.id = home_version_id
    WHERE author_id NOT NULL
    GROUP BY author_id
    HAVING is_chosen
    ORDER BY moment DESC, (SELECT name FROM authors WHERE id = author_id)
    LIMIT coalesce(nullif(:limit, 0), -1)
)
SELECT author, version, released_on, first_change, refs, url, merged_on
FROM (
    SELECT
        author, chosen.version, chosen.released_on, substr(text, 1, instr(text || char(10), char(10)) - 1) AS first_change,
        refs, url, merged_on, min(coalesce(counted_on, '~') || coalesce(sort_key, '~')) AS moment
    FROM chosen
    LEFT JOIN versions v ON v.id = home_version_id
    WHERE +author_id IN (SELECT author_id FROM newest)
    GROUP BY author_id
)
ORDER BY moment DESC, author;

-- @section sigs -- SIGs
-- A change with several SIGs counts for each, and one with none is left out.
-- @chart bar sig changes
WITH
-- @include sig-ranking
;

-- @section init-fix-authors -- Top authors of initialization fixes
-- @chart bar author changes
WITH counted AS NOT MATERIALIZED (SELECT * FROM chosen WHERE instr('; ' || fixes_about || ';', '; initialization;')),
-- @include ranking
;
-- @include few-credits fix
-- @empty
SELECT 'no fix is about initialization' WHERE NOT EXISTS (SELECT 1 FROM counted);
