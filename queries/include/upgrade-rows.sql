-- @param from version required -- The version that you run now
-- @param to version required -- The version that you move to, or latest
-- @include scope,
-- @include range,
-- @include new-notes,
upgrade_rows AS (
    SELECT * FROM new_notes n WHERE
    -- @include filters n n.released_on
)
