-- What is deprecated or removed between two versions.
--
-- It goes by what a note says, so it also finds those that stand under another heading, such as the fixes.
--
-- @title Deprecations and removals from :from to :to
-- @group upgrading
-- @include change-list
-- @example --from 1.0.1 --to 1.2.0
WITH
-- @include upgrade-rows,
-- Format 1 has no flags, so there the kind and one word must do.
store AS (SELECT user_version = 1 AS lacks_flags FROM pragma_user_version)
SELECT version, kind, is_breaking, certainty, component, text, refs, url
FROM upgrade_rows
WHERE is_deprecation OR is_removal
   OR ((SELECT lacks_flags FROM store) AND text LIKE '%deprecat%' AND kind NOT IN ('fix', 'test', 'docs'))
ORDER BY is_breaking DESC, sort_key, line;

-- @gap
SELECT 'this store has format 1, which misses many removals; run `relhist ingest` to find them' FROM store WHERE lacks_flags;
