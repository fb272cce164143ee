-- @param series series... -- Only changes that were made in this series, such as 1.27; a backport does not count
(:series IS NULL OR (SELECT series FROM versions WHERE id = $1.home_version_id) IN (SELECT value FROM json_each(:series)))
