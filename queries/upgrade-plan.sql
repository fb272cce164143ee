-- An upgrade in sections: what breaks, what goes away, what is gained and what is lost.
--
-- Each change stands once, in the first section that fits it.
--
-- @title Upgrade :project from :from to :to
-- @group upgrading
-- @param uses code -- Your code; changes that name something which it uses are marked and come first
-- @include change-list
-- @role hidden is_breaking
-- @example --from 1.0.1 --to 1.2.0
WITH
-- @include upgrade-rows,
-- @include uses :uses upgrade_rows,
planned AS (
    SELECT
        r.*, used.symbol, used.used_at,
        CASE
            WHEN is_breaking THEN 'breaking'
            WHEN is_security OR kind = 'security' THEN 'security'
            WHEN is_removal OR kind = 'removal' THEN 'removed'
            WHEN is_deprecation OR kind = 'deprecation' THEN 'deprecated'
            WHEN is_warning OR kind = 'known-issue' THEN 'known-issues'
            WHEN kind = 'feature' THEN 'features'
            WHEN kind = 'fix' THEN 'fixes'
            ELSE 'other'
        END AS section
    FROM upgrade_rows r
    LEFT JOIN used_entries used USING (entry_id)
)
-- @notice
SELECT 'the marks show where your code has a name that a change mentions; an unmarked change may still affect you'
WHERE :uses NOT NULL;

-- @section summary -- Summary
-- @show figures
WITH stored AS (
    SELECT
        p.name, version_key(:from, p.version_scheme) AS from_key, version_key(:to, p.version_scheme) AS to_key,
        v.version, v.sort_key, EXISTS (SELECT 1 FROM entries WHERE version_id = v.id AND origin <> 'commits') AS has_notes
    FROM scope p
    CROSS JOIN versions v ON v.project_id = p.id
    WHERE v.version <> 'Unreleased' OR :to = 'Unreleased'
),
span AS (
    SELECT
        name,
        count(*) FILTER (WHERE sort_key > from_key AND sort_key <= to_key) AS releases,
        count(*) FILTER (WHERE sort_key > from_key AND sort_key <= to_key AND NOT has_notes) AS without_notes,
        iif(min(sort_key) > from_key, (SELECT version FROM stored ORDER BY sort_key LIMIT 1), NULL) AS late_start,
        iif(max(sort_key) < to_key, (SELECT version FROM stored ORDER BY sort_key DESC LIMIT 1), NULL) AS early_end
    FROM stored
),
-- @include lost-changes
SELECT
    (SELECT releases FROM span) AS releases,
    count(*) AS changes,
    iif(:uses IS NULL, NULL, count(used_at)) AS in_your_code,
    count(*) FILTER (WHERE section = 'breaking') AS breaking,
    count(*) FILTER (WHERE section = 'security') AS security,
    count(*) FILTER (WHERE section = 'removed') AS removed,
    count(*) FILTER (WHERE section = 'deprecated') AS deprecated,
    count(*) FILTER (WHERE section = 'known-issues') AS known_issues,
    count(*) FILTER (WHERE section = 'features') AS features,
    count(*) FILTER (WHERE section = 'fixes') AS fixes,
    count(*) FILTER (WHERE section = 'other') AS other,
    (SELECT count(*) FROM lost_changes) AS lost,
    (SELECT name FROM span) AS project,
    (SELECT CASE
                WHEN coalesce(late_start, early_end) IS NULL THEN printf('The notes span the whole range from %s to %s.', :from, :to)
                ELSE printf('The notes do not cover all of %s to %s: they %s.', :from, :to,
                            concat_ws(' and ', 'begin at ' || late_start, 'end at ' || early_end))
            END || iif(without_notes > 0, printf(' Releases without notes: %d.', without_notes), '')
     FROM span) AS coverage,
    (SELECT printf('Marked as likely: %d. Only patches of an older series list these, so %s may lack them.', count(*), :to)
     FROM planned WHERE certainty = 'likely' HAVING count(*) > 0) AS certainty
FROM planned;

-- @section breaking -- Breaking changes
-- What the notes mark as breaking, or as needing action.
-- @needs breaking
-- @include plan-section 'breaking'

-- @section security -- Security
-- @include plan-section 'security'

-- @section removed -- Removed
-- @include plan-section 'removed'

-- @section deprecated -- Deprecated
-- @include plan-section 'deprecated'

-- @section known-issues -- Known issues
-- A later release in the range may have fixed these.
-- @include plan-section 'known-issues'

-- @section features -- Features
-- @include plan-section 'features'

-- @section fixes -- Fixes
-- @include plan-section 'fixes'

-- @section other -- Other changes
-- @include plan-section 'other'

-- @section lost -- Lost in the upgrade
-- What the version that you run has, and the one that you move to lacks.
WITH
-- @include lost-changes,
lost_rows AS MATERIALIZED (
    SELECT
        l.returns_in, l.kind, l.text, l.refs, l.url, l.place, (SELECT sigs FROM notes WHERE entry_id = e.id) AS sigs,
        e.id AS entry_id, e.is_breaking, e.is_security, e.is_removal, e.is_deprecation, e.is_warning
    FROM lost_changes l
    LEFT JOIN entries e ON e.id = (SELECT entry_id FROM changes WHERE change_id = l.change_id)
)
SELECT returns_in, kind, text, refs, url, sigs, symbol, used_at
FROM lost_rows
LEFT JOIN (
    WITH
    -- @include uses :uses lost_rows
    SELECT * FROM used_entries
) USING (entry_id)
ORDER BY used_at IS NULL, place;
