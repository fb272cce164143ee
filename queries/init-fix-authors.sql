-- Who fixed the most initialization bugs.
--
-- Counts the changes of kind `fix` that say initialize, initialise or initialization in any inflection, also
-- with re- or un-, as a word of prose. "initial", "init container" and names such as `initialize_cache` do not count.
--
-- @example --limit 10
WITH
-- @include scope,
-- @include id-span,
-- @include range,
counted AS (
    SELECT c.credit_entry_id
    FROM changes c
    WHERE c.change_id IN (
        -- The index finds the few candidates; the pattern drops those inside a path or an identifier.
        SELECT e.change_id
        FROM entries_fts('initiali* OR reinitiali* OR uninitiali*') hit
        CROSS JOIN entries e ON e.id = hit.rowid
        WHERE hit.rowid BETWEEN (SELECT low FROM id_span) AND (SELECT high FROM id_span)
        AND +e.version_id IN (SELECT id FROM versions WHERE project_id IN (SELECT id FROM scope))
        AND e.text REGEXP '(?i-u)(^|[ \n("''\[,;])([a-z]+-)?(re|un)?initiali[sz](e[sd]?|ing|ations?)([ \n)"''\],;!?]|[.:]([ \n]|$)|$)'
    )
    AND c.kind = 'fix' AND
    -- @include in-range c
    AND
    -- @include filters c c.first_released_on
),
-- @include ranking
