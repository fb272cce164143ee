-- The life of a flag, function or feature gate, in version order.
--
-- A row is a change that has the name as a whole token, in the first final release that lists it. `event` is `added`,
-- `changed`, `fixed`, `deprecated` or `removed`, and is about the name itself: "Remove A; use B" only changes B.
--
-- @title The life of :of
-- @group upgrading
-- @param of text required -- The name; case counts if it has a capital
-- @example --of=--wick
-- @show changes
-- @empty
SELECT 'no note has `' || :of || '` as a whole name; `relhist search` also finds the start of one, with *';
WITH
-- @include scope,
-- People write a function with its parentheses, and notes may not.
asked AS (SELECT replace(trim(:of), '()', '') AS name),
-- Of a change's notes that have the name, the one in the lowest final release.
named AS (
    SELECT n.*, event_in(n.text, asked.name) AS stated, min(n.is_prerelease || n.sort_key)
    FROM asked
    CROSS JOIN entries_fts(fts_query(:of)) hit
    CROSS JOIN notes n ON n.entry_id = hit.rowid
    WHERE has_token(n.text, asked.name) AND +n.project_id IN (SELECT id FROM scope)
    GROUP BY n.change_id
)
SELECT
    version,
    CASE
        WHEN stated IN ('added', 'deprecated', 'removed') THEN stated
        WHEN stated IS NULL AND is_removal THEN 'removed'
        WHEN stated IS NULL AND is_deprecation THEN 'deprecated'
        WHEN kind IN ('fix', 'security') THEN 'fixed'
        -- The first note to have the name brings it in, if it tells of a feature.
        WHEN kind = 'feature' AND stated IS NOT 'changed' AND NOT (is_removal OR is_deprecation)
            AND rank() OVER by_version = 1 THEN 'added'
        ELSE 'changed'
    END AS event,
    text, refs, url, project
FROM named
WINDOW by_version AS (PARTITION BY project_id ORDER BY sort_key)
ORDER BY project, sort_key, line
