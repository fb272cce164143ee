-- Who made the most changes.
--
-- A change counts once, however many releases list it. Bots and those who only reported a fault are left out,
-- and ties share a rank.
--
-- @param topic text... -- Only changes with all of these words; end a word with * for a prefix
-- @group people
-- @example --kind fix --sig node --sig network
WITH
-- @include scope,
-- @include id-span,
-- @include range,
on_topic AS (
    SELECT e.change_id
    FROM json_each(:topic) topic
    CROSS JOIN entries_fts(fts_query(topic.value)) hit
    JOIN entries e ON e.id = hit.rowid
    WHERE hit.rowid BETWEEN (SELECT low FROM id_span) AND (SELECT high FROM id_span)
    UNION
    -- The index does not split Chinese, Japanese or Thai into words.
    SELECT e.change_id
    FROM json_each(:topic) topic
    CROSS JOIN scope p
    CROSS JOIN versions v ON v.project_id = p.id
    CROSS JOIN entries e ON e.version_id = v.id
    WHERE unindexed_words(topic.value) NOT NULL
    AND NOT EXISTS (SELECT 1 FROM json_each(unindexed_words(topic.value)) word WHERE NOT instr(lower(e.text), word.value))
),
counted AS NOT MATERIALIZED (
    SELECT c.change_id, c.credit_entry_id
    FROM changes c
    WHERE c.project_id IN (SELECT id FROM scope)
    AND (:topic IS NULL OR +c.change_id IN on_topic) AND
    -- @include in-range c
    AND
    -- @include in-series c
    AND
    -- @include filters c c.first_released_on
),
-- @include ranking
-- @include few-credits change changes
