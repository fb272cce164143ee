-- The locked packages that have a later final release, those with warnings first.
--
-- It reads the lock files that `ingest` was given. The counts are those of `upgrade` from the locked version to
-- `latest`. A package with no notes is listed with `latest` NULL, since nothing says that it is up to date.
--
-- @group upgrading
-- @example
-- @empty
SELECT iif(EXISTS (SELECT 1 FROM packages), 'every locked package is at its latest final release',
           'no lock file is stored; `relhist ingest Cargo.lock` follows its packages');
WITH
locked AS MATERIALIZED (
    SELECT
        package, version, project_id, note, group_concat(lock_file, '; ' ORDER BY lock_file) AS lock_files,
        -- Tags and changelogs leave out build metadata, such as Go's `+incompatible`.
        substr(version, 1, instr(version || '+', '+') - 1) AS released_as
    FROM packages
    GROUP BY ecosystem, package, version, project_id
),
compared AS MATERIALIZED (
    SELECT l.*, v.version AS latest, v.sort_key AS latest_key, version_key(l.released_as, p.version_scheme) AS locked_key,
           (SELECT max(sort_key) FROM versions WHERE project_id = p.id AND version <> 'Unreleased') AS last_key
    FROM locked l
    LEFT JOIN projects p ON p.id = l.project_id
    LEFT JOIN versions v ON v.id = (
        SELECT id FROM versions WHERE project_id = p.id AND NOT (is_prerelease OR is_pending OR is_yanked) ORDER BY sort_key DESC)
),
behind AS MATERIALIZED (
    SELECT package, version, locked_key, latest, lock_files, note, (
        WITH
        scope AS (SELECT * FROM projects WHERE id = compared.project_id),
        -- @include range-between compared.released_as compared.latest
        SELECT json_array(count(*), count(*) FILTER (WHERE is_breaking), count(*) FILTER (WHERE is_security))
        FROM new_changes CROSS JOIN changes USING (change_id)
    ) AS counts
    FROM compared
    WHERE latest_key > locked_key
    UNION ALL
    -- Notes that could not be fetched, or that end before the locked version, cannot tell of a later release.
    SELECT package, version, locked_key, NULL, lock_files, coalesce(note, 'its notes do not reach this version'), NULL
    FROM compared
    WHERE NOT coalesce(latest_key > locked_key, false) AND (note NOT NULL OR NOT coalesce(last_key >= locked_key, false))
)
SELECT package, version, latest, counts ->> 0 AS changes, counts ->> 1 AS breaking, counts ->> 2 AS security, note, lock_files
FROM behind
ORDER BY coalesce(breaking + security, 0) = 0, latest NOT NULL, package, locked_key
