-- What each advisory of these packages says of the version. A flaw that is neither open nor fixed came later.
advisories_at AS (
    SELECT asked.*, a.id AS advisory_id, a.advisory, a.summary, a.severity, a.url, a.notice, r.fixed_in,
        version_key($2, a.version_scheme) < r.high_key IS TRUE AS is_open,
        version_key($2, a.version_scheme) >= r.high_key IS TRUE AS is_fixed
    FROM $1 asked
    CROSS JOIN advisories a USING (ecosystem, package)
    LEFT JOIN advisory_ranges r ON r.advisory_id = a.id AND r.low_key = (
        SELECT max(low_key) FROM advisory_ranges WHERE advisory_id = a.id AND low_key <= version_key($2, a.version_scheme))
)
