-- What changed in the dependencies
--
-- `relhist deps` shows one section, or as a document all but the last two.
--
-- @param uses text -- What `symbols::uses_as_json` found in the user's code
-- @notice
SELECT format('%d of %d bumps %s not fully covered, so there may be more than this shows: %s%s',
              count(*), (SELECT count(*) FROM bumps WHERE bump NOT IN ('added', 'removed')), iif(count(*) = 1, 'is', 'are'),
              group_concat(package, ', ') FILTER (WHERE number <= 10), iif(count(*) > 10, ' and others', ''))
FROM (SELECT package, row_number() OVER (ORDER BY is_direct IS 0, id) AS number FROM reviewed WHERE is_unknown)
HAVING count(*) > 0;
-- @notice
SELECT 'where `origin` is `commits`, a 0 proves little: few commits say that they break something or fix a vulnerability'
FROM bumps WHERE origin = 'commits' LIMIT 1;
-- @notice
SELECT '--uses narrows the reading and proves no safety: a change can matter without naming anything in your code'
WHERE :uses NOT NULL;
-- @empty
SELECT 'no package has changed' WHERE NOT EXISTS (SELECT 1 FROM bumps);
WITH
-- @include uses :uses bump_changes,
listed AS (
    SELECT b.package, b.package || ' ' || b."from" || ' → ' || b."to" AS bump, c.*, u.symbol, u.used_at
    FROM bump_changes c
    JOIN bumps b ON b.id = c.bump_id
    LEFT JOIN used_entries u USING (entry_id)
    WHERE :uses IS NULL OR u.entry_id NOT NULL
)

-- @section warnings -- Warnings
-- @include change-list
-- @role group bump
-- @role filter package
-- @role hidden package
-- @role flag certainty=undone
-- @empty The notes that were found warn of nothing.
SELECT package, bump, version, kind, is_breaking, certainty, component, text, refs, url,
       is_security, is_removal, is_deprecation, is_warning, symbol, used_at
FROM listed
WHERE warns
ORDER BY max(is_breaking OR is_security) OVER (PARTITION BY bump_id) DESC, bump_id, position;

-- @section packages -- Packages
SELECT package, "from", "to", is_direct, bump, changes, breaking, removals, security, origin, coverage, note
FROM reviewed
ORDER BY priority, id;

-- @section other -- Other changes
-- @include change-list
-- @show list optional
-- @role group bump
-- @role filter package
-- @role hidden package
-- @role flag certainty=undone
SELECT package, bump, version, kind, certainty, component, text, refs, url, symbol, used_at
FROM listed
WHERE NOT warns
ORDER BY bump_id, position;

-- @section notes -- Changes
-- @empty the notes that were found list no change
SELECT package, version, kind, is_breaking, certainty, component, text, refs, url
FROM listed
ORDER BY is_breaking DESC, iif(warns, urgency, NULL) NULLS LAST, bump_id, position;

-- @section uses -- Changes that touch your code
-- @empty no change names anything in your code
SELECT package, version, kind, is_breaking, certainty, component, text, refs, url, symbol, used_at
FROM listed
ORDER BY is_breaking DESC, iif(warns, urgency, NULL) NULLS LAST, bump_id, position;
