-- Format 2. `relhist schema` says what each public column means.
--
-- Datasette needs each foreign key to name its column, and SQLite cannot alter one. So those tables are made anew, with
-- their rows and ids. New columns get what the old rows can tell; the run that upgrades reads the kept bytes for the rest.

DROP VIEW notes;
DROP VIEW changes;
DROP VIEW change_authors;
DROP TABLE entries_fts;
-- Dropping a table forgets the last id that it gave out, and ids are never reused.
CREATE TABLE _old_sequence AS SELECT * FROM sqlite_sequence;

ALTER TABLE projects ADD COLUMN repository TEXT;
-- A digest of the rules, the user's settings and git's evidence that the project's rows were made with.
ALTER TABLE projects ADD COLUMN _enrichment_digest INTEGER;

CREATE TABLE _old_sources AS SELECT * FROM sources;
DROP TABLE sources;
CREATE TABLE sources (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id       INTEGER REFERENCES projects (id),
    locator          TEXT NOT NULL,
    format           TEXT,
    digest           TEXT,
    etag             TEXT,
    priority         INTEGER NOT NULL DEFAULT 0,
    is_gone          INTEGER NOT NULL DEFAULT 0,
    last_checked_at  TEXT NOT NULL,
    last_success_at  TEXT,
    last_error       TEXT,
    _snapshot_id     INTEGER REFERENCES _snapshots (id),
    _parser_revision INTEGER,
    -- The folder or repository that it lies in, and which of its packages this row stands for.
    _home            TEXT,
    _package         TEXT,
    role             TEXT,
    -- When the request for its latest bytes was made, in microseconds since 1970.
    _fetched_at      INTEGER,
    UNIQUE (locator, project_id, _package)
) STRICT;
INSERT INTO sources
SELECT *, CASE WHEN format = 'github' THEN 'release' WHEN format NOT NULL THEN 'changelog' END, NULL FROM _old_sources;
DROP TABLE _old_sources;
CREATE INDEX _sources_by_project ON sources (project_id);

CREATE TABLE _old_warnings AS SELECT * FROM warnings;
DROP TABLE warnings;
CREATE TABLE warnings (
    source_id INTEGER NOT NULL REFERENCES sources (id),
    line      INTEGER,
    message   TEXT NOT NULL
) STRICT;
INSERT INTO warnings SELECT * FROM _old_warnings;
DROP TABLE _old_warnings;
CREATE INDEX _warnings_by_source ON warnings (source_id);

CREATE TABLE _old_versions AS SELECT * FROM versions;
DROP TABLE versions;
CREATE TABLE versions (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id    INTEGER NOT NULL REFERENCES projects (id),
    source_id     INTEGER NOT NULL REFERENCES sources (id),
    version       TEXT NOT NULL,
    sort_key      TEXT NOT NULL,
    series        TEXT,
    released_on   TEXT,
    is_prerelease INTEGER NOT NULL,
    is_patch      INTEGER NOT NULL,
    is_yanked     INTEGER NOT NULL,
    line          INTEGER NOT NULL,
    last_run_id   INTEGER NOT NULL REFERENCES runs (id),
    _digest       INTEGER NOT NULL,
    summary       TEXT,
    is_pending    INTEGER NOT NULL,
    tag           TEXT,
    commit_hash   TEXT,
    date_source   TEXT,
    file          TEXT,
    UNIQUE (project_id, sort_key)
) STRICT;
INSERT INTO versions
SELECT *, 0, NULL, NULL, iif(released_on IS NULL, NULL, (SELECT role FROM sources WHERE id = source_id)), NULL
FROM _old_versions;
DROP TABLE _old_versions;
CREATE INDEX _versions_by_source ON versions (source_id);

CREATE TABLE _old_claims AS SELECT * FROM _claims;
DROP TABLE _claims;
-- What one source says of one version. A row of `versions` is made from the best claims on it.
CREATE TABLE _claims (
    source_id            INTEGER NOT NULL REFERENCES sources (id),
    version              TEXT NOT NULL,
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
    digest               INTEGER NOT NULL,
    text_digest          INTEGER NOT NULL,
    snapshot_id          INTEGER NOT NULL REFERENCES _snapshots (id),
    changed_run_id       INTEGER NOT NULL REFERENCES runs (id),
    seen_run_id          INTEGER NOT NULL REFERENCES runs (id),
    PRIMARY KEY (source_id, version)
) STRICT, WITHOUT ROWID;
INSERT INTO _claims
SELECT c.source_id, v.version, p.version_scheme, s.role, c.released_on, c.is_yanked, 0, v.is_prerelease, c.has_heading, 0,
       c.line, c.entry_count, c.digest, c.text_digest, c.snapshot_id, c.changed_run_id, c.seen_run_id
