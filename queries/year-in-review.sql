-- One year of a project or a SIG beside the year before: who contributed, what was fixed, and how soon it was released.
--
-- Work counts in the year of its merge, or without git of its first release. Robots are left out. The terms are those
-- of CHAOSS (chaoss.community) where it has one: new contributors, and the contributor absence factor or bus factor.
--
-- @title :year in review: :project[, SIG :sig]
-- @group history
-- @param year count required -- The year, such as 2025
-- @param limit count = 15 -- How many rows each list has; 0 for all
-- @example --year 2025
-- @once two_years
-- @once first_years
WITH
-- @include scope,
-- @param count unit = merged -- What to count: `merged` for all work that git or the notes know, `notes` for what notes tell of
work AS NOT MATERIALIZED (
    SELECT * FROM contributions c
    WHERE NOT is_bot AND project_id IN (SELECT id FROM scope) AND (is_noted OR :count IS NOT 'notes')
    -- @include and-sig c
),
two_years AS MATERIALIZED (
    SELECT
        CAST(counted_on AS INTEGER) AS year, counted_on, contribution_id, is_counted, author_id, author, organisation, ref,
        fixes_about, merged_on, backported_on, released_on
    FROM work
    WHERE counted_on >= printf('%04d', :year - 1) AND counted_on < printf('%04d', :year + 1)
),
first_years AS MATERIALIZED (
    SELECT author_id, CAST(min(counted_on) AS INTEGER) AS year, max(counted_on) AS last_day FROM work GROUP BY author_id
),
this_year AS (SELECT * FROM two_years WHERE year = :year),
waits AS (
    SELECT year, max(julianday(released_on) - julianday(merged_on), 0) AS to_release,
        max(julianday(backported_on) - julianday(merged_on), 0) AS to_backport
    FROM two_years WHERE is_counted AND merged_on NOT NULL
)
-- @gap
SELECT printf('%s has no dated work; ', :year) || coalesce('there is some from ' || min(year) || ' to ' || max(last_day), 'none has a date')
    || iif(EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope)), '', '; a git: or github: source can add dates')
FROM first_years
HAVING NOT EXISTS (SELECT 1 FROM this_year);
-- @notice
SELECT 'the newest work is of ' || max(last_day) || ', so the year may not be complete'
FROM first_years
HAVING max(last_day) BETWEEN printf('%04d', :year) AND printf('%04d-11-30', :year);
-- @notice
SELECT printf('changes left out for lack of a date: %,d', sum(is_counted))
FROM work
WHERE span_id IS NULL AND counted_on IS NULL
HAVING count(*) > 0;
-- @empty
SELECT 'no work is dated in ' || :year WHERE NOT EXISTS (SELECT 1 FROM this_year);

-- @section summary -- Summary
-- A new author had never contributed before, and a retained one also did in the year before. The bus factor is the
-- fewest people who did half of the credited work.
-- @chart bar year authors new_authors retained_authors
WITH people AS MATERIALIZED (
    SELECT
        year, author_id, count(*) AS changes,
        sum(count(*)) OVER (PARTITION BY year ORDER BY count(*) DESC, author_id) - count(*) AS by_those_ahead,
        sum(count(*)) OVER (PARTITION BY year) AS by_all
    FROM two_years
    WHERE author_id NOT NULL
    GROUP BY year, author_id
),
active AS MATERIALIZED (
    SELECT DISTINCT author_id, CAST(counted_on AS INTEGER) + 1 AS next_year
    FROM work
    WHERE counted_on >= printf('%04d', :year - 2) AND counted_on < printf('%04d', :year)
)
SELECT
    years.year, (SELECT coalesce(sum(is_counted), 0) FROM two_years WHERE year = years.year) AS changes,
    count(author_id) AS authors,
    count(author_id) FILTER (WHERE (author_id, years.year) IN (SELECT author_id, year FROM first_years)) AS new_authors,
    count(author_id) FILTER (WHERE (author_id, years.year) IN active) AS retained_authors,
    sum(by_those_ahead * 2 < by_all) AS bus_factor
