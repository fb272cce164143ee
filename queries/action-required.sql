-- The breaking changes between two versions: what to read before an upgrade.
--
-- These are the ones that the notes mark so, and the steps of migration guides. Many notes leave
-- removals unmarked, so read `deprecations` too.
--
-- @needs breaking
-- @title Breaking changes from :from to :to
-- @group upgrading
-- @show changes
-- @example --from 1.0.1 --to 1.2.0
WITH
-- @include upgrade-rows,
-- @include unmarked-major
SELECT version, kind, is_breaking, certainty, component, text, refs, url
FROM upgrade_rows
WHERE is_breaking
ORDER BY sort_key, line;

-- @empty
SELECT 'nothing here is marked as breaking, but `deprecations` lists removals: ' || count(*)
FROM upgrade_rows
WHERE is_removal
HAVING count(*) > 0;