FROM _old_claims c
JOIN versions v ON (v.project_id, v.sort_key) = (c.project_id, c.sort_key)
JOIN sources s ON s.id = c.source_id
JOIN projects p ON p.id = c.project_id;
DROP TABLE _old_claims;

CREATE TABLE _old_changes AS SELECT * FROM _changes;
DROP TABLE _changes;
-- What a change takes from its entries, so that `changes` need not work it out for every question.
CREATE TABLE _changes (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id        INTEGER NOT NULL REFERENCES projects (id),
    kind              TEXT NOT NULL,
    is_breaking       INTEGER NOT NULL,
    entry_id          INTEGER NOT NULL REFERENCES entries (id),
    credit_entry_id   INTEGER NOT NULL REFERENCES entries (id),
    first_version_id  INTEGER NOT NULL REFERENCES versions (id),
    first_stable_id   INTEGER REFERENCES versions (id),
    home_version_id   INTEGER NOT NULL REFERENCES versions (id),
    first_released_on TEXT,
    is_security       INTEGER NOT NULL,
    is_removal        INTEGER NOT NULL,
    is_deprecation    INTEGER NOT NULL
) STRICT;
INSERT INTO _changes
SELECT *, kind = 'security', kind = 'removal', kind = 'deprecation' FROM _old_changes;
DROP TABLE _old_changes;
CREATE INDEX _changes_by_project ON _changes (project_id);

CREATE TABLE _old_entry_authors AS SELECT * FROM entry_authors;
DROP TABLE entry_authors;
CREATE TABLE entry_authors (
    entry_id  INTEGER NOT NULL REFERENCES entries (id),
    author_id INTEGER NOT NULL REFERENCES authors (id),
    role      TEXT NOT NULL,
    PRIMARY KEY (entry_id, author_id)
) STRICT, WITHOUT ROWID;
INSERT INTO entry_authors
SELECT *, 'author' FROM _old_entry_authors;
DROP TABLE _old_entry_authors;
CREATE INDEX _entry_authors_by_author ON entry_authors (author_id);

CREATE TABLE _old_entries AS SELECT * FROM entries;
DROP TABLE entries;
CREATE TABLE entries (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    version_id   INTEGER NOT NULL REFERENCES versions (id),
    change_id    INTEGER NOT NULL REFERENCES _changes (id),
    kind         TEXT NOT NULL,
    kind_source  TEXT NOT NULL,
    is_breaking  INTEGER NOT NULL,
    is_repeat    INTEGER NOT NULL,
    line         INTEGER NOT NULL,
    first_run_id INTEGER NOT NULL REFERENCES runs (id),
    -- What grouping into changes needs, so that it reads no text.
    _pr_key      INTEGER,
    _ticket_key  INTEGER,
    _text_key    INTEGER,
    _credit_rank INTEGER NOT NULL,
    _digest      INTEGER NOT NULL,
    component    TEXT,
    section      TEXT,
    text         TEXT NOT NULL,
    raw          TEXT NOT NULL,
    origin         TEXT NOT NULL,
    author_source  TEXT,
    is_security    INTEGER NOT NULL,
    is_removal     INTEGER NOT NULL,
    is_deprecation INTEGER NOT NULL,
    is_warning     INTEGER NOT NULL,
    is_backfill    INTEGER NOT NULL,
    -- Only where several files are the parts of one release, and this is not the version's own.
    _source_id     INTEGER REFERENCES sources (id),
    _git_key       INTEGER
) STRICT;
INSERT INTO entries
SELECT e.*, (SELECT s.role FROM versions v JOIN sources s ON s.id = v.source_id WHERE v.id = e.version_id),
       (SELECT 'text' FROM entry_authors WHERE entry_id = e.id),
       kind = 'security', kind = 'removal', kind = 'deprecation', 0, 0, NULL, NULL
FROM _old_entries e;
DROP TABLE _old_entries;
CREATE INDEX _entries_by_version ON entries (version_id, change_id);
CREATE INDEX _entries_by_change ON entries (change_id, version_id);
-- The full-text index finds no word inside a Chinese or Japanese sentence, so reports look through these few entries.
CREATE INDEX _entries_in_other_scripts ON entries (version_id) WHERE length(CAST(text AS BLOB)) - length(text) >= 4;

CREATE TABLE _old_entry_sigs AS SELECT * FROM entry_sigs;
DROP TABLE entry_sigs;
CREATE TABLE entry_sigs (
    entry_id INTEGER NOT NULL REFERENCES entries (id),
    sig_id   INTEGER NOT NULL REFERENCES sigs (id),
    PRIMARY KEY (entry_id, sig_id)
) STRICT, WITHOUT ROWID;
INSERT INTO entry_sigs SELECT * FROM _old_entry_sigs;
DROP TABLE _old_entry_sigs;

