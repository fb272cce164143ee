-- @param since date -- Only what was merged, or without git released, on or after this day, or in the last 30d, say
-- @param until date -- Only what was merged, or without git released, on or before this day
true
-- @if kind sig component mentions
AND
-- @include subject-filters c
-- @end
-- @if since until
AND
-- @include dates c.counted_on
-- @end
-- @if series
AND
-- @include in-series c
-- @end
-- @if from to
AND iif(c.span_id IS NULL,
    -- @include in-range c
    , (:from IS NULL AND :to IS NULL) OR +c.span_id IN (SELECT span_id FROM new_spans))
-- @end
