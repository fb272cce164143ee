-- @include dates $2
AND
-- @include subject-filters $1
