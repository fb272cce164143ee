published AS (SELECT k.*, value AS version FROM scope p CROSS JOIN project_packages k ON project_id = p.id, json_each(json_array($1))),
-- @include advisories-at published asked.version,
-- Where several packages of a project have one flaw, open goes before fixed.
flaws AS MATERIALIZED (
    SELECT flaw.*, max(2 * is_open + is_fixed), v.released_on AS fixed_on, coalesce(flaw.summary, advisory) AS text,
        -- To the filters, a flaw is a security change with no SIG and no component.
        'security' AS kind, true AS is_security, false AS is_removal, false AS is_deprecation, NULL AS change_id, NULL AS component
    FROM advisories_at flaw
    JOIN scope p ON p.id = flaw.project_id
    LEFT JOIN versions v ON v.project_id = p.id AND v.sort_key = version_key(fixed_in, p.version_scheme)
    WHERE notice IS NULL
    GROUP BY p.id, advisory, flaw.version
)
