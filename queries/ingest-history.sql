-- Every ingest with its counts, newest first.
--
-- @param since time -- Only runs at or after this day or time (UTC), or in the last 7d, say
-- @param until time -- Only runs at or before this day or time
-- @param limit count = 0 -- How many runs to show; 0 for all
-- @range since until
-- @group news
-- @example --since 7d
SELECT
    id AS run, started_at, sources_read, sources_unchanged, sources_failed,
    versions_added, versions_removed, entries_added, entries_changed, entries_removed, warnings
FROM runs
WHERE (:since IS NULL OR started_at >= :since) AND (:until IS NULL OR substr(started_at, 1, length(:until)) <= :until)
ORDER BY id DESC
LIMIT coalesce(nullif(:limit, 0), -1)
