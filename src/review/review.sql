-- What changed in the dependencies
--
-- `relhist deps` shows some of these sections. It runs on the store of a review, which has the table `bumps`.
--
-- @param uses code -- Your code
WITH
scope AS (
    SELECT p.*, iif(bump = 'downgrade', to_release, from_release) AS low, iif(bump = 'downgrade', from_release, to_release) AS high
    FROM bumps CROSS JOIN projects p ON p.id = project_id
),
-- @include range-between p.low p.high,
-- @include new-notes,
-- @include uses :uses new_notes,
listed AS (
    SELECT b.id, package, title, version, kind, is_breaking, iif(bump = 'downgrade', 'undone', certainty) AS certainty,
           component, text, refs, url, is_security, is_removal, is_deprecation, is_warning, symbol, used_at, urgency, sort_key, line,
           is_breaking OR is_security OR is_removal OR is_deprecation OR is_warning OR kind = 'known-issue' AS warns
    FROM new_notes n
    CROSS JOIN bumps b USING (project_id)
    LEFT JOIN matched_entries USING (entry_id)
    WHERE :uses IS NULL OR NOT in_passing
),
ends AS (
    SELECT id, ecosystem, old_package AS package, from_release AS version, false AS is_to FROM bumps
    UNION ALL
    -- Nothing shows that a move to a branch or a commit fixes anything.
    SELECT id, ecosystem, package, coalesce(to_release, iif(bump = 'other', from_release)), true FROM bumps
),
-- @include advisories-at ends asked.version,
-- The flaws that affect either end of a bump.
flaws AS MATERIALIZED (
    SELECT id, advisory_id, advisory, summary, severity, url, notice, max(iif(is_to, fixed_in)) AS fixed_in,
           CASE WHEN NOT max(is_to AND is_open) THEN 'fixed' WHEN max(NOT is_to AND is_open) THEN 'open' ELSE 'new' END AS status
    FROM advisories_at
    GROUP BY id, advisory
    HAVING max(is_open)
),
advised AS (
    SELECT
        id,
        group_concat(advisory, '; ' ORDER BY advisory) FILTER (WHERE notice IS NULL AND status = 'fixed') AS advisories_fixed,
        group_concat(advisory, '; ' ORDER BY advisory) FILTER (WHERE notice IS NULL AND status <> 'fixed') AS advisories_open,
        group_concat(advisory, '; ' ORDER BY advisory) FILTER (WHERE notice IS NULL AND status = 'new') AS advisories_new,
        group_concat(notice || ' (' || advisory || ')', '; ') FILTER (WHERE status <> 'fixed') AS notices,
        count(*) FILTER (WHERE notice IS NULL AND status = 'fixed' AND NOT
            -- @include advisory-is-noted flaws.advisory_id bumps.project_id
        ) AS unnamed_fixes
    FROM flaws CROSS JOIN bumps USING (id)
    GROUP BY id
),
noted AS (
    SELECT project_id, count(DISTINCT change_id) AS changes,
           count(DISTINCT change_id) FILTER (WHERE is_breaking) AS breaking,
           count(DISTINCT change_id) FILTER (WHERE is_removal) AS removals,
           max(is_removal AND origin <> 'commits') AS has_written_removal,
           count(DISTINCT change_id) FILTER (WHERE is_security) AS security
    FROM (SELECT id AS project_id FROM scope) LEFT JOIN new_notes USING (project_id)
    GROUP BY project_id
),
numbered AS (
    SELECT *, (
        -- @include is-major-bump bumps from_release to_release
    ) AS is_major,
    -- Most of what commits remove was never public, so where packages keep to SemVer, the number is the better witness.
    NOT is_major_step(from_release, to_release) AND (ecosystem NOT IN ('python', 'ruby') OR bump = 'patch') AS is_compatible
    FROM bumps
),
-- `vulnerable`, `breaks` and `secures` are each the reason for a verdict, or NULL.
concerns AS MATERIALIZED (
    SELECT
        b.*, changes, removals, advisories_fixed, advisories_open, advisories_new, notices,
        iif(is_major, nullif(breaking, 0), breaking) AS breaking,
        coalesce(security + unnamed_fixes, security, nullif(unnamed_fixes, 0)) AS security,
        coalesce('newly affected by ' || replace(advisories_new, ';', ','),
                 iif(bump = 'downgrade' AND security > 0, 'it undoes a security fix')) AS vulnerable,
        nullif(concat_ws(', ',
            iif(breaking > 0, 'marked as breaking'),
            iif(has_written_removal OR (removals > 0 AND NOT is_compatible), 'something is removed'),
            iif(is_major, 'incompatible by its version number')), '') AS breaks,
        iif(security > 0 OR unnamed_fixes > 0, 'fixes a vulnerability') AS secures
    FROM numbered b
    LEFT JOIN noted USING (project_id)
    LEFT JOIN advised USING (id)
),
unasked AS (SELECT 1 FROM bumps WHERE NOT EXISTS (SELECT 1 FROM advisory_checks) LIMIT 1),
verdicts (rank, verdict) AS (VALUES (1, 'vulnerable'), (2, 'breaking'), (3, 'security'), (4, 'unknown'), (5, 'quiet')),
-- Every verdict that applies to a bump. `--fail-on` asks them all, and the review shows the first.
findings AS (
    SELECT * FROM concerns JOIN verdicts ON CASE verdict
        WHEN 'vulnerable' THEN vulnerable NOT NULL WHEN 'breaking' THEN breaks NOT NULL
        WHEN 'security' THEN secures NOT NULL WHEN 'unknown' THEN is_unknown ELSE true END
),
reviewed AS (
    SELECT *, min(rank), nullif(concat_ws('; ', coalesce(vulnerable, breaks, secures), notices, gaps), '') AS note FROM findings GROUP BY id
)
-- @notice
SELECT format('the notes do not fully cover %d of %d bumps, so there may be more than this shows: %s%s',
              count(*), (SELECT count(*) FROM bumps WHERE bump NOT IN ('added', 'removed')),
              group_concat(package, ', ') FILTER (WHERE number <= 10), iif(count(*) > 10, ' and others', ''))
