-- How far to trust a project: what its notes span, and how much of them is dated, credited and classified.
--
-- `dated_percent` is a share of the versions. The other shares are of the changes: those with an author, a reference,
-- a kind other than `other`, and a SIG. With a git source, `tags_without_notes` lists the releases of which only
-- their commits tell, and `noted_percent` is the share of merged work that a note tells of.
--
-- @group history
-- @example
WITH
-- @include scope,
releases AS (
    SELECT project_id, count(*) AS versions, count(released_on) AS dated, count(tag) AS tags
    FROM versions
    WHERE project_id IN (SELECT id FROM scope)
    GROUP BY project_id
),
known AS (
    SELECT
        c.project_id,
        count(*) AS changes,
        sum(EXISTS (SELECT 1 FROM change_authors WHERE change_id = c.change_id)) AS credited,
        sum(EXISTS (SELECT 1 FROM entries e JOIN refs r ON r.entry_id = e.id WHERE e.change_id = c.change_id)) AS referenced,
        sum(c.kind <> 'other') AS classified,
        sum(EXISTS (SELECT 1 FROM entries e JOIN entry_sigs s ON s.entry_id = e.id WHERE e.change_id = c.change_id)) AS with_sig
    FROM changes c
    WHERE c.project_id IN (SELECT id FROM scope)
    GROUP BY c.project_id
),
merged AS (
    SELECT project_id, avg(is_noted) AS noted
    FROM contributions
    WHERE project_id IN (SELECT id FROM scope) AND span_id NOT NULL AND is_counted
    GROUP BY project_id
)
SELECT
    p.name AS project,
    coalesce(versions, 0) AS versions,
    (SELECT version FROM versions WHERE project_id = p.id ORDER BY sort_key LIMIT 1) AS first_version,
    (SELECT version FROM versions WHERE project_id = p.id
     ORDER BY is_pending OR version = 'Unreleased', sort_key DESC LIMIT 1) AS last_version,
    coalesce(changes, 0) AS changes,
    CAST(round(100.0 * dated / versions) AS INTEGER) AS dated_percent,
    CAST(round(100.0 * credited / changes) AS INTEGER) AS credited_percent,
    CAST(round(100.0 * referenced / changes) AS INTEGER) AS referenced_percent,
    CAST(round(100.0 * classified / changes) AS INTEGER) AS kind_percent,
    CAST(round(100.0 * with_sig / changes) AS INTEGER) AS sig_percent,
    nullif(tags, 0) AS tags,
    (SELECT group_concat(v.tag, '; ' ORDER BY v.sort_key)
     FROM versions v
     WHERE v.project_id = p.id AND v.tag NOT NULL AND v.covered_by IS NULL
       AND NOT EXISTS (SELECT 1 FROM entries WHERE version_id = v.id AND origin <> 'commits')) AS tags_without_notes,
    CAST(round(100 * noted) AS INTEGER) AS noted_percent
FROM scope p
LEFT JOIN releases ON releases.project_id = p.id
LEFT JOIN known ON known.project_id = p.id
LEFT JOIN merged ON merged.project_id = p.id
ORDER BY p.name
