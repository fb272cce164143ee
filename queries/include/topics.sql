-- @param about initialization|leak|race|crash|performance required -- What the fixes are about
-- The topics of fixes. To add one, give it a row here and its name in the line above.
--   words    an FTS5 query that finds every entry that `pattern` may match, apart from Chinese and Japanese
--   pattern  what an entry on the topic says
--   unless   what it then does not say, or NULL
--   repair   what shows that an entry of no known kind is a fix; '' where the topic's own words show that
--   kind     a kind whose changes are all on the topic, or NULL
topics (name, words, pattern, unless, repair, kind) AS (VALUES
    (
        'initialization',
        'initiali* OR reinitiali* OR uninitiali* OR deinitiali* OR preinitiali* OR misinitiali* OR wuninitialized '
            || 'OR notinitiali* OR lateinitiali* OR exceptionininitializererror',
        -- A word of prose, and no piece of a path, a flag or an identifier. "init" and "startup" mostly mean other things.
        '(?i-u)(^|[^\w/.$@#-]|(^|\s)-w)([a-z]+-)*(re|un|de|pre|mis)?initiali[sz](e[sd]?|ing|ations?)($|[^\w/.(=]|\.\W|\.$)'
            || '|(un|not|late)initiali[sz]\w*(exception|error)|initiali[sz](ation|er)(exception|error)\b.*(when|on|in)\b'
            || '|exceptionininitializererror|初始化|初期化',
        NULL,
        '(?i-u)(^|: |\] )((always|fully|properly|correctly|explicitly|only|do not|don.t) |(null|zero|re)-?)?initiali[sz]e '
            || '|(ensure|make sure).*initiali|un-?initiali|not (be |been |being |yet |properly |correctly )*initiali'
            || '|(fail\w*|unable) to initiali|(missing|double|incorrect|wrong|proper|correct)[ -]initiali'
            || '|initiali\w+[ -](error|fail|order|issue|problem|race)|修正|修复|修復',
        NULL
    ),
    (
        'leak',
        'leak* OR memleak*',
        '(?i-u)\b(mem)?leak(s|ed|ing|age|y)?\b|泄漏|泄露|リーク',
        '(?i-u)leaky.?(relu|bucket)|leak.?(detect|check|sanitizer|test)',
        '',
        NULL
    ),
    (
        'race',
        'race OR races OR racy OR racing OR deadlock* OR livelock* OR toctou OR concurrent* OR "dead lock" OR "thread safety" '
            || 'OR "thread safe" OR threadsafe*',
        '(?i-u)(^|[^\w-]|\w-)(rac(es?|y|ing)\b|(dead|live)[ -]?lock|toctou|thread[ -]?safe)'
            || '|concurrent(ly )?[ -]?(map|modifi|access|writ|read)|死锁|竞态|竞争|デッドロック|競合状態',
        '(?i-u)race detector|promise\.race',
        '(?i-u)\brac(e|y)|(dead|live)[ -]?lock|toctou|死锁|デッドロック',
        NULL
    ),
    (
        'crash',
        'crash* OR panic* OR segfault* OR segv OR sigsegv OR sigabrt OR sigbus OR segmentation OR npe OR nullpointerexception '
            || 'OR dereferenc* OR "nil pointer"',
        '(?i-u)\b(crash(es|ed|ing|er|ers)?|panic(s|k?ed|king)?|segfault\w*|(sig)?segv|sigabrt|sigbus|segmentation (fault|violation)'
            || '|npe|nullpointerexception|nil pointer|(nil|null)[ -]?(pointer |ptr )?dereferenc\w+)\b|崩溃|闪退|クラッシュ',
        NULL,
        '(?i-u)\b(no longer|not|\w+n.t|never|instead of|rather than|would|could|caus\w+|avoid\w*|prevent\w*|when|if)\b|^\W*\w*\W*(crash|segfault|npe)'
            || '|修正|修复',
        NULL
    ),
    (
        'performance',
        'performance OR perf OR slow* OR faster OR speed* OR quadratic OR exponential OR latency OR throughput OR cpu OR memory',
        '(?i-u)\b(performance|perf regression|slow(er|ly|ness|down|s|ed)?|faster|speed(s|ed)?[ -]?up|quadratic|exponential (time|blow|runtime|complexity)'
            || '|(high|reduc\w+|improv\w+|increas\w+|excessive) (\w+ )?(latency|throughput|(cpu|memory) (us|consum|footprint)\w+))\b'
            || '|性能|卡顿|パフォーマンス|高速化',
        '(?i-u)\b(on|for|with) slow(er)? ',
        '(?i-u)improv|regress|reduc|faster|speed|too slow|very slow|quadratic|优化|提升|改善|高速化',
        'performance'
    )
)
