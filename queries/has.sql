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
-- @include fixing-releases,
-- @include flaws :version,
advised AS (
    SELECT value AS ref, flaws.*, max(is_open)
    FROM json_each(:ref) JOIN advisory_aliases ON alias = value JOIN flaws USING (advisory_id)
    GROUP BY ref
),
asked AS MATERIALIZED (
    SELECT
        p.id AS project_id, p.is_branching, v.tag, v.released_on,
        version_series(:version, p.version_scheme) AS series, version_key(:version, p.version_scheme) AS sort_key
    FROM scope p
    LEFT JOIN versions v ON v.project_id = p.id AND v.sort_key = version_key(:version, p.version_scheme)
),
-- A note may sum up more than the reference, so where git knows both, the note counts only for releases that git cannot show.
ref_spans AS MATERIALIZED (
    SELECT ref, span_id, true AS is_in_git, 1 AS best_certainty FROM named_work
    UNION
    SELECT ref, span_id, is_in_git, iif(is_in_git AND ref IN (SELECT ref FROM named_work), 2, 1) FROM noted_spans
),
-- The releases from the asked series on. Neither the asked version nor one that an advisory names need be stored.
candidates AS (
    SELECT c.* FROM asked CROSS JOIN (
        SELECT version, sort_key, series, NOT (is_prerelease OR is_pending) AS is_final FROM versions
        WHERE project_id IN (SELECT id FROM scope)
        UNION SELECT version, sort_key, series, is_final FROM fixing_releases
        UNION SELECT :version, sort_key, series, false FROM asked) c
    WHERE c.series = asked.series OR c.sort_key >= asked.sort_key
),
holders AS MATERIALIZED (
    SELECT ref, c.* FROM ref_spans CROSS JOIN spans ON id = span_id CROSS JOIN candidates c
    WHERE certainty BETWEEN best_certainty AND 2 AND c.sort_key >= low_key AND c.sort_key < high_key
    UNION
    -- Where old series are maintained, the patch that an advisory names proves nothing of a later series.
    SELECT ref, c.* FROM fixing_releases f CROSS JOIN asked CROSS JOIN candidates c
    WHERE witness = 3 AND c.sort_key >= f.sort_key AND (c.series = f.series OR NOT (is_branching AND is_patch))
),
last_unnoted AS (
    SELECT max(v.released_on) AS unnoted_on FROM asked JOIN versions v USING (project_id, series)
    WHERE v.sort_key <= asked.sort_key AND v.is_patch
      AND NOT EXISTS (SELECT 1 FROM entries WHERE version_id = v.id AND origin <> 'commits')
),
answers AS (
    SELECT value AS ref, key AS position, advised.fixed_in, CASE
        WHEN advised.ref NOT NULL THEN iif(is_fixed, 'yes', 'no')
        WHEN value IN (SELECT ref FROM holders WHERE sort_key = asked.sort_key) THEN 'yes'
        WHEN value IN (SELECT ref FROM ref_spans WHERE is_in_git) AND asked.tag NOT NULL THEN 'no'
        WHEN value IN (SELECT ref FROM fixing_releases WHERE series = asked.series) THEN 'no'
        -- The version is a patch that the notes do not reach, and may have a backport.
        WHEN asked.sort_key > (SELECT max(sort_key) FROM versions WHERE project_id = asked.project_id AND series = asked.series)
            THEN 'unknown'
        -- A patch without notes has come out since the fix, and may have it under another name.
        WHEN unnoted_on >= (SELECT min(released_on) FROM fixing_releases WHERE ref = value) THEN 'unknown'
        WHEN value IN (SELECT ref FROM fixing_releases WHERE sort_key > asked.sort_key) THEN 'no'
        -- No patch had it yet on the day of the version.
        WHEN asked.released_on < (SELECT min(coalesce(released_on, '')) FROM fixing_releases WHERE ref = value) THEN 'no'
        ELSE 'unknown'
    END AS answer
    FROM json_each(:ref) CROSS JOIN asked CROSS JOIN last_unnoted LEFT JOIN advised ON advised.ref = value
)
-- @notice
SELECT ref || ' does not affect ' || :version || ', which is older than the flaw' FROM advised WHERE NOT (is_open OR is_fixed);
-- @gap
SELECT reason FROM unfound_refs WHERE ref NOT IN (SELECT ref FROM advised)
UNION ALL
SELECT 'the notes cannot show whether ' || :version || ' has ' || ref || '; see `fixed-in`'
    || iif(EXISTS (SELECT 1 FROM commits WHERE project_id IN (SELECT id FROM scope)), '', ', or add a git: source')
FROM answers
WHERE answer = 'unknown' AND ref IN (SELECT ref FROM fixing_releases);
SELECT ref, answer, coalesce(fixed_in, (SELECT version FROM holders WHERE ref = answers.ref AND is_final ORDER BY sort_key)) AS first_in
FROM answers
ORDER BY position
