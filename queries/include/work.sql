-- @include scope,
-- What people did: a row for each contribution and each of its authors.
work AS NOT MATERIALIZED (
    SELECT * FROM contributions c
    WHERE NOT is_bot AND project_id IN (SELECT id FROM scope) AND
    -- @include in-unit
    -- @if sig
    AND
    -- @include of-sig c
    -- @end
)
