-- Each released change, with the version that had it first: the earliest by date, and else the lowest.
first_releases AS MATERIALIZED (
    SELECT
        e.change_id, e.version_id, v.project_id, v.version, v.series, v.released_on, v.sort_key,
        min(coalesce(v.released_on, '~') || v.sort_key) AS moment
    FROM scope p
    CROSS JOIN versions v ON v.project_id = p.id
    CROSS JOIN entries e ON e.version_id = v.id
    WHERE v.version <> 'Unreleased' AND NOT v.is_pending
    GROUP BY e.change_id
),
-- Those that the filters choose.
chosen AS MATERIALIZED (
    SELECT f.*, c.kind, c.is_breaking, c.credit_entry_id
    FROM first_releases f
    CROSS JOIN changes c ON c.change_id = f.change_id
    WHERE
    -- @include in-range c
    AND
    -- @include filters c f.released_on
),
-- Who made each released change. With a SIG, only its changes, so that new means new to that SIG.
people AS MATERIALIZED (
    SELECT f.change_id, ca.author_id
    FROM first_releases f
    CROSS JOIN change_authors ca ON ca.change_id = f.change_id
    CROSS JOIN authors a ON a.id = ca.author_id
    WHERE NOT a.is_bot AND (:sig IS NULL OR EXISTS (
        SELECT 1 FROM entries e JOIN entry_sigs es ON es.entry_id = e.id JOIN sigs s ON s.id = es.sig_id
        WHERE e.change_id = f.change_id AND s.name IN (SELECT value FROM json_each(:sig))))
)
