-- Whether a version has a pull request, an issue's fix, a commit or an advisory's fix.
--
-- `first_in` is the first final release that has it in that version's series, or else in the next series that does.
-- The answer is `unknown` where nothing names the reference, where only patches of older series list it, and where the
-- notes of the version's series end before the version. A git: source settles most of these, and a stored
-- advisory, by any of its ids, all.
--
-- @param version version required -- The version that you run
-- @group fixes
-- @example --ref CVE-2024-0001 --version 1.0.1
WITH
-- @include scope,
-- @include fixing-releases,
-- @include project-advisories flaws :version,
advised AS (SELECT value AS ref, flaws.* FROM json_each(:ref) JOIN advisory_aliases ON alias = value JOIN flaws USING (advisory_id)),
asked AS MATERIALIZED (
    SELECT
        p.id AS project_id, p.is_branching, version_series(:version, p.version_scheme) AS series,
        version_key(:version, p.version_scheme) AS sort_key
    FROM scope p
),
-- A note may sum up more than the reference, so where git knows both, it is asked for the reference alone.
ref_spans AS MATERIALIZED (
    SELECT ref, span_id, 1 AS is_in_git FROM git_named
    UNION
    SELECT ref, span_id, is_in_git FROM named_spans WHERE NOT (is_in_git AND ref IN (SELECT ref FROM git_named))
),
-- The releases from the asked series on. Neither the asked version nor one that an advisory names need be stored.
candidates AS (
    SELECT v.version, v.sort_key, v.series, NOT v.is_prerelease AND NOT v.is_pending AS is_final
    FROM asked CROSS JOIN versions v ON v.project_id = asked.project_id
    WHERE v.series = asked.series OR v.sort_key > asked.sort_key
    UNION
    SELECT f.version, f.sort_key, f.series, 1
    FROM asked CROSS JOIN fixing_releases f
    WHERE f.witness = 3 AND (f.series = asked.series OR f.sort_key > asked.sort_key)
    UNION
    SELECT :version, sort_key, series, 0 FROM asked
),
holders AS MATERIALIZED (
    SELECT ref_spans.ref, c.* FROM ref_spans CROSS JOIN candidates c
    WHERE
    -- @include holds ref_spans.span_id c.sort_key
    UNION
    SELECT f.ref, c.* FROM fixing_releases f CROSS JOIN asked CROSS JOIN candidates c
    WHERE f.witness IN (1, 3) AND c.sort_key >= f.sort_key
      AND (f.witness = 3 OR f.ref NOT IN (SELECT ref FROM ref_spans WHERE is_in_git))
      AND (c.series = f.series OR (f.witness = 3 AND NOT (asked.is_branching AND f.is_patch)))
),
answers AS (
    SELECT refs.value AS ref, refs.key AS position, CASE
        WHEN refs.value IN (SELECT ref FROM advised) THEN iif(refs.value IN (SELECT ref FROM advised WHERE is_fixed), 'yes', 'no')
        WHEN EXISTS (SELECT 1 FROM holders WHERE ref = refs.value AND sort_key = asked.sort_key) THEN 'yes'
        WHEN refs.value IN (SELECT ref FROM ref_spans WHERE is_in_git)
            AND EXISTS (SELECT 1 FROM versions WHERE project_id = asked.project_id AND sort_key = asked.sort_key AND tag NOT NULL) THEN 'no'
        WHEN EXISTS (SELECT 1 FROM fixing_releases WHERE ref = refs.value AND series = asked.series) THEN 'no'
        -- The version is a patch that the notes do not reach, and may have a backport.
        WHEN asked.sort_key > (SELECT max(sort_key) FROM versions WHERE project_id = asked.project_id AND series = asked.series)
            THEN 'unknown'
        WHEN EXISTS (SELECT 1 FROM fixing_releases WHERE ref = refs.value AND sort_key > asked.sort_key) THEN 'no'
        -- No patch had it yet on the day of the version.
        WHEN (SELECT min(coalesce(released_on, '')) FROM fixing_releases WHERE ref = refs.value)
            > (SELECT released_on FROM versions WHERE project_id = asked.project_id AND sort_key = asked.sort_key) THEN 'no'
        ELSE 'unknown'
    END AS answer
    FROM json_each(:ref) refs
    CROSS JOIN asked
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
SELECT ref, answer, coalesce(
    (SELECT fixed_in FROM advised WHERE advised.ref = answers.ref),
    (SELECT version FROM holders WHERE holders.ref = answers.ref AND is_final ORDER BY sort_key)) AS first_in
FROM answers
ORDER BY position
