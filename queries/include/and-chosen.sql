AND
-- @include subject-filters c
-- @param since date -- Only what was merged, or without git released, on or after this day, or in the last 30d, say
-- @param until date -- Only what was merged, or without git released, on or before this day
AND
-- @include dates c.counted_on
AND
-- @include in-series c
-- @if from to
AND (coalesce(:from, :to) IS NULL OR iif(c.span_id IS NULL,
    +c.change_id IN (SELECT change_id FROM new_changes), +c.span_id IN (SELECT span_id FROM new_spans)))
-- @end
