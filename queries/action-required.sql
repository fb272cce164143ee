-- The breaking changes between two versions: what to read before an upgrade.
--
-- These are the ones that the changelog marks so. Many leave removals unmarked, so read `deprecations` too.
--
-- @needs breaking
-- @example --from 1.0.1 --to 1.2.0
WITH
-- @include upgrade-notes
SELECT version, kind, is_breaking, certainty, component, text, refs, url
FROM upgrade_notes
WHERE is_breaking
ORDER BY sort_key, line
