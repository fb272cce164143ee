-- Adds the changes of bump ?1 from the JSON ?2 that findings.sql made. ?3 is true for a downgrade.
INSERT INTO bump_changes
SELECT
    ?1, key, (?1 << 32) + (value ->> 'entry_id'), value ->> 'change_id', value ->> 'urgency', value ->> 'version',
    value ->> 'kind', iif(?3, 'undone', value ->> 'certainty'), value ->> 'component', value ->> 'text', value ->> 'refs',
    value ->> 'url', value ->> 'is_breaking', value ->> 'is_security', value ->> 'is_removal', value ->> 'is_deprecation',
    value ->> 'is_warning'
FROM json_each(?2)
