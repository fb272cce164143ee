-- Format 3. `relhist schema` says what each public column means.
--
-- What is derived stays empty here: the run that upgrades works it out from the kept bytes.

DROP VIEW notes;
DROP VIEW commit_versions;
DROP VIEW author_aliases;
-- Only the search for topics used it, and those are now stored.
DROP INDEX _entries_in_other_scripts;

-- Why the newest releases may be missing, where the tags do not settle that.
ALTER TABLE projects ADD COLUMN doubt TEXT;
ALTER TABLE versions ADD COLUMN covered_by TEXT;
-- A repository is known by its first commit, wherever it is.
ALTER TABLE sources ADD COLUMN _root_commit TEXT;
-- Only where the entry does not stand in its version's file.
ALTER TABLE entries ADD COLUMN _file TEXT;
ALTER TABLE entries ADD COLUMN _topics TEXT;
ALTER TABLE _changes ADD COLUMN fixes_about TEXT;
ALTER TABLE _changes ADD COLUMN is_contribution INTEGER NOT NULL DEFAULT 1;
-- Someone who is known only by a first name is another person in each project.
ALTER TABLE authors ADD COLUMN _first_name TEXT COLLATE NOCASE;
ALTER TABLE authors ADD COLUMN _project_id INTEGER REFERENCES projects (id);
CREATE INDEX _authors_by_first_name ON authors (_first_name) WHERE _first_name NOT NULL;

-- Each file in a repository now makes its own claims. `file` is empty in other sources, and `file_tag` for a file of HEAD.
CREATE TABLE _old_claims AS SELECT * FROM _claims;
DROP TABLE _claims;
CREATE TABLE _claims (
    source_id            INTEGER NOT NULL REFERENCES sources (id),
    version              TEXT NOT NULL,
    file                 TEXT NOT NULL,
    file_tag             TEXT NOT NULL,
    scheme               TEXT NOT NULL,
    origin               TEXT NOT NULL,
    released_on          TEXT,
    is_yanked            INTEGER NOT NULL,
    is_pending           INTEGER NOT NULL,
    is_marked_prerelease INTEGER NOT NULL,
    has_heading          INTEGER NOT NULL,
    is_fragment          INTEGER NOT NULL,
    line                 INTEGER NOT NULL,
    entry_count          INTEGER NOT NULL,
    has_summary          INTEGER NOT NULL,
    digest               INTEGER NOT NULL,
    text_digest          INTEGER NOT NULL,
    snapshot_id          INTEGER NOT NULL REFERENCES _snapshots (id),
    changed_run_id       INTEGER NOT NULL REFERENCES runs (id),
    seen_run_id          INTEGER NOT NULL REFERENCES runs (id),
    PRIMARY KEY (source_id, version, file, file_tag)
) STRICT, WITHOUT ROWID;
INSERT INTO _claims
SELECT
    c.source_id, c.version, coalesce(v.file, ''), '', c.scheme, c.origin, c.released_on, c.is_yanked, c.is_pending,
    c.is_marked_prerelease, c.has_heading, c.is_fragment, c.line, c.entry_count, v.summary NOT NULL, c.digest,
    c.text_digest, c.snapshot_id, c.changed_run_id, c.seen_run_id
FROM _old_claims c
LEFT JOIN versions v ON (v.source_id, v.version) = (c.source_id, c.version);
DROP TABLE _old_claims;

DROP TABLE git_changes;
DROP TABLE git_merged_versions;
DROP TABLE git_merged;
DROP TABLE git_tags;
DROP TABLE git_spans;
DROP TABLE _span_versions;

