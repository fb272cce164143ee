-- @param project project... -- Only this project; needed where a version is named and the store has several
scope AS (SELECT * FROM projects WHERE :project IS NULL OR name IN (SELECT value FROM json_each(:project)))
