-- @param about topic required -- initialization, leak, race, crash, performance, a topic of relhist.toml, or any words
-- @include chosen,
counted AS NOT MATERIALIZED (
    SELECT * FROM chosen WHERE instr('; ' || fixes_about || ';', '; ' || $1 || ';')
    -- @if about
    -- What is no topic's name comes in quotes.
    OR ($1 GLOB '"*' AND (kind = 'fix' OR is_security) AND mentions(text, trim($1, '"')))
    -- @end
)
