-- Who fixed the most initialization bugs.
--
-- Counts the changes of kind `fix` that say initialize, initialise or initialization in any inflection, also
-- with re- or un-, as a word of prose. "initial", "init container" and names such as `initialize_cache` do not count.
--
-- @group people
-- @example --limit 10
WITH
-- @include scope,
-- @include id-span,
-- @include range,
-- @include fixes-about 'initialization',
counted AS (
    SELECT c.credit_entry_id
    FROM fixes_about
    CROSS JOIN changes c USING (change_id)
    WHERE
    -- @include in-range c
    AND
    -- @include filters c c.first_released_on
),
-- @include ranking
