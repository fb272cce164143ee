-- @param since time -- First stored at or after this day or time (UTC), or in the last 7d, say
-- @param until time -- First stored at or before this day or time
-- @param after-run integer -- First stored by a later run than this one; see ingest-history
-- @range since until
-- The runs that these parameters choose, or else the latest.
chosen_runs AS MATERIALIZED (
    SELECT id FROM runs
    WHERE (:since IS NULL OR started_at >= :since)
      AND (:until IS NULL OR substr(started_at, 1, length(:until)) <= :until)
      AND (:after_run IS NULL OR id > :after_run)
      AND (coalesce(:since, :until, :after_run) NOT NULL OR id = (SELECT max(id) FROM runs))
)
