-- @gap
SELECT * FROM unmarked_major;
-- Has a row if the version numbers say that the upgrade may break, and no note says how.
unmarked_major AS (
    SELECT format('%s to %s is a major upgrade, yet nothing is marked as breaking; read `deprecations` and `upgrade`', :from, :to)
    FROM scope
    WHERE version_scheme <> 'calendar' AND is_major_step(:from, :to) AND NOT EXISTS (SELECT 1 FROM new_notes WHERE is_breaking)
)
