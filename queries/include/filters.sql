-- @include subject-filters $1
AND
-- @include dates $2