-- Runs of sort keys, so that no table grows with changes times releases. A span's id is a digest of its rows.
CREATE TABLE spans (
    id         INTEGER NOT NULL,
    project_id INTEGER NOT NULL REFERENCES projects (id),
    certainty  INTEGER NOT NULL,
    low_key    TEXT NOT NULL,
    high_key   TEXT NOT NULL,
    PRIMARY KEY (id, certainty, low_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX _spans_by_project ON spans (project_id);

CREATE TABLE change_spans (
    span_id   INTEGER NOT NULL,
    change_id INTEGER NOT NULL REFERENCES _changes (id),
    PRIMARY KEY (span_id, change_id)
) STRICT, WITHOUT ROWID;

-- The releases that brought the commits of a span.
CREATE TABLE _span_versions (
    span_id    INTEGER NOT NULL,
    version_id INTEGER NOT NULL REFERENCES versions (id),
    PRIMARY KEY (span_id, version_id)
) STRICT, WITHOUT ROWID;

-- A merged pull request, or a commit that belongs to none. Its ids and those of changes come from one sequence.
-- The columns from `kind` on are set only for a contribution.
CREATE TABLE _merged (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id      INTEGER NOT NULL REFERENCES projects (id),
    commit_id       INTEGER NOT NULL REFERENCES _commits (id),
    -- Its own id, unless it is a copy.
    original_id     INTEGER NOT NULL,
    span_id         INTEGER NOT NULL,
    number          INTEGER,
    -- What stands between the repository's address and the number or hash in its link.
    page            TEXT,
    -- Most titles are the start of their commit's subject, and then only the length is kept.
    title           TEXT,
    title_length    INTEGER,
    kind            TEXT,
    component       TEXT,
    fixes_about     TEXT,
    change_id       INTEGER REFERENCES _changes (id),
    is_noted        INTEGER,
    is_reverted     INTEGER,
    backported_on   TEXT,
    home_version_id INTEGER REFERENCES versions (id),
    first_stable_id INTEGER REFERENCES versions (id),
    -- Of its author's mail address.
    domain          TEXT,
    is_breaking     INTEGER,
    is_security     INTEGER,
    is_removal      INTEGER,
    is_deprecation  INTEGER,
    author_count    INTEGER
) STRICT;
CREATE INDEX _merged_by_project ON _merged (project_id);

CREATE TABLE _merged_authors (
    merged_id INTEGER NOT NULL REFERENCES _merged (id),
    author_id INTEGER NOT NULL REFERENCES authors (id),
    PRIMARY KEY (merged_id, author_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE git_merged_versions (
    merged_id  INTEGER NOT NULL REFERENCES _merged (id),
    version_id INTEGER NOT NULL REFERENCES versions (id),
    PRIMARY KEY (merged_id, version_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE _commits (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id   INTEGER NOT NULL REFERENCES projects (id),
    hash         TEXT NOT NULL,
    author_id    INTEGER REFERENCES authors (id),
    committed_on TEXT,
    subject      TEXT NOT NULL,
    is_merge     INTEGER NOT NULL,
    pull_request INTEGER,
    span_id      INTEGER,
    -- NULL for a plain merge.
    merged_id    INTEGER
) STRICT;
INSERT INTO authors (name, is_bot)
SELECT DISTINCT author COLLATE NOCASE, 0 FROM commits WHERE author <> '' AND author COLLATE NOCASE NOT IN (SELECT name FROM authors);
INSERT INTO _commits
SELECT id, project_id, hash, (SELECT id FROM authors WHERE name = author), committed_on, subject, is_merge, pull_request, NULL, NULL
FROM commits;
DELETE FROM sqlite_sequence WHERE name = '_commits';
UPDATE sqlite_sequence SET name = '_commits' WHERE name = 'commits';
DROP TABLE commits;
CREATE INDEX _commits_by_project ON _commits (project_id);

-- The authors whom a project's history shows to be robots, also where their names do not.
CREATE TABLE _robots (
    name       TEXT NOT NULL COLLATE NOCASE,
    project_id INTEGER NOT NULL REFERENCES projects (id),
    PRIMARY KEY (name, project_id)
) STRICT, WITHOUT ROWID;

-- What `[[organisation]]` in relhist.toml says. A row has an author or a domain.
CREATE TABLE _affiliations (
    organisation TEXT NOT NULL,
    author_id    INTEGER REFERENCES authors (id),
    domain       TEXT
) STRICT;
CREATE INDEX _affiliations_by_author ON _affiliations (author_id);

CREATE VIEW git_merged AS
SELECT
    m.id, m.project_id, m.commit_id, m.original_id, m.span_id,
    coalesce('#' || m.number, (SELECT substr(hash, 1, 7) FROM _commits WHERE id = m.commit_id)) AS label,
    coalesce(m.title, (SELECT substr(subject, 1, m.title_length) FROM _commits WHERE id = m.commit_id)) AS text,
    (SELECT a.name FROM _merged_authors JOIN authors a ON a.id = author_id WHERE merged_id = m.original_id) AS author,
    (SELECT repository FROM projects WHERE id = m.project_id) || m.page
        || coalesce(m.number, (SELECT hash FROM _commits WHERE id = m.commit_id)) AS url,
    m.kind NOT NULL AND m.change_id IS NULL AS is_unlisted,
    m.kind
FROM _merged m;

CREATE VIEW commits AS
SELECT
    id, project_id, hash, coalesce((SELECT name FROM authors WHERE id = author_id), '') AS author, committed_on, subject,
    pull_request, is_merge, span_id, merged_id
FROM _commits;

CREATE VIEW commit_versions AS
SELECT c.id AS commit_id, s.version_id FROM _commits c JOIN _span_versions s ON s.span_id = c.span_id;

CREATE VIEW author_aliases AS
SELECT id AS author_id, name AS alias FROM authors
UNION SELECT id, _first_name FROM authors WHERE _first_name NOT NULL
UNION SELECT author_id, alias FROM _aliases;

-- In the views, what is costly is a subquery: SQLite skips it when its column is not asked for.
CREATE VIEW notes AS
SELECT
    p.name AS project,
    v.version,
    v.released_on,
    e.kind,
    e.is_breaking,
    e.component,
    e.text,
    (SELECT group_concat(name, '; ') FROM (
        SELECT a.name FROM entry_authors ea JOIN authors a ON a.id = ea.author_id
        WHERE ea.entry_id = e.id ORDER BY a.name)) AS authors,
    (SELECT group_concat(name, '; ') FROM (
        SELECT s.name FROM entry_sigs es JOIN sigs s ON s.id = es.sig_id
        WHERE es.entry_id = e.id ORDER BY s.name)) AS sigs,
    (SELECT group_concat(label, '; ') FROM (
        SELECT r.label FROM refs r WHERE r.entry_id = e.id ORDER BY r.label)) AS refs,
    (SELECT r.url FROM refs r WHERE r.entry_id = e.id AND r.is_own AND r.url NOT NULL ORDER BY r.position) AS url,
    e.section,
    v.series,
    v.is_prerelease,
    e.is_repeat,
    (SELECT locator FROM sources WHERE id = coalesce(e._source_id, v.source_id)) AS source,
    e.line,
    (SELECT started_at FROM runs WHERE id = e.first_run_id) AS first_seen_at,
    v.sort_key,
    v.project_id,
    e.version_id,
    e.id AS entry_id,
    e.change_id,
    e.first_run_id,
    e.origin,
    e.author_source,
    e.is_security,
    e.is_removal,
    e.is_deprecation,
    e.is_warning,
    e.is_backfill,
    coalesce(e._file, v.file) AS file
FROM entries e
JOIN versions v ON v.id = e.version_id
JOIN projects p ON p.id = v.project_id;

CREATE VIEW contributions AS
SELECT
    (SELECT name FROM projects WHERE id = m.project_id) AS project,
    m.id AS contribution_id,
    coalesce('#' || m.number, substr(landing.hash, 1, 7)) AS ref,
    (SELECT url FROM git_merged WHERE id = m.id) AS url,
    iif(m.is_noted, (SELECT e.text FROM _changes c JOIN entries e ON e.id = c.entry_id WHERE c.id = m.change_id),
        (SELECT text FROM git_merged WHERE id = m.id)) AS text,
    m.kind,
    m.component,
    (SELECT sigs FROM changes WHERE change_id = m.change_id) AS sigs,
    a.name AS author,
    coalesce(a.is_bot, 0) AS is_bot,
    coalesce(
        (SELECT organisation FROM _affiliations
         WHERE author_id IS NULL AND substr('.' || m.domain, -length(domain) - 1) = '.' || domain
         ORDER BY length(domain) DESC),
        (SELECT organisation FROM _affiliations WHERE author_id = a.id)) AS organisation,
    landing.committed_on AS merged_on,
    m.backported_on,
    (SELECT version FROM versions WHERE id = m.first_stable_id) AS first_stable,
    (SELECT released_on FROM versions WHERE id = m.first_stable_id) AS released_on,
    m.is_noted,
    m.change_id,
    m.is_reverted,
    m.fixes_about,
    landing.committed_on AS counted_on,
    m.project_id,
    a.id AS author_id,
    m.home_version_id,
    m.span_id,
    iif(m.author_count > 1 AND EXISTS (
        SELECT 1 FROM _merged_authors JOIN authors other ON other.id = author_id
        WHERE merged_id = m.id AND author_id < credit.author_id AND NOT other.is_bot), 0, a.is_bot IS NOT 1) AS is_counted,
    coalesce((SELECT version FROM versions WHERE id = coalesce(m.first_stable_id, m.home_version_id)), 'Unreleased') AS version,
    coalesce((SELECT coalesce(series, version) FROM versions WHERE id = m.home_version_id), 'Unreleased') AS series,
    (SELECT label FROM git_merged WHERE id = m.id) AS refs,
    m.is_breaking,
    m.is_security,
    m.is_removal,
    m.is_deprecation
FROM _merged m
LEFT JOIN _commits landing ON landing.id = m.commit_id
LEFT JOIN _merged_authors credit ON credit.merged_id = m.id
LEFT JOIN authors a ON a.id = credit.author_id
WHERE m.kind NOT NULL
UNION ALL
SELECT
    (SELECT name FROM projects WHERE id = c.project_id),
    c.id,
    (SELECT label FROM refs WHERE entry_id = c.credit_entry_id AND position = 1 AND is_own),
    (SELECT url FROM refs WHERE entry_id = c.credit_entry_id AND position = 1 AND is_own),
    (SELECT text FROM entries WHERE id = c.entry_id),
    c.kind,
    (SELECT component FROM entries WHERE id = c.entry_id),
    (SELECT sigs FROM changes WHERE change_id = c.id),
    a.name,
    coalesce(a.is_bot, 0),
    (SELECT organisation FROM _affiliations WHERE author_id = a.id),
    NULL,
    NULL,
    (SELECT version FROM versions WHERE id = c.first_stable_id),
    (SELECT released_on FROM versions WHERE id = c.first_stable_id),
    1,
    c.id,
    0,
    c.fixes_about,
    c.first_released_on,
    c.project_id,
    a.id,
    c.home_version_id,
    NULL,
    a.is_bot IS NOT 1 AND NOT EXISTS (
        SELECT 1 FROM entry_authors JOIN authors other ON other.id = author_id
        WHERE entry_id = c.credit_entry_id AND role = 'author' AND author_id < credit.author_id AND NOT other.is_bot),
    (SELECT version FROM versions WHERE id = coalesce(c.first_stable_id, c.home_version_id)),
    (SELECT coalesce(series, version) FROM versions WHERE id = c.home_version_id),
    (SELECT refs FROM changes WHERE change_id = c.id),
    c.is_breaking,
    c.is_security,
    c.is_removal,
    c.is_deprecation
FROM _changes c
LEFT JOIN entry_authors credit ON credit.entry_id = c.credit_entry_id AND credit.role = 'author'
LEFT JOIN authors a ON a.id = credit.author_id
WHERE c.is_contribution;

-- What advisory databases say of the packages that the store follows. A row is one flaw in one package.
CREATE TABLE advisories (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    ecosystem      TEXT NOT NULL,
    package        TEXT NOT NULL,
    advisory       TEXT NOT NULL,
    summary        TEXT,
    severity       TEXT,
    url            TEXT NOT NULL,
    notice         TEXT,
    version_scheme TEXT NOT NULL
) STRICT;
CREATE INDEX _advisories_by_package ON advisories (ecosystem, package);

CREATE TABLE advisory_aliases (
    advisory_id INTEGER NOT NULL REFERENCES advisories (id),
    alias       TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (advisory_id, alias)
) STRICT, WITHOUT ROWID;

CREATE TABLE advisory_ranges (
    advisory_id INTEGER NOT NULL REFERENCES advisories (id),
    low_key     TEXT NOT NULL,
    high_key    TEXT NOT NULL,
    introduced  TEXT,
    fixed_in    TEXT,
    PRIMARY KEY (advisory_id, low_key)
) STRICT, WITHOUT ROWID;

CREATE TABLE project_packages (
    project_id INTEGER NOT NULL REFERENCES projects (id),
    ecosystem  TEXT NOT NULL,
    package    TEXT NOT NULL,
    PRIMARY KEY (project_id, ecosystem, package)
) STRICT, WITHOUT ROWID;

CREATE TABLE locked_advisories (
    lock_file    TEXT NOT NULL,
    advisory_id  INTEGER NOT NULL REFERENCES advisories (id),
    version      TEXT NOT NULL,
    fixed_in     TEXT,
    first_run_id INTEGER NOT NULL REFERENCES runs (id),
    PRIMARY KEY (lock_file, advisory_id, version)
) STRICT, WITHOUT ROWID;

-- When each package's advisories were last read. Without a row here, having none proves nothing.
CREATE TABLE advisory_checks (
    ecosystem  TEXT NOT NULL,
    package    TEXT NOT NULL,
    checked_at TEXT NOT NULL,
    PRIMARY KEY (ecosystem, package)
) STRICT, WITHOUT ROWID;

-- Those of the last run that read advisories, so that each is shown only once.
CREATE TABLE _advisory_warnings (message TEXT NOT NULL) STRICT;
