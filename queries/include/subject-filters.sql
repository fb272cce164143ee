true
-- @include and-filters $1
