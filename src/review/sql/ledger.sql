-- The tables of a review. SQLite moves temporary tables to a file as they grow, so memory does not grow with them.
PRAGMA temp_store = FILE;
PRAGMA temp.cache_size = -512;

CREATE TEMP TABLE bumps (
    id INTEGER PRIMARY KEY, package, "from", "to", is_direct, bump, origin, coverage, note
);

-- `position` is the order of `upgrade`. Each package numbers its own entries, so `entry_id` has `bump_id` in its high bits.
CREATE TEMP TABLE bump_changes (
    bump_id, position, entry_id, change_id, urgency, version, kind, certainty, component, text, refs, url,
    is_breaking, is_security, is_removal, is_deprecation, is_warning,
    warns AS (is_breaking OR is_security OR is_removal OR is_deprecation OR is_warning OR kind = 'known-issue'),
    PRIMARY KEY (bump_id, position)
);

-- Hides the store's own table, for the include `uses`.
CREATE TEMP TABLE symbols (entry_id, symbol, PRIMARY KEY (entry_id, symbol)) WITHOUT ROWID;

CREATE TEMP VIEW reviewed AS
SELECT
    *,
    CASE WHEN breaking + removals + security > 0 THEN 1 WHEN coverage <> 'full' THEN 2 ELSE 3 END AS priority,
    -- A package that came or went has no releases in between to know about.
    coverage <> 'full' AND bump NOT IN ('added', 'removed') AS is_unknown
FROM (
    SELECT
        b.*,
        iif(coverage = 'none', NULL, count(DISTINCT change_id)) AS changes,
        iif(coverage = 'none', NULL, count(DISTINCT change_id) FILTER (WHERE is_breaking)) AS breaking,
        iif(coverage = 'none', NULL, count(DISTINCT change_id) FILTER (WHERE is_removal)) AS removals,
        iif(coverage = 'none', NULL, count(DISTINCT change_id) FILTER (WHERE is_security)) AS security
    FROM bumps b
    LEFT JOIN bump_changes c ON c.bump_id = b.id
    GROUP BY b.id
);
