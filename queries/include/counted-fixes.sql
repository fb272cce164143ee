-- @include scope,
-- @include id-span,
-- @include range,
-- @include fixes-about $1,
counted AS (
    SELECT c.change_id, c.credit_entry_id
    FROM fixes_about
    CROSS JOIN changes c USING (change_id)
    WHERE
    -- @include in-range c
    AND
    -- @include in-series c
    AND
    -- @include filters c c.first_released_on
)
