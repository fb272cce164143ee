-- What an upgrade loses: changes that `from` has and `to` lacks.
--
-- A late patch of an old series often has fixes that a newer series lacks. The notes show this only where a later
-- release lists the change. A git: source shows the rest too, and `returns_in` is empty where no later release brings
-- the change back.
--
-- @param from version required -- The version that you run now
-- @param to version required -- The version that you move to, or latest
-- @title What an upgrade from :from to :to loses
-- @group upgrading
-- @show changes
-- @example --from 1.0.2 --to 1.1.0
WITH
-- @include scope,
-- @include range,
-- @include lost-changes
SELECT returns_in, kind, text, refs, url
FROM lost_changes
ORDER BY return_key NULLS LAST, text
