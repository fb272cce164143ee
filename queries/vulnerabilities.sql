-- The advisories that affect a version, or without one the locked packages, the most severe first.
--
-- A store has those of its lock files, and of each project that `ingest --package npm:NAME` was given a package for.
--
-- @param version version -- The version that you run
-- @group fixes
-- @role refs advisory
-- @role link url
-- @example --version 1.0.1
WITH
-- @include scope,
-- @include flaws :version,
open AS (
    SELECT advisory_id, version, fixed_in FROM flaws WHERE is_open
    UNION
    SELECT advisory_id, version, fixed_in FROM locked_advisories JOIN advisories ON id = advisory_id
    WHERE :version IS NULL AND notice IS NULL AND (:project IS NULL OR (ecosystem, package) IN (SELECT ecosystem, package FROM published))
),
checks AS (
    SELECT checked_at
    FROM (SELECT ecosystem, package FROM published WHERE :version NOT NULL UNION SELECT ecosystem, package FROM packages WHERE :version IS NULL)
    LEFT JOIN advisory_checks USING (ecosystem, package)
)
-- @gap
SELECT CASE
    WHEN count(*) = 0 AND :version IS NULL THEN 'no lock file is stored; ingest one, or give --version'
    WHEN count(*) = 0 THEN 'no advisories are stored for this project; name its package, as in `ingest --package npm:NAME`'
    WHEN count(checked_at) < count(*) THEN 'the advisories of some packages could not be read; `relhist ingest` says why'
    WHEN min(checked_at) < date('now', '-7 days') THEN 'the advisories were last read on ' || date(min(checked_at))
END FROM checks;
SELECT advisory, severity, package, version, fixed_in, summary, url,
    (SELECT group_concat(alias, '; ' ORDER BY alias) FROM advisory_aliases WHERE advisory_id = a.id AND alias <> advisory) AS aliases
FROM open
JOIN advisories a ON a.id = advisory_id
ORDER BY instr('none low medium high critical', severity) DESC, package, advisory, version
