-- Which release of each series first has a pull request, an issue, a ticket, a commit or a CVE.
--
-- `matched_by` is `ref` where the series names it, `text` for a cherry-pick under another number, `advisory` where
-- only a list of fixed versions says so, and `git` where only the commits do. A mere mention counts only if no entry
-- is named by it, and a warning or a known issue never does. `text` is the first line of the note.
--
-- @group fixes
-- @example --ref CVE-2025-99999
WITH
-- @include scope,
-- @include named-fixes,
-- @once fixing_releases
-- Git does not know a CVE or an issue, but it knows the work that their notes tell of.
told_work AS (
    SELECT n.ref, contribution_id AS merged_id, span_id, text
    FROM contributions c CROSS JOIN fixing_notes n USING (change_id)
    WHERE span_id NOT NULL AND n.ref NOT IN (SELECT ref FROM named_work)
      AND c.project_id IN (SELECT project_id FROM fixing_notes WHERE ref NOT IN (SELECT ref FROM named_work))
),
-- What says that a release brought the fix, from the strongest `witness` down: a note that names the reference (1),
-- another note of that change (2), a list of fixed versions (3, below) or git (4).
arrivals AS (
    SELECT ref, span_id, e.version_id, e.text, iif((ref, e.id) IN (SELECT ref, entry_id FROM fixing_notes), 1, 2) AS witness
    FROM noted_spans CROSS JOIN entries e USING (change_id) WHERE NOT e.is_warning
    UNION ALL SELECT ref, span_id, version_id, text, 4 FROM named_work CROSS JOIN git_merged_versions USING (merged_id)
    UNION ALL SELECT ref, span_id, version_id, text, 4 FROM named_work CROSS JOIN commit_versions USING (commit_id) WHERE merged_id IS NULL
    UNION ALL SELECT ref, span_id, version_id, text, 4 FROM told_work CROSS JOIN git_merged_versions USING (merged_id)
    -- Where no release counts as having brought the work, the lowest of each run that holds it does.
    UNION ALL SELECT ref, span_id, v.id, text, 4
    FROM named_work w CROSS JOIN spans s ON s.id = span_id CROSS JOIN versions v ON v.project_id = s.project_id AND v.sort_key = low_key
    WHERE v.tag NOT NULL AND merged_id NOT NULL AND NOT EXISTS (SELECT 1 FROM git_merged_versions WHERE merged_id = w.merged_id)
),
-- Those releases, and the first final release after a pre-release, whose notes may be silent.
fixing_releases AS MATERIALIZED (
    SELECT ref, v.project_id, v.series, v.version, v.sort_key, NOT (v.is_prerelease OR v.is_pending) AS is_final,
        v.released_on, a.text, witness, v.id <> first.id AS is_silent
    FROM arrivals a
    CROSS JOIN versions first ON first.id = a.version_id
    CROSS JOIN versions v ON v.id IN (first.id, (
        SELECT id FROM versions
        WHERE project_id = first.project_id AND series = first.series AND sort_key >= first.sort_key AND NOT is_prerelease
        ORDER BY sort_key))
    -- A note may stand under a release that was tagged before the change was merged.
    WHERE EXISTS (SELECT 1 FROM spans WHERE spans.id = a.span_id AND certainty < 3 AND v.sort_key >= low_key AND v.sort_key < high_key)
    UNION ALL
    SELECT ref, project_id, series, version, sort_key, is_final, released_on, text, 3, false
    FROM listed_fixes CROSS JOIN entries e ON e.id = entry_id
)
-- @notice
SELECT reason FROM if_unfound WHERE ref NOT IN (SELECT ref FROM fixing_releases);
SELECT DISTINCT
    p.name AS project, ref, series,
    first_value(version) OVER earliest AS first_version,
    first_value(iif(is_final, version)) OVER stable AS first_stable,
    first_value(released_on) OVER stable AS released_on,
    CASE min(witness) OVER in_series WHEN 1 THEN 'ref' WHEN 2 THEN 'text' WHEN 3 THEN 'advisory' ELSE 'git' END AS matched_by,
    first_value(substr(text, 1, instr(text || char(10), char(10)) - 1)) OVER stable AS text
FROM fixing_releases
JOIN projects p ON p.id = project_id
WINDOW in_series AS (PARTITION BY project_id, ref, series),
       earliest AS (in_series ORDER BY sort_key, witness),
       stable AS (in_series ORDER BY is_final DESC, sort_key, is_silent, witness)
ORDER BY project, ref, first_value(sort_key) OVER earliest