FROM (SELECT :year AS year UNION SELECT :year - 1) years
LEFT JOIN people USING (year)
WHERE EXISTS (SELECT 1 FROM first_years WHERE year NOT NULL)
GROUP BY years.year
ORDER BY years.year DESC;

-- @section months -- Changes by month
-- @chart bar month changes year_before
SELECT
    printf('%04d-%02d', :year, value) AS month, count(DISTINCT contribution_id) FILTER (WHERE year = :year) AS changes,
    count(DISTINCT contribution_id) FILTER (WHERE year < :year) AS year_before,
    count(DISTINCT author_id) FILTER (WHERE year = :year) AS authors
FROM json_each('[1,2,3,4,5,6,7,8,9,10,11,12]')
LEFT JOIN two_years ON value = substr(counted_on, 6, 2) + 0
WHERE EXISTS (SELECT 1 FROM this_year)
GROUP BY value;

-- @section leaders -- Leaders
-- @chart bar author changes
-- @role hidden refs
WITH counted AS (SELECT * FROM this_year),
-- @include ranking
;
-- @include few-credits change

-- @section newcomers -- Newcomers
-- Those whose first change came in this year, by how many they made in it.
-- @chart bar author changes
-- @show ranking
-- @role hidden first_on
-- @needs authors
-- @empty nobody made their first change in this year
SELECT rank() OVER (ORDER BY count(*) DESC) AS rank, author, count(*) AS changes, min(counted_on) AS first_on
FROM this_year
WHERE author_id IN (SELECT author_id FROM first_years WHERE year = :year)
GROUP BY author
ORDER BY rank, author COLLATE NOCASE
LIMIT coalesce(nullif(:limit, 0), -1);

-- @section organisations -- Organisations
-- @chart bar organisation changes
-- @show ranking
-- @empty none of this work belongs to an organisation; name them with [[organisation]] in relhist.toml
SELECT
    coalesce(organisation, '(unassigned)') AS organisation, count(DISTINCT contribution_id) AS changes,
    count(DISTINCT author_id) AS authors
FROM this_year
WHERE EXISTS (SELECT 1 FROM this_year WHERE organisation NOT NULL)
GROUP BY this_year.organisation
ORDER BY this_year.organisation IS NULL, changes DESC, organisation;

-- @section topics -- Topics of fixes
-- A fix with several topics counts for each.
-- @chart bar topic fixes year_before
-- @empty no fix of these two years is about a topic; [[topic]] in relhist.toml adds your own
SELECT value AS topic, sum(year = :year) AS fixes, sum(year < :year) AS year_before
FROM two_years, json_each('[' || replace(json_quote(fixes_about), '; ', '","') || ']')
WHERE is_counted AND fixes_about NOT NULL
GROUP BY topic
ORDER BY fixes DESC, topic;

-- @section time-to-release -- Days from merge to release
-- To the lowest final release that has the work. What is not released yet is in none of these days.
-- @chart bar year median_days nine_in_ten_within
-- @needs git
-- @empty none of this work is in git
SELECT year, count(to_release) AS released, count(*) - count(to_release) AS not_released,
    CAST(percentile_disc(to_release, 0.5) AS INTEGER) AS median_days, CAST(percentile_disc(to_release, 0.9) AS INTEGER) AS nine_in_ten_within
FROM waits GROUP BY year ORDER BY year DESC;

-- @section time-to-backport -- Days to a backport
-- From the merge to its first copy on another branch.
-- @chart bar year median_days nine_in_ten_within
-- @needs git
-- @empty nothing of these two years was backported
SELECT year, count(*) AS backported,
    CAST(percentile_disc(to_backport, 0.5) AS INTEGER) AS median_days, CAST(percentile_disc(to_backport, 0.9) AS INTEGER) AS nine_in_ten_within
FROM waits WHERE to_backport NOT NULL GROUP BY year ORDER BY year DESC;

-- @section reverts -- Reverts
-- Work of this year that was reverted, and has not come back.
-- @show changes
-- @needs git
-- @empty nothing of this year was reverted
SELECT merged_on, text, author, refs, url
FROM work
WHERE is_reverted AND is_counted AND CAST(merged_on AS INTEGER) = :year
ORDER BY merged_on DESC, refs;
