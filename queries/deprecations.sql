-- What is deprecated or removed between two versions.
--
-- It goes by what a note says, under whichever heading.
--
-- @title Deprecations and removals from :from to :to
-- @group upgrading
-- @show changes
-- @example --from 1.0.1 --to 1.2.0
WITH
-- @include upgrade-rows
SELECT version, kind, is_breaking, certainty, component, text, refs, url
FROM upgrade_rows
WHERE is_deprecation OR is_removal
ORDER BY is_breaking DESC, sort_key, line
