-- @include scope,
-- @if from to
-- @include range,
-- @end
-- What people did: a row for each piece of work and each of its authors.
chosen AS NOT MATERIALIZED (
    SELECT *
    -- @include from-work
    -- @include and-chosen
)
