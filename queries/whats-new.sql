-- The entries that the latest ingest stored for the first time, or all ingests since a given time or run.
--
-- What a `git:` source adds to the past of a project that was stored already is no news.
--
-- @group news
-- @show changes
-- @example --since 7d
WITH
-- @include chosen-runs,
-- @include scope
SELECT project, version, kind, is_breaking, component, text, refs, url, released_on
FROM (
    -- @include news chosen_runs
)
ORDER BY project, sort_key DESC, line
