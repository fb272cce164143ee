-- Who made the most changes.
--
-- A change counts once, however many releases have it. Robots and those who only reported a fault are left out,
-- and ties share a rank.
--
-- @group people
-- @example --kind fix --sig node --sig network
WITH
-- @include chosen,
counted AS NOT MATERIALIZED (
    SELECT * FROM chosen
    -- @if topic
    -- @param topic text... -- Only changes with all of these words, in any form; end a word with * for a prefix
    WHERE :topic IS NULL OR EXISTS (SELECT 1 FROM json_each(:topic) WHERE mentions(text, value))
    -- @end
),
-- @include ranking
-- @include few-credits change
