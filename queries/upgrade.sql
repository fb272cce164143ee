-- What is new between two versions, breaking changes first.
--
-- Each change shows once, unless its release gives it several different notes, and none that `from` already has.
-- `certainty` is `likely` where only patches of an older series list a change, so `to` may lack it.
--
-- @title Upgrade from :from to :to
-- @group upgrading
-- @show changes
-- @example --from 1.0.1 --to 1.2.0 --sig node
WITH
-- @include upgrade-rows
SELECT version, kind, is_breaking, certainty, component, text, refs, url
FROM upgrade_rows
ORDER BY is_breaking DESC, urgency, sort_key, line
