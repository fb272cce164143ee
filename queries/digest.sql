-- The news by project and release, with warnings first.
--
-- It chooses entries as `whats-new` does, and is made to be posted as Markdown or followed as a feed. A backport stands
-- once with all its versions, and a project's first import is one line. By default the feed covers 30 days.
--
-- @title What's new
-- @group news
-- @show changes
-- @role group project package version released_on
-- @role hidden versions
-- @example --since 7d
WITH
-- @include scope,
-- @include chosen-runs,
news AS MATERIALIZED (
    SELECT project, version, sort_key, is_prerelease, entry_id, change_id, version_id, is_import FROM (
        -- @include news chosen_runs
    )
),
-- A change is told in the highest final release where it is news.
told AS (
    SELECT
        n.project, n.version, n.released_on, n.kind, c.is_breaking, c.is_security, c.is_removal, c.is_deprecation,
        n.is_warning, n.component, n.text, n.refs, n.url, n.sigs, c.versions,
        nullif(trim(replace('; ' || c.versions || '; ', '; ' || n.version || '; ', '; '), '; '), '') AS also_in,
        c.is_breaking OR c.is_security OR c.is_removal OR c.is_deprecation OR n.is_warning OR n.kind = 'known-issue' AS warns,
        n.sort_key, n.line
    FROM (
        SELECT entry_id, rank() OVER (PARTITION BY change_id ORDER BY is_prerelease, sort_key DESC) AS preference
        FROM news
        WHERE NOT is_import
    ) preferred
    CROSS JOIN notes n USING (entry_id)
    CROSS JOIN changes c ON c.change_id = n.change_id
    WHERE preference = 1
),
advised AS (
    SELECT * FROM (
        SELECT DISTINCT package, version, severity, coalesce(summary, advisory) AS text, advisory, url, fixed_in, first_run_id, notice,
            -- To the filters, a flaw is a security change with no SIG and no component.
            'security' AS kind, true AS is_security, false AS is_removal, false AS is_deprecation, NULL AS change_id, NULL AS component
        FROM locked_advisories JOIN advisories ON id = advisory_id
        WHERE (:project IS NULL OR (ecosystem, package) IN (
            SELECT ecosystem, package FROM project_packages WHERE project_id IN (SELECT id FROM scope)))) a
    WHERE notice IS NULL AND
    -- @include subject-filters a
)
-- @notice
SELECT 'nothing is new' WHERE NOT EXISTS (SELECT 1 FROM news) AND NOT EXISTS (SELECT 1 FROM advised WHERE first_run_id IN chosen_runs);

-- @section advisories -- Advisories that newly affect a locked package
-- @show list optional
SELECT package, version, severity, text, advisory, url, fixed_in FROM advised
WHERE first_run_id IN chosen_runs
ORDER BY package, version, advisory;

-- @section warnings -- Warnings
-- @show list optional
SELECT project, version, released_on, kind, is_breaking, is_security, is_removal, is_deprecation, is_warning,
       component, text, refs, url, sigs, versions, also_in
FROM told
WHERE warns
ORDER BY project, sort_key DESC, is_breaking DESC, is_security DESC, line;

-- @section imported -- First imports
-- @show list optional
-- @role prefix name
-- @role hidden releases changes
SELECT name, printf('%,d %s in %,d %s, up to %s', changes, iif(changes = 1, 'change', 'changes'),
                    releases, iif(releases = 1, 'release', 'releases'), version) AS text, releases, changes
FROM (
    SELECT project AS name, count(DISTINCT version_id) AS releases, count(DISTINCT change_id) AS changes,
        version, max((NOT is_prerelease) || sort_key)
    FROM news WHERE is_import GROUP BY project
)
ORDER BY name;

-- @section changes -- Changes
-- @show list optional
SELECT project, version, released_on, kind, component, text, refs, url, sigs, versions, also_in
FROM told
WHERE NOT warns
ORDER BY project, sort_key DESC, line;

-- @section feed -- Releases
-- Each release that has news, with all its notes. Of a first import, all but the 20 highest releases have only a count.
-- @show feed
-- @role updated stored_at
-- @role published published_on
WITH
-- A feed's reader may look less often than `ingest` runs.
feed_runs AS MATERIALIZED (
    SELECT id FROM runs WHERE id IN chosen_runs OR (coalesce(:since, :until, :after_run) IS NULL AND started_at >= date('now', '-30 days'))
),
releases AS MATERIALIZED (
    SELECT version_id, project, version, sort_key, count(*) AS entries, max(started_at) AS stored_at,
        min(is_import) AND row_number() OVER (PARTITION BY project ORDER BY sort_key DESC) > 20 AS is_abridged
    FROM (
        -- @include news feed_runs
    ) CROSS JOIN runs ON runs.id = first_run_id
    GROUP BY version_id
),
listed AS (
    SELECT n.version_id, kind, is_breaking, is_security, is_removal, is_deprecation, is_warning, component, text, refs, url, line
    FROM releases
    CROSS JOIN notes n USING (version_id)
    WHERE NOT is_abridged AND NOT is_repeat AND
    -- @include subject-filters n
),
items AS (
    SELECT
        project, version, (SELECT released_on FROM versions WHERE id = version_id) AS published_on, stored_at,
        kind, is_breaking, is_security, is_removal, is_deprecation, is_warning, component,
        coalesce(text, printf('%,d %s', entries, iif(entries = 1, 'entry', 'entries'))) AS text, refs, url, sort_key, line
    FROM releases LEFT JOIN listed USING (version_id)
    UNION ALL
    SELECT package, version || ' is affected by ' || advisory, NULL, (SELECT started_at FROM runs WHERE id = first_run_id),
        'security', 0, 1, 0, 0, 0, NULL, text, advisory, url, advisory, 0
    FROM advised WHERE first_run_id IN feed_runs
)
SELECT project, version, published_on, stored_at, kind, is_breaking, is_security, is_removal, is_deprecation, is_warning,
    component, text, refs, url
FROM items
ORDER BY stored_at DESC, published_on DESC, project, sort_key DESC, version,
    is_breaking DESC, (is_security OR is_removal OR is_deprecation OR is_warning) DESC, line;
