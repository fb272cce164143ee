-- Whether a version has a pull request, an issue's fix, a commit or an advisory's fix.
--
-- `first_in` is the first final release that has it in that version's series, or else in the next series that does.
-- The answer is `unknown` where nothing names the reference, where only patches of older series list it, and where the
-- notes of the version's series end before it or skip a patch since the fix. A git: source settles most of these, and
-- a stored advisory settles them all.
--
-- @param version version required -- The version that you run
-- @group fixes
-- @example --ref CVE-2025-99999 --version 1.0.1
WITH
-- @include scope,
-- @include named-fixes,
-- @once holders
asked AS MATERIALIZED (
    SELECT p.id AS project_id, v.tag, v.released_on,
        version_series(:version, version_scheme) AS series, version_key(:version, version_scheme) AS sort_key
    FROM scope p LEFT JOIN versions v ON v.project_id = p.id AND v.sort_key = version_key(:version, version_scheme)
),
published AS (SELECT k.* FROM asked JOIN project_packages k USING (project_id)),
-- @include advisories-at published :version,
-- The references that are advisories. Where several packages have one flaw, open goes before fixed.
advised AS (
    SELECT value AS ref, is_open, is_fixed, fixed_in, max(2 * is_open + is_fixed)
    FROM advisories_at JOIN advisory_aliases USING (advisory_id) JOIN json_each(:ref) ON value = alias
    WHERE notice IS NULL GROUP BY ref
),
-- The runs of versions that have it, by git (1) or by the notes (2). A note may sum up more than the reference, so where
-- git knows both, the note counts only for releases that git cannot show.
holding_runs AS (
    SELECT ref, certainty, low_key, high_key, NULL AS only_series FROM named_work CROSS JOIN spans ON id = span_id WHERE certainty < 3
    UNION SELECT ref, certainty, low_key, high_key, NULL FROM noted_spans CROSS JOIN spans ON id = span_id
    WHERE certainty = 2 OR (certainty = 1 AND ref NOT IN (SELECT ref FROM named_work))
    -- Where old series are maintained, a listed patch proves nothing of a later series. Every key is below '~~'.
    UNION SELECT ref, 2, sort_key, '~~', iif(is_on_a_branch, series) FROM listed_fixes
),
-- The releases in those runs. One that is not out yet counts only for what a note tells of.
holders AS MATERIALIZED (
    SELECT ref, version, sort_key, series, released_on, NOT (is_prerelease OR is_pending) AS is_final, sort_key = low_key AS is_first
    FROM holding_runs CROSS JOIN scope p CROSS JOIN versions ON project_id = p.id AND sort_key >= low_key AND sort_key < high_key
    WHERE series IS coalesce(only_series, series) AND (NOT (is_pending OR version = 'Unreleased') OR ref IN (SELECT ref FROM fixing_notes))
    UNION ALL SELECT ref, version, sort_key, series, released_on, is_final, true FROM listed_fixes
),
-- The first rule that applies decides.
answers AS (
    SELECT value AS ref, key AS position, CASE
        WHEN advised.ref NOT NULL THEN iif(is_fixed, 'yes', 'no')
        WHEN value IN (
            SELECT ref FROM holding_runs
            WHERE asked.sort_key >= low_key AND asked.sort_key < high_key AND asked.series IS coalesce(only_series, asked.series)) THEN 'yes'
        -- A backport of work that git does not show.
        WHEN value IN (
            SELECT ref FROM (SELECT ref, span_id FROM named_work UNION SELECT ref, span_id FROM noted_spans) CROSS JOIN spans ON id = span_id
            WHERE certainty = 3 AND asked.tag NOT NULL AND asked.sort_key >= low_key AND asked.sort_key < high_key
              AND span_id IN (SELECT id FROM spans WHERE id = span_id AND certainty = 1)) THEN 'unknown'
        -- Git knows both the work and the version.
        WHEN asked.tag NOT NULL AND value IN (SELECT ref FROM named_work UNION SELECT ref FROM holding_runs WHERE certainty = 1) THEN 'no'
        WHEN value IN (SELECT ref FROM holders WHERE series = asked.series) THEN 'no'
        -- The version is a patch that the notes do not reach, and may have a backport.
        WHEN asked.sort_key > (SELECT max(sort_key) FROM versions WHERE project_id = asked.project_id AND series = asked.series)
            THEN 'unknown'
        -- A patch without notes has come out since the fix, and may have it under another name.
        WHEN (SELECT min(released_on) FROM holders WHERE ref = value) <= (
            SELECT max(released_on) FROM versions v
            WHERE project_id = asked.project_id AND series = asked.series AND sort_key <= asked.sort_key AND is_patch
              AND NOT EXISTS (SELECT 1 FROM entries WHERE version_id = v.id AND origin <> 'commits')) THEN 'unknown'
        WHEN value IN (SELECT ref FROM holders WHERE sort_key > asked.sort_key) THEN 'no'
        -- No patch had it yet on the day of the version.
        WHEN asked.released_on < (SELECT min(coalesce(released_on, '')) FROM holders WHERE ref = value AND is_first) THEN 'no'
        ELSE 'unknown'
    END AS answer, coalesce(fixed_in, (
        SELECT version FROM holders WHERE ref = value AND is_final AND (series = asked.series OR sort_key >= asked.sort_key) ORDER BY sort_key
    )) AS first_in
    FROM json_each(:ref) CROSS JOIN asked LEFT JOIN advised ON advised.ref = value
)
SELECT ref, answer, first_in FROM answers ORDER BY position;
-- @notice
SELECT ref || ' does not affect ' || :version || ', which is older than the flaw' FROM advised WHERE NOT (is_open OR is_fixed);
-- @gap
SELECT reason FROM if_unfound WHERE ref NOT IN (SELECT ref FROM holders UNION SELECT ref FROM noted_spans UNION SELECT ref FROM advised)
UNION ALL
SELECT 'the notes cannot show whether ' || :version || ' has ' || ref || '; see `fixed-in`'
    || iif(EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope)), '', ', or add a git: source')
FROM answers WHERE answer = 'unknown' AND ref IN (SELECT ref FROM holders)
UNION ALL
SELECT ref || ' names several pull requests, as when a repository has moved; see `fixed-in`'
FROM named_work GROUP BY ref HAVING count(DISTINCT span_id) > 1;
