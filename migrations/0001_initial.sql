-- Format 1. `relhist schema` says what each public column means.
-- Names that start with `_` are internal. Nothing here needs a custom function or collation.

CREATE TABLE projects (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    name           TEXT NOT NULL UNIQUE COLLATE NOCASE,
    version_scheme TEXT NOT NULL,
    is_branching   INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE runs (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at        TEXT NOT NULL,
    finished_at       TEXT,
    sources_read      INTEGER NOT NULL DEFAULT 0,
    sources_unchanged INTEGER NOT NULL DEFAULT 0,
    sources_failed    INTEGER NOT NULL DEFAULT 0,
    versions_added    INTEGER NOT NULL DEFAULT 0,
    versions_removed  INTEGER NOT NULL DEFAULT 0,
    entries_added     INTEGER NOT NULL DEFAULT 0,
    entries_changed   INTEGER NOT NULL DEFAULT 0,
    entries_removed   INTEGER NOT NULL DEFAULT 0,
    warnings          INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A source's bytes (an LZ4 block after its length) and options (JSON), kept while a claim depends on them.
CREATE TABLE _snapshots (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT NOT NULL UNIQUE,
    options     TEXT NOT NULL,
    bytes       BLOB NOT NULL
) STRICT;

CREATE TABLE sources (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id       INTEGER REFERENCES projects,
    locator          TEXT NOT NULL,
    format           TEXT,
    digest           TEXT,
    etag             TEXT,
    priority         INTEGER NOT NULL DEFAULT 0,
    is_gone          INTEGER NOT NULL DEFAULT 0,
    last_checked_at  TEXT NOT NULL,
    last_success_at  TEXT,
    last_error       TEXT,
    _snapshot_id     INTEGER REFERENCES _snapshots,
    _parser_revision INTEGER,
    -- The folder or repository that it lies in, and in a list of releases the prefix of its tags.
    _origin          TEXT,
    _package         TEXT,
    UNIQUE (locator, project_id, _package)
) STRICT;
CREATE INDEX _sources_by_project ON sources (project_id);

CREATE TABLE warnings (
    source_id INTEGER NOT NULL REFERENCES sources,
    line      INTEGER,
    message   TEXT NOT NULL
) STRICT;
CREATE INDEX _warnings_by_source ON warnings (source_id);

-- What one source says of one version. A row of `versions` is made from the best claim on it.
CREATE TABLE _claims (
    project_id     INTEGER NOT NULL REFERENCES projects,
    sort_key       TEXT NOT NULL,
    source_id      INTEGER NOT NULL REFERENCES sources,
    snapshot_id    INTEGER NOT NULL REFERENCES _snapshots,
    released_on    TEXT,
    is_yanked      INTEGER NOT NULL,
    has_heading    INTEGER NOT NULL,
    line           INTEGER NOT NULL,
    entry_count    INTEGER NOT NULL,
    digest         INTEGER NOT NULL,
    text_digest    INTEGER NOT NULL,
    changed_run_id INTEGER NOT NULL REFERENCES runs,
    seen_run_id    INTEGER NOT NULL REFERENCES runs,
    PRIMARY KEY (project_id, sort_key, source_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX _claims_by_source ON _claims (source_id, snapshot_id);

CREATE TABLE versions (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id    INTEGER NOT NULL REFERENCES projects,
    source_id     INTEGER NOT NULL REFERENCES sources,
    version       TEXT NOT NULL,
    sort_key      TEXT NOT NULL,
    series        TEXT,
    released_on   TEXT,
    is_prerelease INTEGER NOT NULL,
    is_patch      INTEGER NOT NULL,
    is_yanked     INTEGER NOT NULL,
    line          INTEGER NOT NULL,
    last_run_id   INTEGER NOT NULL REFERENCES runs,
    _digest       INTEGER NOT NULL,
    summary       TEXT,
    UNIQUE (project_id, sort_key)
) STRICT;

-- What a change takes from its entries, so that `changes` need not work it out for every question.
CREATE TABLE _changes (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id        INTEGER NOT NULL REFERENCES projects,
    kind              TEXT NOT NULL,
    is_breaking       INTEGER NOT NULL,
    entry_id          INTEGER NOT NULL REFERENCES entries,
    credit_entry_id   INTEGER NOT NULL REFERENCES entries,
    first_version_id  INTEGER NOT NULL REFERENCES versions,
    first_stable_id   INTEGER REFERENCES versions,
    home_version_id   INTEGER NOT NULL REFERENCES versions,
    first_released_on TEXT
) STRICT;
CREATE INDEX _changes_by_project ON _changes (project_id);

CREATE TABLE entries (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    version_id   INTEGER NOT NULL REFERENCES versions,
    change_id    INTEGER NOT NULL REFERENCES _changes,
    kind         TEXT NOT NULL,
    kind_source  TEXT NOT NULL,
    is_breaking  INTEGER NOT NULL,
    is_repeat    INTEGER NOT NULL,
    line         INTEGER NOT NULL,
    first_run_id INTEGER NOT NULL REFERENCES runs,
    -- What grouping into changes needs, so that it reads no text.
    _pr_key      INTEGER,
    _ticket_key  INTEGER,
    _text_key    INTEGER,
    _credit_rank INTEGER NOT NULL,
    _digest      INTEGER NOT NULL,
    component    TEXT,
    section      TEXT,
    text         TEXT NOT NULL,
    raw          TEXT NOT NULL
) STRICT;
CREATE INDEX _entries_by_version ON entries (version_id, change_id);
CREATE INDEX _entries_by_change ON entries (change_id, version_id);

-- Unstemmed, since porter makes "initial" equal "initialization". Ranking counts a hit's words itself.
CREATE VIRTUAL TABLE entries_fts USING fts5 (
    text, content = 'entries', content_rowid = 'id', tokenize = 'unicode61', columnsize = 0
);

CREATE TABLE authors (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    name   TEXT NOT NULL UNIQUE COLLATE NOCASE,
    is_bot INTEGER NOT NULL
) STRICT;

CREATE TABLE entry_authors (
    entry_id  INTEGER NOT NULL REFERENCES entries,
    author_id INTEGER NOT NULL REFERENCES authors,
    PRIMARY KEY (entry_id, author_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX _entry_authors_by_author ON entry_authors (author_id);

CREATE TABLE sigs (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    name  TEXT NOT NULL UNIQUE COLLATE NOCASE,
    label TEXT NOT NULL
) STRICT;

CREATE TABLE entry_sigs (
    entry_id INTEGER NOT NULL REFERENCES entries,
    sig_id   INTEGER NOT NULL REFERENCES sigs,
    PRIMARY KEY (entry_id, sig_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE refs (
    entry_id INTEGER NOT NULL REFERENCES entries,
    position INTEGER NOT NULL,
    type     TEXT NOT NULL,
    repo     TEXT,
    key      TEXT NOT NULL,
    is_own   INTEGER NOT NULL,
    url      TEXT,
    label    TEXT NOT NULL,
    PRIMARY KEY (entry_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX _refs_by_key ON refs (key);

CREATE TABLE fixed_versions (
    entry_id INTEGER NOT NULL REFERENCES entries,
    version  TEXT NOT NULL,
    PRIMARY KEY (entry_id, version)
) STRICT, WITHOUT ROWID;

CREATE TABLE version_contributors (
    version_id INTEGER NOT NULL REFERENCES versions,
    author_id  INTEGER NOT NULL REFERENCES authors,
    PRIMARY KEY (version_id, author_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE dependency_changes (
    version_id  INTEGER NOT NULL REFERENCES versions,
    module      TEXT NOT NULL,
    action      TEXT NOT NULL,
    old_version TEXT,
    new_version TEXT
) STRICT;
CREATE INDEX _dependency_changes_by_version ON dependency_changes (version_id);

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
    (SELECT locator FROM sources WHERE id = v.source_id) AS source,
    e.line,
    (SELECT started_at FROM runs WHERE id = e.first_run_id) AS first_seen_at,
    v.sort_key,
    v.project_id,
    e.version_id,
    e.id AS entry_id,
    e.change_id,
    e.first_run_id
FROM entries e
JOIN versions v ON v.id = e.version_id
JOIN projects p ON p.id = v.project_id;

CREATE VIEW change_authors AS
SELECT c.id AS change_id, ea.author_id
FROM _changes c
JOIN entry_authors ea ON ea.entry_id = c.credit_entry_id;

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
        WHERE ea.entry_id = c.credit_entry_id ORDER BY a.name)) AS authors,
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
    c.home_version_id
FROM _changes c
JOIN projects p ON p.id = c.project_id;
