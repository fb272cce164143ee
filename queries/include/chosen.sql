-- @include scope,
-- @if from to
-- @include range,
-- @end
-- @param count unit = merged -- What to count: `merged` for all work that git or the notes know, `notes` for what notes tell of
-- What people did: a row for each piece of work and each of its authors.
chosen AS NOT MATERIALIZED (
    SELECT * FROM contributions c
    WHERE NOT is_bot AND project_id IN (SELECT id FROM scope) AND (is_noted OR :count IS NOT 'notes')
    -- @include and-chosen
)
