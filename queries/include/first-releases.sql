-- Each released change, with the version that had it first: the earliest by date, and else the lowest.
first_releases AS MATERIALIZED (
    SELECT
        f.*, c.kind, c.is_breaking, c.credit_entry_id,
        :sig IS NULL OR EXISTS (
            SELECT 1 FROM entries e JOIN entry_sigs es ON es.entry_id = e.id JOIN sigs s ON s.id = es.sig_id
            WHERE e.change_id = f.change_id AND s.name IN (SELECT value FROM json_each(:sig))) AS is_of_sig,
        -- @include in-range c
        AND
        -- @include filters c f.released_on
        AS is_chosen
    FROM (
        SELECT
            e.change_id, v.project_id, p.name AS project, v.version, v.series, v.released_on, v.sort_key,
            min(coalesce(v.released_on, '~') || v.sort_key) AS moment
        FROM scope p
        CROSS JOIN versions v ON v.project_id = p.id
        CROSS JOIN entries e ON e.version_id = v.id
        WHERE v.version <> 'Unreleased' AND NOT v.is_pending
        GROUP BY +e.change_id
    ) f
    CROSS JOIN changes c ON c.change_id = f.change_id
),
chosen AS (SELECT * FROM first_releases WHERE is_chosen),
-- Each change once for each person who made it. Of the filters only the SIG applies, so that new means new to that SIG.
authored AS (
    SELECT f.*, a.id AS author_id, a.name AS author
    FROM first_releases f
    CROSS JOIN change_authors ca ON ca.change_id = f.change_id
    CROSS JOIN authors a ON a.id = ca.author_id
    WHERE f.is_of_sig AND NOT a.is_bot
)
