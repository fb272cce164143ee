-- The entries that name a symbol which the user's code uses, each with the symbol that says most and its place.
-- The argument is the value of a `code` parameter: a JSON object that gives the place of each symbol.
used_entries AS MATERIALIZED (
    SELECT entry_id, symbol, used_at
    FROM (
        SELECT s.entry_id, s.symbol, used.used_at, max(length(s.symbol))
        FROM symbols s
        JOIN (SELECT key AS symbol, value AS used_at FROM json_each($1) LIMIT -1) used USING (symbol)
        GROUP BY s.entry_id
    )
)