CREATE TABLE _old_refs AS SELECT * FROM refs;
DROP TABLE refs;
CREATE TABLE refs (
    entry_id INTEGER NOT NULL REFERENCES entries (id),
    position INTEGER NOT NULL,
    type     TEXT NOT NULL,
    repo     TEXT,
    key      TEXT NOT NULL,
    is_own   INTEGER NOT NULL,
    url      TEXT,
    label    TEXT NOT NULL,
    PRIMARY KEY (entry_id, position)
) STRICT, WITHOUT ROWID;
INSERT INTO refs SELECT * FROM _old_refs;
DROP TABLE _old_refs;
CREATE INDEX _refs_by_key ON refs (key);

CREATE TABLE _old_fixed_versions AS SELECT * FROM fixed_versions;
DROP TABLE fixed_versions;
CREATE TABLE fixed_versions (
    entry_id INTEGER NOT NULL REFERENCES entries (id),
    version  TEXT NOT NULL,
    PRIMARY KEY (entry_id, version)
) STRICT, WITHOUT ROWID;
INSERT INTO fixed_versions SELECT * FROM _old_fixed_versions;
DROP TABLE _old_fixed_versions;

CREATE TABLE _old_version_contributors AS SELECT * FROM version_contributors;
DROP TABLE version_contributors;
CREATE TABLE version_contributors (
    version_id INTEGER NOT NULL REFERENCES versions (id),
    author_id  INTEGER NOT NULL REFERENCES authors (id),
    PRIMARY KEY (version_id, author_id)
) STRICT, WITHOUT ROWID;
INSERT INTO version_contributors SELECT * FROM _old_version_contributors;
DROP TABLE _old_version_contributors;

CREATE TABLE _old_dependency_changes AS SELECT * FROM dependency_changes;
DROP TABLE dependency_changes;
CREATE TABLE dependency_changes (
    version_id  INTEGER NOT NULL REFERENCES versions (id),
    module      TEXT NOT NULL,
    action      TEXT NOT NULL,
    old_version TEXT,
    new_version TEXT
) STRICT;
INSERT INTO dependency_changes SELECT * FROM _old_dependency_changes;
DROP TABLE _old_dependency_changes;
CREATE INDEX _dependency_changes_by_version ON dependency_changes (version_id);

DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence SELECT * FROM _old_sequence;
DROP TABLE _old_sequence;

-- Unstemmed, since porter makes "initial" equal "initialization". Datasette finds the index by `content="entries"`.
CREATE VIRTUAL TABLE entries_fts USING fts5 (
    text, content="entries", content_rowid = 'id', tokenize = 'unicode61', columnsize = 0
);
INSERT INTO entries_fts (entries_fts) VALUES ('rebuild');

CREATE TABLE symbols (
    entry_id INTEGER NOT NULL REFERENCES entries (id),
    symbol   TEXT NOT NULL,
    PRIMARY KEY (entry_id, symbol)
) STRICT, WITHOUT ROWID;

