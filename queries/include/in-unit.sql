-- @param count unit = merged -- What to count: `merged` for all work that git or the notes know, `notes` for what notes tell of
(is_noted OR :count IS NOT 'notes')
