-- What the store of one package says of a bump: its releases, the rows of `upgrade`, and its symbols, each as JSON.
WITH
-- @include upgrade-rows,
releases AS (
    SELECT
        v.*,
        CASE
            WHEN v.sort_key <= version_key(:from, p.version_scheme) THEN 'before'
            WHEN v.sort_key < version_key(:to, p.version_scheme) THEN 'between'
            WHEN v.sort_key = version_key(:to, p.version_scheme) THEN 'end'
            ELSE 'after'
        END AS place,
        coalesce(
            (SELECT origin FROM entries WHERE version_id = v.id),
            -- A release without entries is known all the same if it has prose, or if git shows that nothing changed.
            CASE WHEN v.summary <> '' THEN iif(s.role = 'release', 'release', 'changelog') WHEN v.tag NOT NULL THEN 'commits' END
        ) AS origin
    FROM versions v
    JOIN projects p ON p.id = v.project_id
    JOIN sources s ON s.id = v.source_id
    WHERE v.version <> 'Unreleased'
)
SELECT
    (SELECT json_group_array(json_object(
        'version', version, 'place', place, 'is_prerelease', json(iif(is_prerelease, 'true', 'false')), 'tag', tag, 'origin', origin
    ) ORDER BY sort_key) FROM releases),
    (SELECT json_group_array(json_object(
        'entry_id', entry_id, 'change_id', change_id, 'urgency', urgency, 'version', version, 'kind', kind, 'certainty', certainty,
        'component', component, 'text', text, 'refs', refs, 'url', url, 'is_breaking', is_breaking, 'is_security', is_security,
        'is_removal', is_removal, 'is_deprecation', is_deprecation, 'is_warning', is_warning
    ) ORDER BY is_breaking DESC, urgency, sort_key, line) FROM upgrade_rows),
    (SELECT json_group_array(json_array(entry_id, symbol)) FROM symbols)
