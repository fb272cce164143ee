-- How many changes and authors each organisation has.
--
-- `[[organisation]]` in relhist.toml names them. Work belongs to the organisation of its mail address, or else to
-- that of its author. What belongs to none comes last, with no name.
--
-- @group people
-- @show ranking
-- @example --since 2025-01-01
WITH
-- @include chosen
SELECT organisation, count(DISTINCT contribution_id) AS changes, count(DISTINCT author_id) AS authors
FROM chosen
GROUP BY organisation
ORDER BY organisation IS NULL, changes DESC, organisation
-- @notice
SELECT 'none of this work belongs to an organisation; name them with [[organisation]] in relhist.toml, and ingest again'
WHERE NOT EXISTS (SELECT 1 FROM chosen WHERE organisation NOT NULL);
