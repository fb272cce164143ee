-- What the store of a review has beside the usual tables: a row for each package that changed.
CREATE TABLE bumps (
    id           INTEGER PRIMARY KEY,
    -- NULL unless its notes tell of the bump.
    project_id   INTEGER REFERENCES projects (id),
    ecosystem    TEXT NOT NULL,
    package      TEXT NOT NULL,
    -- Another name only where a Go module moves to its next major version.
    old_package  TEXT,
    "from"       TEXT,
    "to"         TEXT,
    -- The two versions without build metadata, as notes and advisories write them. NULL for a branch or a commit.
    from_release TEXT,
    to_release   TEXT,
    is_direct    INTEGER,
    bump         TEXT NOT NULL,
    origin       TEXT,
    coverage     TEXT NOT NULL,
    -- What the notes lack, and what would help.
    gaps         TEXT,
    title        TEXT AS (package || ' ' || coalesce("from" || ' → ' || "to", coalesce("from", "to") || ', ' || bump)),
    -- A package that came or went has no releases in between to know about.
    is_unknown   INTEGER AS (coverage <> 'full' AND bump NOT IN ('added', 'removed'))
) STRICT;
CREATE INDEX _bumps_by_project ON bumps (project_id);
