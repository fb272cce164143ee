-- An upgrade in sections: what breaks, what goes away, what is gained and what is lost.
--
-- Each change stands once, in the first section that fits it.
--
-- @title Upgrade :project from :from to :to
-- @group upgrading
-- @param uses code -- Your code; changes that name something which it uses are marked and come first
-- @show changes
-- @role hidden is_breaking is_security is_removal is_deprecation
-- @example --from 1.0.1 --to 1.2.0
-- @once planned
WITH
-- @include upgrade-rows,
-- @include unmarked-major,
-- @include lost-changes,
-- @if uses
compared AS (
    SELECT entry_id, kind, text, is_breaking, is_security, is_removal, is_deprecation, is_warning FROM upgrade_rows
    UNION ALL
    SELECT id, kind, text, is_breaking, is_security, is_removal, is_deprecation, is_warning FROM entries
    WHERE id IN (SELECT entry_id FROM lost_changes)
),
-- @include uses :uses compared,
-- @notice
SELECT 'the marks show where your code has a name that a change mentions; an unmarked change may still affect you'
WHERE :uses NOT NULL;
-- @end
marks (entry_id, symbol, used_at) AS (
    VALUES (NULL, NULL, NULL)
    -- @if uses
    UNION ALL SELECT entry_id, symbol, used_at FROM matched_entries WHERE NOT in_passing
    -- @end
),
planned AS (
    SELECT r.*, symbol, used_at, CASE
        WHEN max(is_breaking) OVER change THEN 'breaking'
        WHEN max(is_security OR kind = 'security') OVER change THEN 'security'
        WHEN max(is_removal OR kind = 'removal') OVER change THEN 'removed'
        WHEN max(is_deprecation OR kind = 'deprecation') OVER change THEN 'deprecated'
        WHEN max(is_warning OR kind = 'known-issue') OVER change THEN 'known-issues'
        WHEN max(kind = 'feature') OVER change THEN 'features'
        WHEN max(kind = 'fix') OVER change THEN 'fixes'
        ELSE 'other'
    END AS section
    FROM upgrade_rows r
    LEFT JOIN marks USING (entry_id)
    WINDOW change AS (PARTITION BY change_id)
),
shown AS NOT MATERIALIZED (
    SELECT version, kind, is_breaking, certainty, component, text, refs, url, sigs, symbol, used_at,
        is_security, is_removal, is_deprecation, change_id
    FROM planned ORDER BY used_at IS NULL, urgency, sort_key, line
),
-- @include flaws :from,:to,
advised AS (
    SELECT a.*, CASE WHEN NOT a.is_open THEN 'fixed' WHEN was.is_open THEN 'open' ELSE 'new' END AS status
    FROM flaws a JOIN flaws was USING (project_id, advisory)
    WHERE was.version = :from AND a.version = :to AND (a.is_open OR was.is_open) AND
    -- @include subject-filters a
),
releases AS MATERIALIZED (
    SELECT EXISTS (SELECT 1 FROM entries WHERE version_id = h.id AND origin <> 'commits') AS has_notes
    FROM history h WHERE is_between
),
-- Each has a row if an empty section proves nothing. `unmarked` is for the breaking changes.
unwritten AS (SELECT 'Not stated: these releases have no written notes.' WHERE NOT EXISTS (SELECT 1 FROM releases WHERE has_notes)),
unmarked AS (
    SELECT * FROM unwritten
    UNION ALL SELECT 'Not stated: a major upgrade with nothing marked is no all-clear.' FROM unmarked_major
    UNION ALL SELECT 'Not stated: these notes never mark a change as breaking, which is no all-clear.'
    WHERE NOT EXISTS (SELECT 1 FROM history h CROSS JOIN entries e ON e.version_id = h.id WHERE is_breaking)
    LIMIT 1
)

