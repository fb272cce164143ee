-- @param count unit = merged -- What to count: `merged` for all work that git or the notes know, `notes` for what notes tell of
FROM contributions c WHERE NOT is_bot AND project_id IN (SELECT id FROM scope) AND (is_noted OR :count IS NOT 'notes')
