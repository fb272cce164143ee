//! The rules for the topics that relhist knows.

use std::sync::LazyLock;

use self::Topic::{Crash, Initialization, Leak, Performance, Race};
use crate::model::{Entry, Kind, KindSource};
use crate::named_enum::named_enum;
use crate::parse::text::is_one_of;
use crate::reconcile::meaning::grammar::*;
use crate::reconcile::meaning::warnings::upkeep;
use crate::symbols::is_file_or_host;

named_enum!(Topic {
    Initialization = "initialization", Leak = "leak", Race = "race", Crash = "crash", Performance = "performance"
});

/// A topic that the words name, and whether they also show a repair, as those of an entry of no known kind must.
type Mention = (Topic, bool);

const RULES: &[Rule<Mention>] = &[
    rule("it speaks of initializing", INITIALIZING, speaks_of_initializing).also_in_code(),
    rule("it speaks of an init that is no command", &["init", "initializer~"], speaks_of_init),
    rule("it names a type's initializer", &["typeinitializer"], |_| Some((Initialization, false))).also_in_code(),
    rule("it speaks of a leak", LEAKS, |clause| is_a_fault(clause).then_some((Leak, true))),
    rule("it speaks of a race or a deadlock", RACES, |clause| is_a_fault(clause).then_some((Race, true))),
    rule("it speaks of concurrent use", CONCURRENT_USE, |_| Some((Race, false))),
    rule("it speaks of a crash", CRASHES, |clause| is_a_fault(clause).then(|| (Crash, is_unwanted(clause)))),
    rule("it names an error that crashes", &["nullpointerexception"], |_| Some((Crash, false))).also_in_code(),
    rule("it speaks of speed", SPEED, speaks_of_speed),
    rule("it speaks of what a program consumes", CONSUMPTION, speaks_of_consumption),
];

/// Each topic that the entry is a fix about, with the rule and the words that say so.
pub fn topics_of(entry: &Entry, is_fix: bool) -> Vec<(&'static str, &'static str, String)> {
    static MENTIONS: LazyLock<Rules<Mention>> = LazyLock::new(|| Rules::new(&[RULES]));
    let is_guessed = entry.kind_source >= KindSource::Text;
    if entry.kind == Kind::Performance && !is_fix {
        return vec![(Performance.name(), "it is of that kind", entry.kind.name().to_owned())];
    } else if !(is_fix || is_guessed || entry.kind == Kind::Change) {
        return Vec::new();
    }
    let is_mended = |&Finding { verdict: (_, is_repair), ref clause, .. }: &Finding<Mention>| {
        let is_repair = match entry.kind {
            Kind::Other | Kind::Change | Kind::Cleanup => is_repair && !has(clause.before, &["revert~"]),
            // "Add a lock to prevent a race" is a feature only by its first verb.
            _ => {
                (clause.follows(&["prevent~", "avoid~", "fix~", "against"], 4) && !clause.starts_with(FIX_VERBS))
                    || clause.follows(&["missing", "forgotten"], 2)
            }
        };
        is_fix || is_repair
    };
    let passage = Passage::of(entry);
    let mut found: Vec<_> = MENTIONS.findings(&passage).filter(is_mended).collect();
    if !found.is_empty() && !entry.is_security && upkeep(&passage).is_some() {
        found.clear();
    } else if !found.is_empty() && (is_guessed || !is_fix) && (entry.is_breaking || is_a_speed_up(passage.words())) {
        found.retain(|finding| finding.verdict.0 != Initialization);
    }
    found.iter().map(|finding| (finding.verdict.0.name(), finding.rule, finding.clause.quote().to_owned())).collect()
}

/// "Avoid needless initialization".
fn is_a_speed_up(words: &[Word]) -> bool {
    const SAVINGS: &[&str] = &[
        "faster", "speed*", "perf", "performance", "optimi*", "overhead", "unnecessar*", "redundant*", "needless*",
        "duplicate~",
    ];
    has(words, SAVINGS) && !has(words, &["fix~", "crash~", "leak~", "race~"])
}

