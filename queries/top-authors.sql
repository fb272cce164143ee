-- Who made the most changes.
--
-- A change counts once, however many releases have it. Robots and those who only reported a fault are left out,
-- and ties share a rank.
--
-- @group people
-- @param topic text... -- Only changes with all of these words, in any form; end a word with * for a prefix
-- @example --kind fix --sig node --sig network
-- @once counted
WITH
-- @include chosen,
counted AS (
    SELECT author_id, author, ref, is_counted FROM chosen
    WHERE (:topic IS NULL OR EXISTS (SELECT 1 FROM json_each(:topic) WHERE mentions(text, value)))
),
-- @include ranking
-- @include few-credits change