-- The people and corrections of each `relhist.toml`, as JSON, so that a run without that file keeps them.
CREATE TABLE _settings (
    config TEXT PRIMARY KEY,
    json   TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The other names of a project's people.
CREATE TABLE _aliases (
    project_id INTEGER NOT NULL REFERENCES projects (id),
    alias      TEXT NOT NULL COLLATE NOCASE,
    author_id  INTEGER NOT NULL REFERENCES authors (id),
    PRIMARY KEY (project_id, alias)
) STRICT, WITHOUT ROWID;

CREATE TABLE packages (
    lock_file  TEXT NOT NULL,
    package    TEXT NOT NULL,
    version    TEXT NOT NULL,
    ecosystem  TEXT NOT NULL,
    is_direct  INTEGER,
    project_id INTEGER REFERENCES projects (id),
    note       TEXT,
    PRIMARY KEY (lock_file, package, version)
) STRICT, WITHOUT ROWID;

-- What git knows. A span is a set of releases, kept as runs in version order, so that no table grows with commits times tags.

CREATE TABLE commits (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id   INTEGER NOT NULL REFERENCES projects (id),
    hash         TEXT NOT NULL,
    author       TEXT NOT NULL,
    committed_on TEXT,
    subject      TEXT NOT NULL,
    pull_request INTEGER,
    is_merge     INTEGER NOT NULL,
    span_id      INTEGER NOT NULL,
    merged_id    INTEGER
) STRICT;
CREATE INDEX _commits_by_project ON commits (project_id);

CREATE TABLE git_spans (
    span_id     INTEGER NOT NULL,
    first_place INTEGER NOT NULL,
    last_place  INTEGER NOT NULL,
    PRIMARY KEY (span_id, first_place)
) STRICT, WITHOUT ROWID;

-- The releases that brought the commits of a span.
CREATE TABLE _span_versions (
    span_id    INTEGER NOT NULL,
    version_id INTEGER NOT NULL REFERENCES versions (id),
    PRIMARY KEY (span_id, version_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE git_tags (
    project_id INTEGER NOT NULL REFERENCES projects (id),
    sort_key   TEXT NOT NULL,
    place      INTEGER NOT NULL,
    span_id    INTEGER NOT NULL,
    PRIMARY KEY (project_id, sort_key)
) STRICT, WITHOUT ROWID;

CREATE TABLE git_merged (
    id          INTEGER PRIMARY KEY,
    project_id  INTEGER NOT NULL REFERENCES projects (id),
    commit_id   INTEGER NOT NULL REFERENCES commits (id),
    original_id INTEGER NOT NULL,
    span_id     INTEGER NOT NULL,
    label       TEXT NOT NULL,
    text        TEXT NOT NULL,
    author      TEXT,
    url         TEXT,
    is_unlisted INTEGER NOT NULL,
    kind        TEXT
) STRICT;
CREATE INDEX _merged_by_project ON git_merged (project_id);

CREATE TABLE git_merged_versions (
    merged_id  INTEGER NOT NULL REFERENCES git_merged (id),
    version_id INTEGER NOT NULL REFERENCES versions (id),
    PRIMARY KEY (merged_id, version_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE git_changes (
    project_id     INTEGER NOT NULL REFERENCES projects (id),
    change_id      INTEGER NOT NULL REFERENCES _changes (id),
    span_id        INTEGER NOT NULL,
    listed_span_id INTEGER NOT NULL,
    PRIMARY KEY (project_id, change_id, span_id, listed_span_id)
) STRICT, WITHOUT ROWID;

CREATE VIEW commit_versions AS
SELECT c.id AS commit_id, s.version_id
FROM commits c
JOIN _span_versions s ON s.span_id = c.span_id;

CREATE VIEW author_aliases AS
SELECT id AS author_id, name AS alias FROM authors
UNION
SELECT author_id, alias FROM _aliases;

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
    v.file
FROM entries e
JOIN versions v ON v.id = e.version_id
JOIN projects p ON p.id = v.project_id;

CREATE VIEW change_authors AS
SELECT c.id AS change_id, ea.author_id
FROM _changes c
JOIN entry_authors ea ON ea.entry_id = c.credit_entry_id AND ea.role = 'author';

CREATE VIEW changes AS
SELECT
    p.name AS project,
    (SELECT version FROM versions WHERE id = c.first_version_id) AS first_version,
    (SELECT version FROM versions WHERE id = c.first_stable_id) AS first_stable,
    c.first_released_on,
    c.kind,
    c.is_breaking,
    (SELECT component FROM entries WHERE id = c.entry_id) AS component,
    (SELECT text FROM entries WHERE id = c.entry_id) AS text,
    (SELECT group_concat(name, '; ') FROM (
        SELECT a.name FROM entry_authors ea JOIN authors a ON a.id = ea.author_id
        WHERE ea.entry_id = c.credit_entry_id AND ea.role = 'author' ORDER BY a.name)) AS authors,
    (SELECT group_concat(name, '; ') FROM (
        SELECT DISTINCT s.name FROM entries e JOIN entry_sigs es ON es.entry_id = e.id JOIN sigs s ON s.id = es.sig_id
        WHERE e.change_id = c.id ORDER BY s.name)) AS sigs,
    (SELECT group_concat(label, '; ') FROM (
        SELECT DISTINCT r.label FROM entries e JOIN refs r ON r.entry_id = e.id
        WHERE e.change_id = c.id ORDER BY r.label)) AS refs,
    (SELECT r.url FROM refs r WHERE r.entry_id = c.entry_id AND r.is_own AND r.url NOT NULL ORDER BY r.position) AS url,
    (SELECT group_concat(version, '; ') FROM (
        SELECT version FROM versions WHERE id IN (SELECT version_id FROM entries WHERE change_id = c.id)
        ORDER BY sort_key)) AS versions,
    c.project_id,
    c.id AS change_id,
    c.entry_id,
    c.credit_entry_id,
    c.home_version_id,
    c.is_security,
    c.is_removal,
    c.is_deprecation
FROM _changes c
JOIN projects p ON p.id = c.project_id;