const INITIALIZING: &[&str] = &[
    "*initialize~", "*initialise~", "*initialization~", "*initialisation~", "*initaliz*", "*initiliz*", "*intializ*",
    "uninit", "uninited", "reinit", "*initializationerror", "*initializationexception", "*initialized*",
    "*initializererror", "初始化", "初期化",
];
const LEAKS: &[&str] = &["leak~", "leakage", "leaky", "memleak~", "泄漏", "泄露", "リーク"];
const RACES: &[&str] = &[
    "race~", "racy", "deadlock~", "dead lock~", "livelock~", "toctou", "死锁", "竞态", "竞争", "デッドロック",
    "競合状態",
];
const CONCURRENT_USE: &[&str] = &[
    "thread safe*", "threadsafe*", "concurrent map", "concurrent modifi*", "concurrently modifi*",
    "concurrent access*", "concurrent writ*", "concurrent read*",
];
const CRASHES: &[&str] = &[
    "crash~", "crasher~", "panic~", "panick*", "segfault*", "segv", "sigsegv", "sigabrt", "sigbus", "npe", "npes",
    "segmentation fault~", "segmentation violation", "nil pointer", "null pointer exception", "pointer deref*",
    "nil deref*", "null deref*", "ptr deref*", "崩溃", "闪退", "クラッシュ",
];
const SPEED: &[&str] = &[
    "performance~", "perf regression", "perf improvement~", "slow~", "slower", "slowly", "slowness", "slowdown~",
    "faster", "speed up", "speeds up", "sped up", "speedup~", "quadratic", "exponential time", "exponential blow*",
    "exponential complexity", "性能", "卡顿", "パフォーマンス", "高速化",
];
const CONSUMPTION: &[&str] = &[
    "latency", "throughput", "cpu usage", "cpu consumption", "memory usage", "memory use", "memory consumption",
    "memory footprint",
];
const FAULT_ADJECTIVES: &[&str] = &["missing", "double", "incorrect", "wrong", "proper", "correct", "bad", "broken"];
const IMPROVING_VERBS: &[&str] = &["improv*", "reduce~", "better", "regress*", "optimi*", "lower~"];

/// A name such as `initialize_cache` does not count, but an exception's, a quoted message and a compiler's warning do.
fn speaks_of_initializing(clause: &Clause) -> Option<Mention> {
    if clause.word.text.starts_with("-W") {
        return clause.word.ends_with("uninitialized").then_some((Initialization, true));
    } else if clause.word.ends_with("error") || clause.word.ends_with("exception") {
        // `initialize_with_error` is a function.
        let is_a_function = clause.phrase.ends_with('e') && clause.suffix.starts_with('_');
        return (!is_a_function).then_some((Initialization, false));
    }
    let is_in_message =
        clause.prefix.is_empty() && clause.suffix.is_empty() && clause.before.last().is_some_and(|word| word.is_code);
    // "Avoid initializing the gauge" saves work, unless it says what went wrong.
    if clause.follows(&["avoid~"], 1)
        && clause.word.is("initiali*")
        && clause.word.ends_with("ing")
        && !clause.sentence_has(&["twice", "again", "times", "before", "fix~"])
    {
        return None;
    }
    // Ruby calls an unknown name an "uninitialized constant".
    ((!clause.word.is_code || is_in_message) && !clause.next_is(&["constant"]))
        .then(|| (Initialization, repairs_initialization(clause)))
}

/// "Initialize the counter", "it was not initialized", but not "use uninitialized memory", which is a speed-up.
fn repairs_initialization(clause: &Clause) -> bool {
    if clause.word.is("un*") || clause.word.ends_with("uninitialized") {
        return !clause.starts_with(&["use~", "allow~", "support~", "replace~"]) && !clause.word.is_code
            || clause.follows(&["of"], 3)
            || clause.sentence_has(&["warning~"]);
    }
    // "Don't initialize" mostly saves work, but "don't re-initialize" keeps a state from being lost.
    let is_repeated = is_one_of(clause.prefix, &["re", "re-"]) || clause.sentence_has(&["twice", "times"]);
    let is_owed = clause.follows(&["should", "must", "need~", "forgot*", "forget", "fail*", "unable"], 4)
        || (clause.word.ends_with("ed") && clause.follows(&["ensure~", "sure"], 8));
    sets_a_variable(clause)
        || (clause.is_denied(3) && (clause.word.ends_with("ed") || clause.follows(&["does*"], 2) || is_repeated))
        || (is_owed && !clause.is_denied(4))
        || (clause.word.ends_with("ed") && clause.next_is(&["before", "twice"]))
        || (clause.sentence_has(&["warning~"]) && !clause.word.ends_with("ion"))
        || clause.follows(FAULT_ADJECTIVES, 1)
        || clause.next_is(&["issue~", "problem~", "race~", "bug~", "failure~", "thread-safe"])
}

