//! What a fix is about: the topics that relhist knows, and those that the user names in `relhist.toml`.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

use self::Topic::{Crash, Initialization, Leak, Performance, Race};
use super::grammar::*;
use super::warnings::upkeep;
use crate::model::{Entry, Fact, Kind, KindSource};
use crate::named_enum::named_enum;
use crate::parse::text::{is_one_of, words};
use crate::symbols::{has_token, is_file_or_host};

pub const TOPIC_NAMES: &[&str] = Topic::NAMES;

/// Kept in the store as JSON, so a field may be added but never renamed.
#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UserTopic {
    pub name: String,
    /// A fix that [`mentions`] any of these is about the topic,
    pub words: Vec<String>,
    /// unless it also mentions one of these.
    #[serde(default)]
    pub unless: Vec<String>,
}

impl UserTopic {
    /// `earlier` are the topics above it in the file.
    pub fn validate(&self, earlier: &[Self]) -> Result<(), String> {
        let name = self.name.trim();
        let mut taken = earlier.iter().map(|other| other.name.trim()).chain(TOPIC_NAMES.iter().copied());
        if name.is_empty() || name.contains(';') {
            Err("a topic needs a name, with no `;` in it".to_owned())
        } else if taken.any(|other| other.eq_ignore_ascii_case(name)) {
            Err(format!("there is already a topic `{name}`; give this one another name"))
        } else if self.words.is_empty() || self.words.iter().chain(&self.unless).any(|it| words(it).next().is_none()) {
            Err(format!("the topic `{name}` needs `words`, and neither they nor `unless` may hold an empty text"))
        } else {
            Ok(())
        }
    }
}

/// The entry must have its final kind and flags. `own` are the user's topics.
pub fn assign_topics(entry: &mut Entry, own: &[UserTopic]) {
    let is_fix = entry.kind == Kind::Fix || entry.is_security;
    if entry.is_warning || entry.kind == Kind::KnownIssue {
        return;
    }
    let mut found = topics_of(entry, is_fix);
    for topic in own.iter().filter(|_| is_fix) {
        let first_said = |list: &[String]| list.iter().find(|words| mentions(&entry.text, words)).cloned();
        let said = first_said(&topic.words).filter(|_| first_said(&topic.unless).is_none());
        found.extend(said.map(|words| (topic.name.trim(), "it has the words of the user's topic", words)));
    }
    found.sort_by_key(|(name, ..)| *name);
    found.dedup_by_key(|(name, ..)| *name);
    entry.topics = found.iter().map(|(name, ..)| name.to_string()).collect();
    for (name, rule, evidence) in found {
        entry.reasons.add(Fact::Topic, rule, format!("{name}: {evidence}"));
    }
}

