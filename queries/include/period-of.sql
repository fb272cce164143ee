CASE $1
    WHEN 'month' THEN substr($2, 1, 7)
    WHEN 'quarter' THEN substr($2, 1, 4) || '-Q' || ((substr($2, 6, 2) + 2) / 3)
    WHEN 'year' THEN substr($2, 1, 4)
END
