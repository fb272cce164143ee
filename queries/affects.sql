-- The changes between two versions that name something in your code, warnings first.
--
-- It reads the code and configuration at `uses` once, and keeps the changes whose flags, functions, types or settings
-- stand there as whole tokens. `used_at` is the first such place. Ignored, vendored and binary files, documentation and
-- lock files are left out, and nothing that is read is stored.
--
-- This narrows the reading and proves no safety: a change can matter without naming anything that you use.
--
-- @group upgrading
-- @title What touches your code from :from to :to
-- @param uses code required -- The folder or file with your code
-- @param all flag -- Also list changes that name what you use only in passing, and those to docs, tests and dependencies
-- @example --from 1.0.1 --to 1.2.0 --uses .
-- @include change-list
-- @notice
SELECT 'this narrows the reading and proves no safety: `action-required` and `upgrade` list changes that name nothing in your code';
WITH
-- @include upgrade-rows,
-- Without the columns that are costly to work out, since most rows are dropped.
candidates AS MATERIALIZED (
    SELECT entry_id, kind, text, is_breaking, is_security, is_removal, is_deprecation, is_warning, certainty, urgency
    FROM upgrade_rows
),
-- @include uses :uses candidates
SELECT n.version, n.kind, c.is_breaking, c.certainty, n.component, n.text, n.refs, n.url, m.symbol, m.used_at
FROM candidates c
CROSS JOIN matched_entries m USING (entry_id)
CROSS JOIN notes n USING (entry_id)
WHERE :all OR NOT m.in_passing
ORDER BY c.is_breaking DESC, c.urgency, n.sort_key, n.line
