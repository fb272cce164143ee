-- The locked packages that have a later final release, those with warnings first.
--
-- It reads the ingested lock files. The counts are those of `deps` for a bump to `latest`. A package with no notes is
-- listed with `latest` NULL, since nothing says that it is up to date.
--
-- @group upgrading
-- @example
-- @empty
SELECT iif(EXISTS (SELECT 1 FROM packages), 'every locked package is at its latest final release',
           'no lock file is stored; `relhist ingest Cargo.lock` follows its packages');
-- @notice
SELECT 'advisories that affect a locked package, direct or not: ' || count(DISTINCT id) || '; see `vulnerabilities`'
FROM locked_advisories JOIN advisories ON id = advisory_id WHERE notice IS NULL HAVING count(*) > 0;
WITH
locked AS MATERIALIZED (
    SELECT
        ecosystem, package, k.version, k.project_id, note, group_concat(lock_file, '; ' ORDER BY lock_file) AS lock_files,
        -- Tags and changelogs leave out build metadata, such as Go's `+incompatible`.
        substr(k.version, 1, instr(k.version || '+', '+') - 1) AS released_as, p.version_scheme AS scheme,
        (SELECT version FROM versions WHERE project_id = p.id AND NOT (is_prerelease OR is_pending OR is_yanked)
         ORDER BY sort_key DESC) AS newest,
        (SELECT max(sort_key) FROM versions WHERE project_id = p.id AND version <> 'Unreleased') AS last_key
    FROM packages k
    LEFT JOIN projects p ON p.id = k.project_id
    GROUP BY ecosystem, package, k.version, k.project_id
),
compared AS MATERIALIZED (
    SELECT *, iif(version_key(newest, scheme) > version_key(released_as, scheme), newest) AS latest FROM locked
),
-- @include advisories-at compared asked.latest,
-- What affects a locked version, and whether `latest` is free of it.
flaws AS MATERIALIZED (
    SELECT *, latest NOT NULL AND NOT is_open AS is_gone FROM advisories_at
    WHERE notice IS NULL AND (advisory_id, version) IN (SELECT advisory_id, version FROM locked_advisories)
),
counted AS MATERIALIZED (
    SELECT *, (
        -- @include is-major-bump k k.released_as k.latest
    ) AS is_major, iif(latest NOT NULL, (
        WITH
        scope AS (SELECT * FROM projects WHERE id = k.project_id),
        -- @include span-ends k.released_as k.latest,
        -- As in `upgrade`, a change that is listed only outside the range counts if git shows it.
        new_changes AS MATERIALIZED (
            SELECT DISTINCT change_id FROM range_ends CROSS JOIN new_spans CROSS JOIN change_spans held USING (span_id)
            WHERE in_to = 1 OR EXISTS (SELECT 1 FROM notes WHERE change_id = held.change_id AND +sort_key > from_key AND +sort_key <= to_key))
        SELECT json_array(count(*), count(*) FILTER (WHERE is_breaking), count(*) FILTER (WHERE is_security) + (
            SELECT count(*) FROM flaws f WHERE (f.project_id, f.version) = (k.project_id, k.version) AND is_gone AND NOT
            -- @include advisory-is-noted f.advisory_id k.project_id
        ))
        FROM new_changes CROSS JOIN changes USING (change_id)
    )) AS counts
    FROM compared k
    -- Notes that could not be fetched, or that end before the locked version, cannot tell of a later release.
    WHERE latest NOT NULL OR note NOT NULL OR last_key >= version_key(released_as, scheme) IS NOT TRUE
)
SELECT
    package, version, latest, counts ->> 0 AS changes, iif(is_major, nullif(counts ->> 1, 0), counts ->> 1) AS breaking,
    counts ->> 2 AS security,
    coalesce(k.note, iif(latest IS NULL, 'its notes do not reach this version'), iif(is_major, 'a major upgrade')) AS note,
    lock_files,
    (SELECT group_concat(advisory, '; ' ORDER BY advisory) FROM flaws f
     WHERE (f.ecosystem, f.package, f.version) = (k.ecosystem, k.package, k.version) AND is_gone) AS advisories_fixed,
    (SELECT group_concat(advisory, '; ' ORDER BY advisory) FROM flaws f
     WHERE (f.ecosystem, f.package, f.version) = (k.ecosystem, k.package, k.version) AND NOT is_gone) AS advisories_open
FROM counted k
ORDER BY (is_major OR breaking > 0 OR security > 0 OR advisories_open NOT NULL) IS NOT TRUE, latest NOT NULL, package,
    version_key(released_as, scheme)
