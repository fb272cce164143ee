-- The life of a flag, function or feature gate, in version order.
--
-- A row is a change that has the name as a whole token, in the first final release that lists it. `event` is `added`,
-- `changed`, `fixed`, `deprecated` or `removed`, and is about the name itself: "Remove A; use B" only changes B.
--
-- @title The life of :of
-- @group upgrading
-- @param of text required -- The name; case counts if it has a capital
-- @example --of crane
-- @include change-list
-- @empty
SELECT 'no note has `' || :of || '` as a whole name; `relhist search` also finds the start of one, with *';
WITH
-- @include scope,
-- @include id-span,
-- People write a function with its parentheses, and notes may not.
asked AS (SELECT replace(trim(:of), '()', '') AS name),
hits AS (
    SELECT rowid AS entry_id
    FROM entries_fts
    WHERE entries_fts MATCH fts_query(:of) AND rowid BETWEEN (SELECT low FROM id_span) AND (SELECT high FROM id_span)
),
-- Of a change's entries that have the name, the one that gives its wording, or else any.
named AS (
    SELECT e.change_id, e.text, e.line, event_in(e.text, asked.name) AS stated, max(e.id = c.entry_id)
    FROM asked
    CROSS JOIN hits
    CROSS JOIN entries e ON e.id = hits.entry_id
    CROSS JOIN changes c USING (change_id)
    WHERE has_token(e.text, asked.name)
    GROUP BY e.change_id
)
SELECT
    v.version,
    CASE
        WHEN c.is_removal AND coalesce(named.stated, 'removed') = 'removed' THEN 'removed'
        WHEN named.stated = 'deprecated' OR (named.stated IS NULL AND c.is_deprecation) THEN 'deprecated'
        WHEN named.stated = 'added' THEN 'added'
        WHEN c.kind IN ('fix', 'security') THEN 'fixed'
        -- The first note to have the name brings it in, if it tells of a feature and not of how things are now.
        WHEN c.kind = 'feature' AND rank() OVER by_version = 1 AND named.text NOT LIKE '% now %' THEN 'added'
        ELSE 'changed'
    END AS event,
    named.text,
    c.refs,
    c.url,
    c.project
FROM named
CROSS JOIN changes c USING (change_id)
CROSS JOIN versions v ON v.project_id = c.project_id AND v.version = coalesce(c.first_stable, c.first_version)
WHERE +c.project_id IN (SELECT id FROM scope)
WINDOW by_version AS (PARTITION BY c.project_id ORDER BY v.sort_key)
ORDER BY c.project, v.sort_key, named.line
