-- Each source's last success and error.
--
-- @param oldest text -- A source whose last success is before this time is stale
WITH
-- @include scope,
-- The versions that each source supplies, alone or as one of several files without a heading.
supplied AS MATERIALIZED (
    SELECT source_id, count(*) AS versions
    FROM (
        SELECT source_id, id FROM versions WHERE project_id IN (SELECT id FROM scope)
        UNION
        SELECT e._source_id, v.id
        FROM versions v
        CROSS JOIN entries e ON e.version_id = v.id
        WHERE v.source_id IN (SELECT source_id FROM _claims WHERE NOT has_heading) AND e._source_id NOT NULL
    )
    GROUP BY source_id
)
SELECT
    p.name AS project,
    s.locator AS source,
    CASE
        WHEN s.is_gone THEN 'gone'
        -- Standard input cannot be read again, so it never grows stale.
        WHEN s.locator <> '-' AND coalesce(s.last_success_at, '') < :oldest THEN 'stale'
        WHEN s.last_error NOT NULL THEN 'failed'
        ELSE 'ok'
    END AS state,
    s.format,
    coalesce(supplied.versions, 0) AS versions,
    (SELECT count(*) FROM warnings w WHERE w.source_id = s.id) AS warnings,
    s.last_success_at,
    s.last_error
FROM sources s
LEFT JOIN projects p ON p.id = s.project_id
LEFT JOIN supplied ON supplied.source_id = s.id
WHERE p.id IN (SELECT id FROM scope) OR (:project IS NULL AND s.last_error NOT NULL)
ORDER BY p.name, s.locator
