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
-- @include fixing-releases
-- @notice
SELECT reason FROM unfound_refs;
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
