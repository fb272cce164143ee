-- The entries that the latest ingest stored for the first time, or all ingests since a given time or run.
--
-- What a `git:` source adds to the past of a project that was stored already is no news.
--
-- @group news
-- @include change-list
-- @example --since 7d
WITH
-- @include chosen-runs,
-- @include scope
SELECT n.project, n.version, n.kind, n.is_breaking, n.component, n.text, n.refs, n.url, n.released_on
FROM scope p
CROSS JOIN versions v ON v.project_id = p.id AND v.last_run_id >= (SELECT min(id) FROM chosen_runs)
CROSS JOIN notes n ON n.version_id = v.id
WHERE +n.first_run_id IN chosen_runs AND NOT n.is_repeat AND NOT n.is_backfill AND
-- @include subject-filters n
ORDER BY n.project, n.sort_key DESC, n.line
