-- @param about initialization|leak|race|crash|performance required -- What the fixes are about
topics (name, words, pattern) AS (VALUES
    ('initialization', 'initiali* OR reinitiali* OR uninitiali*',
     '(?i-u)(^|[ \n("''\[,;])([a-z]+-)?(re|un)?initiali[sz](e[sd]?|ing|ations?)([ \n)"''\],;!?]|[.:]([ \n]|$)|$)'),
    ('leak', 'leak*', '(?i-u)\bleak'),
    ('race', 'race OR races OR racy OR deadlock*', '(?i-u)\b(rac(es?|y)\b|deadlock)'),
    ('crash', 'crash* OR panic* OR segfault*', '(?i-u)\b(crash|panic|segfault)'),
    ('performance', 'performance OR slow*', '(?i-u)\b(performance|slow)')
)
