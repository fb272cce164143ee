-- Whether the ecosystem of the package $1 calls the versions $2 and $3 incompatible. Where caret ranges are the rule,
-- 0.8 to 0.9 is. Elsewhere each release of a young package raises that number, and 23.1 to 24.0 may count years.
is_major_step($2, $3) AND ($1.ecosystem IN ('cargo', 'npm', 'php') OR NOT (($2 GLOB '0.*' AND $3 GLOB '0.*') OR 2 = (
    SELECT count(*) FROM versions v
    WHERE v.project_id = $1.project_id AND CAST(v.version AS INTEGER) + 2000 = CAST(v.released_on AS INTEGER)
      AND version_key(v.version) IN (version_key($2), version_key($3)))))
