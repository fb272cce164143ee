-- The entries that the latest ingest stored for the first time, or all ingests since a given time or run.
--
-- @param since time -- First stored at or after this day or time (UTC), or in the last 7d, say
-- @param until time -- First stored at or before this day or time
-- @param after-run integer -- First stored by a later run than this one; see ingest-history
-- @example --since 7d
WITH
-- @include scope,
chosen_runs AS MATERIALIZED (
    SELECT id FROM runs
    WHERE (:since IS NULL OR started_at >= :since)
      AND (:until IS NULL OR substr(started_at, 1, length(:until)) <= :until)
      AND (:after_run IS NULL OR id > :after_run)
      AND (coalesce(:since, :until, :after_run) NOT NULL OR id = (SELECT max(id) FROM runs))
)
SELECT n.project, n.version, n.kind, n.is_breaking, n.component, n.text, n.refs, n.url, n.released_on
FROM scope p
CROSS JOIN versions v ON v.project_id = p.id AND v.last_run_id >= (SELECT min(id) FROM chosen_runs)
CROSS JOIN notes n ON n.version_id = v.id
WHERE +n.first_run_id IN chosen_runs AND NOT n.is_repeat AND
-- @include subject-filters n
ORDER BY n.project, n.sort_key DESC, n.line
