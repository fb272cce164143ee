-- The end of a notice about missing dates. It is empty where git has already given what it knows.
iif(EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope)), '', '; a git: or github: source can add dates')
