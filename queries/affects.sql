-- The changes between two versions that name something in your code, warnings first.
--
-- It keeps the changes whose flags, functions, types or settings stand in your code as whole tokens, first at `used_at`.
-- Ignored, vendored and binary files, documentation and lock files are left out, and nothing that is read is stored.
--
-- This narrows the reading and proves no safety: a change can matter without naming anything that you use.
--
-- @group upgrading
-- @title What touches your code from :from to :to
-- @param uses code required -- The folder or file with your code
-- @param all flag -- Also list changes that name what you use only in passing, and those to docs, tests and dependencies
-- @example --from 1.0.1 --to 1.2.0 --uses .
-- @show changes
-- @notice
SELECT 'this narrows the reading and proves no safety: `action-required` and `upgrade` list changes that name nothing in your code';
WITH
-- @include upgrade-rows,
-- @include uses :uses upgrade_rows
-- @notice
SELECT 'your code also has what was deprecated by ' || :from || ', and may have gone without a note: '
    || replace(group_concat(DISTINCT u.symbol || ' at ' || u.used_at), ',', ', ')
FROM scope p
CROSS JOIN notes n ON n.project_id = p.id AND n.is_deprecation AND n.sort_key <= version_key(:from, p.version_scheme)
CROSS JOIN symbols s USING (entry_id)
CROSS JOIN code_symbols u USING (symbol)
WHERE u.breadth = 'narrow' AND NOT u.is_mention AND event_in(n.text, u.symbol) = 'deprecated'
HAVING count(*) > 0;
SELECT r.version, r.kind, r.is_breaking, r.certainty, r.component, r.text, r.refs, r.url, m.symbol, m.used_at
FROM upgrade_rows r
JOIN matched_entries m USING (entry_id)
WHERE :all OR NOT m.in_passing
ORDER BY r.is_breaking DESC, r.urgency, r.sort_key, r.line
