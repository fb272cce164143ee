SELECT version, kind, is_breaking, certainty, component, text, refs, url, sigs, symbol, used_at,
    is_security, is_removal, is_deprecation, change_id
FROM planned WHERE section = $1 ORDER BY used_at IS NULL, urgency, sort_key, line;
-- @empty
SELECT 'Not stated: ' || $2 || '.' FROM doubts;
