-- How many changes, fixes and authors each SIG has.
--
-- A change with several SIGs counts for each.
--
-- @param limit count = 0 -- How many SIGs to show; 0 for all
-- @group people
-- @example --from 1.0.1 --to 1.2.0
WITH
-- @include chosen,
-- @include sig-ranking