/// Whether the text has all the words, in any order and form: "certificate rotation" is in "rotating certificates".
///
/// A word with signs, digits or letters of another script must stand there as it is, in any case. One that
/// ends in `*` is a prefix.
pub fn mentions(text: &str, wanted: &str) -> bool {
    let (text, wanted, stemmer) = (text.to_lowercase(), wanted.to_lowercase(), Stemmer::create(Algorithm::English));
    let is_there = |wanted: &str| {
        if let Some(start) = wanted.strip_suffix('*') {
            return text.match_indices(start).any(|(at, _)| !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()));
        }
        if !wanted.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return has_token(&text, wanted);
        }
        // Stemming is slow, and never changes a word's first letter.
        let stem = stemmer.stem(wanted);
        text.split(|c: char| !c.is_ascii_alphanumeric())
            .any(|word| word.starts_with(&wanted[..1]) && stemmer.stem(word) == stem)
    };
    !wanted.trim().is_empty() && wanted.split_whitespace().all(is_there)
}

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
fn topics_of(entry: &Entry, is_fix: bool) -> Vec<(&'static str, &'static str, String)> {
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
    if !found.is_empty() && !entry.is_security && (entry.is_upkeep || upkeep(&passage).is_some()) {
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
        "commit", "file~", "version", "branch", "code", "plugin~", "implementation",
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Origin;
    use crate::reconcile::meaning::classify;

    fn topics(own: &[UserTopic], raw: &str) -> String {
        let mut entry = Entry { text: raw.replace('`', ""), raw: raw.to_owned(), ..Entry::default() };
        classify(&mut entry);
        assign_topics(&mut entry, own);
        entry.topics.join(" ")
    }

    fn tls() -> UserTopic {
        let list = |words: &[&str]| words.iter().map(|word| word.to_string()).collect();
        UserTopic { name: "tls".into(), words: list(&["certificate rotation", "x509"]), unless: list(&["restart"]) }
    }

    #[test]
    fn a_fix_has_the_topics_that_it_speaks_of() {
        for (text, expected) in [
            ("Fix a race in the valve's initialisation", "initialization race"),
            ("pump: always initialize the counter", "initialization"),
            ("Don't re-initialize the dimmer on a restart", "initialization"),
            ("Silence a -Wmaybe-uninitialized warning", "initialization"),
            ("Fix the `failed to initialize the pump` error", "initialization"),
            ("Fix the init order of the lamps", "initialization"),
            ("修复初始化时的崩溃", "crash initialization"),
            ("Change the pump to make sure that it is initialized", "initialization"),
            ("Plug a memory leak", "leak"),
            ("Fix an ExceptionInInitializerError", "initialization"),
            ("Fix an UninitializedPropertyAccessException", "initialization"),
            ("初期化の順序を修正", "initialization"),
            ("Add a lock to prevent a deadlock", "race"),
            ("The pump no longer panics on an empty tank", "crash"),
            ("Make the pump faster", "performance"),
            ("perf: cache the index", "performance"),
        ] {
            assert_eq!(topics(&[], text), expected, "{text}");
        }
    }

    #[test]
    fn a_title_needs_no_word_for_a_fix_and_may_say_init() {
        for (title, expected) in [
            ("Initialize the list of valves", true),
            ("Forgot to initialize the gauge", true),
            ("The pump should initialize its gauge", true),
            ("pump: init the gauge before the first read", true),
            ("Fix the gauge init on BSD", true),
            ("Remove an uninitialized warning", true),
            ("Actually initialize the gauge", true),
            ("Solve an error on initialisation", true),
            ("Make the gauge's init thread-safe", true),
            ("Init and activate the dev shell", false),
            ("Avoid initializing the gauge twice", true),
            ("Fix a TypeInitializer issue", true),
            ("Avoid initializing the gauge", false),
            ("Fixes #11 -- support initializing a gauge from a list", false),
            ("Fix the init script", false),
            ("Using UNINITIALIZED", false),
            ("Init pump", false),
            ("Initialize the gauge lazily", false),
            ("No need to initialize the gauge", false),
            ("Simplify initialization", false),
            ("Fix uninitialized memory in the tests", false),
        ] {
            let mut entry = Entry { text: title.to_owned(), origin: Origin::Commits, ..Entry::default() };
            classify(&mut entry);
            assign_topics(&mut entry, &[]);
            assert_eq!(entry.topics == ["initialization"], expected, "{title}");
        }
    }

    #[test]
    fn features_names_speed_ups_and_typos_have_none() {
        for text in [
            "Add a hook for initialization",
            "Fix the initial size of an init container",
            "Fix `initialize_cache` and pkg/initialize",
            "Fix the result of light_or_initialize_with_error",
            "Don't initialize the spare tank",
            "Use uninitialized memory for the buffer",
            "Avoid needless initialization of the buffer",
            "Initialize the repository",
            "Initialize `wick` with a constructor",
            "Revert \"Fix a leak\"",
            "Fix a typo in the page on initialization",
            "Fix the leaky bucket and the race detector",
            "Panic if the tank is empty",
        ] {
            assert_eq!(topics(&[], text), "", "{text}");
        }
    }

    #[test]
    fn a_users_topic_takes_fixes_with_its_words_in_any_form() {
        let texts = ["Fix rotating certificates", "Fix X509", "Fix log rotation", "Add x509", "Fix x509 on restarts"];
        assert_eq!(texts.map(|text| topics(&[tls()], text)), ["tls", "tls", "", "", ""]);
        assert!(
            mentions("Fix kube-proxy, 修复证书", "Kube-Proxy 证书") && !mentions("Fix the kube proxy", "kube-proxy")
        );
    }

    #[test]
    fn a_topic_needs_words_and_a_name_of_its_own() {
        assert_eq!(tls().validate(&[]), Ok(()));
        assert!(tls().validate(&[tls()]).is_err());
        assert!(UserTopic { name: "Leak".into(), ..tls() }.validate(&[]).is_err());
        assert!(UserTopic { words: Vec::new(), ..tls() }.validate(&[]).is_err());
    }
}