/// "Initialize the counter", but neither "initialize the repository" nor "initialize `x` with a constructor".
fn sets_a_variable(clause: &Clause) -> bool {
    const NO_STATE: &[&str] = &[
        "repo", "repository", "project", "crate", "package", "website", "submodule~", "git", "new", "support",
        "commit", "file~", "version", "branch", "code", "plugin~",
    ];
    const OTHER_AIMS: &[&str] = &["via", "using", "with", "only", "once", "lazy", "lazily", "instead"];
    const STRESSING_WORDS: &[&str] = &["always", "properly", "fully", "explicitly", "also", "actually", "really"];
    let is_order = clause.word.ends_with("ize") || clause.word.ends_with("ise") || clause.word.is("init");
    let leads = clause.lead().iter().all(|word| word.is_in(STRESSING_WORDS));
    let is_other = |word: &Word| word.is_in(NO_STATE) || word.is_version() || is_file_or_host(word.text);
    // A bare "init pump" starts a new part.
    let is_state = !clause.object.is_empty()
        && !clause.next_is(JOINTS)
        && !clause.object.iter().any(is_other)
        && (clause.phrase.len() > 4 || clause.after.len() > 2);
    is_order && leads && is_state && !clause.sentence_has(OTHER_AIMS)
}

/// In notes "init" is mostly a command or a kind of container, and "initializer" a part of a language. Titles shorten
/// "initialization" so.
fn speaks_of_init(clause: &Clause) -> Option<Mention> {
    const OTHER_THINGS: &[&str] = &[
        "container~", "script~", "system~", "process", "command~", "subcommand", "file~", "hook~", "list~", "block~",
        "template~", "commit",
    ];
    let ends_phrase = clause.object.is_empty();
    let is_faulty = (clause.follows(FAULT_ADJECTIVES, 2) && ends_phrase) || clause.next_is(&["order*", "race~"]);
    let is_a_time = ends_phrase && clause.follows(&["during", "at", "after", "before", "static", "lazy"], 1);
    let is_short_form = is_a_time || clause.next_is(&["routine", "code", "value~"]) || clause.passage.is_title;
    let is_meant = is_faulty || (clause.word.is("init") && is_short_form && !clause.next_is(OTHER_THINGS));
    let is_repair = is_faulty || (clause.passage.is_title && repairs_initialization(clause));
    (is_meant && clause.prefix.is_empty() && clause.suffix.is_empty()).then_some((Initialization, is_repair))
}

/// Not in "race detector", "leaky bucket" or "crash-loop", which name other things.
fn is_a_fault(clause: &Clause) -> bool {
    const OTHER_THINGS: &[&str] = &[
        "detect*", "check*", "sanitizer", "test~", "relu", "bucket", "report*", "handler~", "message~", "log~", "dump~",
    ];
    let is_compound = !clause.suffix.is_empty() && !clause.suffix.starts_with("-cond");
    !is_compound && !clause.next_is(OTHER_THINGS)
}

/// "No longer panics" and "crash when the tank is empty" are repairs, and "panic if the tank is empty" is a design.
fn is_unwanted(clause: &Clause) -> bool {
    let is_a_report = clause.voice == Some(Voice::Active) && !clause.word.is("panic~");
    is_a_report
        || clause.is_denied(3)
        || has(clause.before, &["instead", "rather", "would", "could", "cause~", "avoid~", "prevent~", "stop~"])
}

fn speaks_of_speed(clause: &Clause) -> Option<Mention> {
    let is_a_circumstance = clause.word.is_in(&["slow", "slower"]) && clause.follows(&["on", "for", "with"], 1);
    let is_gain = clause.word.is_in(&["faster", "speed*", "sped", "quadratic"])
        || clause.follows(&["too", "very"], 1)
        || ["优化", "提升", "改善", "高速化"].iter().any(|word| clause.word.text.contains(word));
    (!is_a_circumstance).then(|| (Performance, is_gain || clause.sentence_has(IMPROVING_VERBS)))
}

fn speaks_of_consumption(clause: &Clause) -> Option<Mention> {
    let is_improved = clause.follows(IMPROVING_VERBS, 3);
    (is_improved || clause.follows(&["high", "increase~", "excessive"], 2)).then_some((Performance, is_improved))
}