FROM (SELECT package, row_number() OVER (ORDER BY is_direct IS 0, id) AS number FROM bumps WHERE is_unknown)
HAVING count(*) > 0
UNION ALL
SELECT 'there are no advisories to ask, so vulnerabilities may be missing' FROM unasked
UNION ALL
SELECT 'notes that are only commits prove little: few commits say that they break something'
WHERE EXISTS (SELECT 1 FROM bumps WHERE origin = 'commits')
UNION ALL
SELECT '--uses narrows the reading and proves no safety: a change can matter without naming anything in your code'
WHERE :uses NOT NULL;
-- @empty
SELECT 'no package has changed' WHERE NOT EXISTS (SELECT 1 FROM bumps);

-- @section verdicts -- Packages
-- @role filter verdict
SELECT package, "from", "to", verdict,
       CASE WHEN bump IN ('added', 'removed') THEN NULL WHEN breaking > 0 OR origin <> 'commits' AND breaking = 0 THEN breaking
            ELSE 'not stated' END AS breaking,
       removals, security, changes, advisories_open, note
FROM reviewed
ORDER BY rank, id;

-- @section packages -- Packages
SELECT package, "from", "to", is_direct, bump, changes, breaking, removals, security, origin, coverage, note,
       verdict, advisories_fixed, advisories_open, advisories_new
FROM reviewed
ORDER BY rank, id;

-- @section advisories -- Advisories
-- @show changes optional
-- @role group title
-- @role filter package
-- @role hidden package
-- @role flag status=new status=open status=fixed
SELECT package, title, status, severity, coalesce(summary, advisory) AS text, advisory, url, fixed_in
FROM flaws CROSS JOIN bumps USING (id)
WHERE notice IS NULL
ORDER BY max(status = 'new') OVER (PARTITION BY id) DESC, id, status = 'new' DESC, status = 'open' DESC, advisory;

-- @section warnings -- Warnings
-- @show changes
-- @role group bump
-- @role filter package
-- @role hidden package
-- @role flag certainty=undone
-- @empty The notes that were found warn of nothing.
SELECT package, title AS bump, version, kind, is_breaking, certainty, component, text, refs, url,
       is_security, is_removal, is_deprecation, is_warning, symbol, used_at
FROM listed
WHERE warns
ORDER BY max(is_breaking OR is_security) OVER (PARTITION BY id) DESC, id, is_breaking DESC, urgency, sort_key, line;

-- @section other -- Other changes
-- @show changes optional
-- @role group bump
-- @role filter package
-- @role hidden package
-- @role flag certainty=undone
SELECT package, title AS bump, version, kind, certainty, component, text, refs, url, symbol, used_at
FROM listed
WHERE NOT warns
ORDER BY id, urgency, sort_key, line;

-- @section notes -- Changes
-- @empty the notes that were found list no change
SELECT package, version, kind, is_breaking, certainty, component, text, refs, url, is_security, is_removal, is_deprecation, is_warning
FROM listed
ORDER BY is_breaking DESC, iif(warns, urgency) NULLS LAST, id, urgency, sort_key, line;

-- @section uses -- Changes that touch your code
-- @empty no change names anything in your code
SELECT package, version, kind, is_breaking, certainty, component, text, refs, url, symbol, used_at,
       is_security, is_removal, is_deprecation, is_warning
FROM listed
ORDER BY is_breaking DESC, iif(warns, urgency) NULLS LAST, id, urgency, sort_key, line;

-- @section gates -- What each --fail-on fails for
SELECT verdict, replace(group_concat(DISTINCT package ORDER BY package), ',', ', ') FROM findings WHERE verdict <> 'quiet' GROUP BY verdict
UNION ALL
SELECT verdict, 'there are no advisories to ask' FROM verdicts, unasked WHERE verdict IN ('vulnerable', 'security');