-- @section summary -- Summary
-- @show figures
WITH
counts AS MATERIALIZED (SELECT section, count(DISTINCT change_id) AS changes FROM planned GROUP BY section),
silence AS (SELECT coalesce((SELECT 'not stated' FROM unwritten), 0) AS none),
reach AS (
    SELECT nullif(concat_ws(' and ',
        (SELECT iif(min(sort_key) > from_key, 'begin at ' || version) FROM history),
        (SELECT iif(max(sort_key) < to_key, 'end at ' || version) FROM history WHERE version <> 'Unreleased' OR :to = version)
    ), '') AS limits
    FROM range_ends
)
SELECT
    (SELECT count(*) FROM releases) AS releases,
    (SELECT coalesce(sum(changes), 0) FROM counts) AS changes,
    (SELECT count(DISTINCT change_id) FROM planned WHERE used_at NOT NULL HAVING :uses NOT NULL) AS in_your_code,
    coalesce((SELECT changes FROM counts WHERE section = 'breaking'), (SELECT 'not stated' FROM unmarked), 0) AS breaking,
    coalesce((SELECT changes FROM counts WHERE section = 'security'), none) AS security,
    coalesce((SELECT changes FROM counts WHERE section = 'removed'), none) AS removed,
    coalesce((SELECT changes FROM counts WHERE section = 'deprecated'), none) AS deprecated,
    coalesce((SELECT changes FROM counts WHERE section = 'known-issues'), none) AS known_issues,
    coalesce((SELECT changes FROM counts WHERE section = 'features'), none) AS features,
    coalesce((SELECT changes FROM counts WHERE section = 'fixes'), none) AS fixes,
    coalesce((SELECT changes FROM counts WHERE section = 'other'), 0) AS other,
    (SELECT count(*) FROM lost_changes) AS lost,
    (SELECT name FROM scope) AS project,
    iif(limits IS NULL, printf('The notes span the whole range from %s to %s.', :from, :to),
        printf('The notes do not cover all of %s to %s: they %s.', :from, :to, limits))
    || (SELECT iif(count(*), printf(' Releases without notes: %d.', count(*)), '') FROM releases WHERE NOT has_notes) AS coverage,
    (SELECT printf('Marked as likely: %d. Only patches of an older series list these, so %s may lack them.', count(DISTINCT change_id), :to)
     FROM planned WHERE certainty = 'likely' HAVING count(*) > 0) AS certainty,
    (SELECT sum(NOT is_open) FROM advised) AS advisories_fixed,
    (SELECT sum(is_open) FROM advised) AS advisories_open
FROM silence, reach;

-- @section breaking -- Breaking changes
-- What the notes mark as breaking, or as needing action.
SELECT * FROM shown WHERE change_id IN (SELECT change_id FROM planned WHERE section = 'breaking');
-- @empty
SELECT * FROM unmarked;

-- @section advisories -- Advisories
-- What advisory databases say of the two versions. One that is new affects only the later version.
-- @show list optional
-- @role flag status=new status=open status=fixed
SELECT status, severity, text, advisory, url, fixed_in
FROM advised
ORDER BY status = 'new' DESC, status = 'open' DESC, advisory;

-- @section security -- Security
SELECT * FROM shown WHERE change_id IN (SELECT change_id FROM planned WHERE section = 'security');
-- @empty
SELECT * FROM unwritten;

-- @section removed -- Removed
SELECT * FROM shown WHERE change_id IN (SELECT change_id FROM planned WHERE section = 'removed');
-- @empty
SELECT * FROM unwritten;

-- @section deprecated -- Deprecated
SELECT * FROM shown WHERE change_id IN (SELECT change_id FROM planned WHERE section = 'deprecated');
-- @empty
SELECT * FROM unwritten;

-- @section known-issues -- Known issues
-- A later release in the range may have fixed these.
SELECT * FROM shown WHERE change_id IN (SELECT change_id FROM planned WHERE section = 'known-issues');
-- @empty
SELECT * FROM unwritten;

-- @section features -- Features
SELECT * FROM shown WHERE change_id IN (SELECT change_id FROM planned WHERE section = 'features');
-- @empty
SELECT * FROM unwritten;

-- @section fixes -- Fixes
SELECT * FROM shown WHERE change_id IN (SELECT change_id FROM planned WHERE section = 'fixes');
-- @empty
SELECT * FROM unwritten;

-- @section other -- Other changes
SELECT * FROM shown WHERE change_id IN (SELECT change_id FROM planned WHERE section = 'other');
-- @empty
SELECT * FROM unwritten;

-- @section lost -- Lost in the upgrade
-- What the version that you run has, and the one that you move to lacks.
SELECT returns_in, kind, text, refs, url, sigs, symbol, used_at, change_id
FROM lost_changes
LEFT JOIN marks USING (entry_id)
ORDER BY used_at IS NULL, return_key NULLS LAST, text;
