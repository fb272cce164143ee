-- Each source's last success and error.
--
-- @param oldest text -- A source whose last success is before this time is stale
WITH
-- @include scope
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
    (SELECT count(*) FROM versions v WHERE v.project_id = s.project_id AND v.source_id = s.id) AS versions,
    (SELECT count(*) FROM warnings w WHERE w.source_id = s.id) AS warnings,
    s.last_success_at,
    s.last_error
FROM sources s
LEFT JOIN projects p ON p.id = s.project_id
WHERE p.id IN (SELECT id FROM scope) OR (:project IS NULL AND s.last_error NOT NULL)
ORDER BY p.name, s.locator
