-- What is deprecated or removed between two versions.
--
-- Also lists changes of other kinds that speak of a deprecation, unless they are fixes, tests or docs.
--
-- @example --from 1.0.1 --to 1.2.0
WITH
-- @include upgrade-notes
SELECT version, kind, is_breaking, certainty, component, text, refs, url
FROM upgrade_notes
WHERE kind IN ('deprecation', 'removal') OR (text LIKE '%deprecat%' AND kind NOT IN ('fix', 'test', 'docs'))
ORDER BY is_breaking DESC, sort_key, line
