-- @include work,
-- @if from to
-- @include range,
-- @end
chosen AS NOT MATERIALIZED (
    SELECT * FROM work c WHERE
    -- @include is-chosen
)
