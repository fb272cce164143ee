-- The table $1 has the vulnerabilities of the projects' packages, as they stand to the version $2.
$1 AS MATERIALIZED (
    SELECT project_id, package, advisory_id, advisory, summary, severity, url, fixed_in, max(is_open) AS is_open, is_fixed,
        (SELECT released_on FROM versions v JOIN projects p ON p.id = v.project_id
         WHERE p.id = flaw.project_id AND sort_key = version_key(fixed_in, p.version_scheme)) AS fixed_on
    FROM (
        -- @include advisories-at project_packages $2
    ) flaw
    WHERE project_id IN (SELECT id FROM scope) AND notice IS NULL
    GROUP BY project_id, advisory
)
