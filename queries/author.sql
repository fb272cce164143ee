-- One person's changes, newest first.
--
-- @param name author... required -- A handle, with or without @, or any other name of theirs
-- @needs authors
-- @title Changes by :name
-- @group people
-- @include change-list
-- @example --name dev-a --kind fix
WITH
-- @include scope,
-- @include id-span
SELECT c.project, v.version, c.first_released_on AS released_on, c.kind, c.component, c.text, c.refs, c.url
FROM changes c
JOIN entries wording ON wording.id = c.entry_id
JOIN versions v ON v.id = wording.version_id
WHERE c.change_id IN (
    SELECT credit.change_id
    FROM authors a
    CROSS JOIN entry_authors ea ON ea.author_id = a.id AND ea.entry_id BETWEEN (SELECT low FROM id_span) AND (SELECT high FROM id_span)
    CROSS JOIN entries e ON e.id = ea.entry_id
    CROSS JOIN changes credit ON credit.change_id = e.change_id AND credit.credit_entry_id = e.id
    WHERE ea.role = 'author' AND a.name IN (SELECT value FROM json_each(:name)))
AND +c.project_id IN (SELECT id FROM scope) AND
-- @include filters c c.first_released_on
ORDER BY c.project, v.sort_key DESC, wording.line
