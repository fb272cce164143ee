-- One section of `upgrade-plan`, which the argument names.
SELECT version, kind, is_breaking, certainty, component, text, refs, url, sigs, symbol, used_at
FROM planned
WHERE section = $1
ORDER BY used_at IS NULL, urgency, sort_key, line;
