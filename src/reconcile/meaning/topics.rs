//! What a fix is about: the topics that relhist knows, and those that the user names in `relhist.toml`.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

use self::Topic::{Crash, Initialization, Leak, Performance, Race};
use super::grammar::*;
use crate::model::{Entry, Fact, Kind, KindSource};
use crate::named_enum::named_enum;
use crate::parse::text::words;
use crate::symbols::has_token;

named_enum!(Topic {
    Initialization = "initialization", Leak = "leak", Race = "race", Crash = "crash", Performance = "performance"
});
pub const TOPIC_NAMES: &[&str] = Topic::NAMES;

/// A topic that the words name, and whether they also show a repair, as those of an entry of no known kind must.
type Mention = (Topic, bool);

const RULES: &[Rule<Mention>] = &[
    rule("it speaks of initializing", INITIALIZING, speaks_of_initializing).also_in_code(),
    rule("it speaks of an init that is no command", &["init", "initializer~"], speaks_of_init),
    rule("it names an error of initialization", INITIALIZATION_ERRORS, |_| Some((Initialization, false)))
        .also_in_code(),
    rule("it speaks of a leak", &["leak~", "leakage", "leaky", "memleak~"], |clause| {
        is_a_fault(clause).then_some((Leak, true))
    }),
    rule("it speaks of a race or a deadlock", RACES, |clause| is_a_fault(clause).then_some((Race, true))),
    rule("it speaks of concurrent use", CONCURRENT_USE, |_| Some((Race, false))),
    rule("it speaks of a crash", CRASHES, |clause| is_a_fault(clause).then(|| (Crash, is_unwanted(clause)))),
    rule("it names an error that crashes", &["nullpointerexception"], |clause| Some((Crash, is_unwanted(clause))))
        .also_in_code(),
    rule("it speaks of speed", SPEED, speaks_of_speed),
    rule("it speaks of what a program consumes", CONSUMPTION, speaks_of_consumption),
    rule("it has a foreign word for initializing", &["初始化", "初期化"], |clause| {
        foreign(Initialization, clause)
    })
    .also_in_code(),
    rule("it has a foreign word for a leak", &["泄漏", "泄露", "リーク"], |_| Some((Leak, true))).also_in_code(),
    rule(
        "it has a foreign word for a race",
        &["死锁", "竞态", "竞争", "デッドロック", "競合状態"],
        |_| Some((Race, true)),
    )
    .also_in_code(),
    rule("it has a foreign word for a crash", &["崩溃", "闪退", "クラッシュ"], |clause| {
        foreign(Crash, clause)
    })
    .also_in_code(),
    rule("it has a foreign word for speed", &["性能", "卡顿", "パフォーマンス", "高速化"], |clause| {
        foreign(Performance, clause)
    })
    .also_in_code(),
];

const INITIALIZING: &[&str] = &[
    "*initialize~", "*initialise~", "*initialization~", "*initialisation~", "*initaliz*", "*initiliz*", "*intializ*",
    "uninit", "uninited", "reinit",
];
const INITIALIZATION_ERRORS: &[&str] = &[
    "*initializationerror",
    "*initializationexception",
    "*initializedexception",
    "*initializederror",
    "*initializererror",
    "uninitializedpropertyaccessexception",
];
const RACES: &[&str] = &["race~", "racy", "deadlock~", "dead lock~", "livelock~", "toctou"];
const CONCURRENT_USE: &[&str] = &[
    "thread safe*", "threadsafe*", "concurrent map", "concurrent modifi*", "concurrently modifi*",
    "concurrent access*", "concurrent writ*", "concurrent read*",
];
const CRASHES: &[&str] = &[
    "crash~", "crasher~", "panic~", "panick*", "segfault*", "segv", "sigsegv", "sigabrt", "sigbus", "npe", "npes",
    "segmentation fault~", "segmentation violation", "nil pointer", "null pointer", "nil deref*", "null deref*",
    "null ptr deref*",
];
const SPEED: &[&str] = &[
    "performance~", "perf", "slow~", "slower", "slowly", "slowness", "slowdown~", "faster", "speed up", "speeds up",
    "sped up", "speedup~", "quadratic", "exponential time", "exponential blow*", "exponential complexity",
];
const CONSUMPTION: &[&str] = &[
    "latency", "throughput", "cpu usage", "cpu consumption", "memory usage", "memory use", "memory consumption",
    "memory footprint",
];
const FAULT_ADJECTIVES: &[&str] = &["missing", "double", "incorrect", "wrong", "proper", "correct", "bad", "broken"];
const FAULT_NOUNS: &[&str] = &["error~", "fail*", "order*", "issue~", "problem~", "race~", "bug~"];
const IMPROVING_VERBS: &[&str] = &["improv*", "reduce~", "better", "regress*", "optimi*", "lower~"];

/// A name such as `initialize_cache` does not count, but a quoted message or a compiler's warning does.
fn speaks_of_initializing(clause: Clause) -> Option<Mention> {
    if clause.word.text.starts_with("-W") {
        return clause.word.ends_with("uninitialized").then_some((Initialization, true));
    }
    let is_in_message =
        clause.prefix.is_empty() && clause.suffix.is_empty() && clause.before.last().is_some_and(|word| word.is_code);
    // Ruby calls an unknown name an "uninitialized constant".
    ((!clause.word.is_code || is_in_message) && !clause.next_is(&["constant"]))
        .then(|| (Initialization, repairs_initialization(clause)))
}

/// "Initialize the counter", "it was not initialized", but not "use uninitialized memory", which is a speed-up.
fn repairs_initialization(clause: Clause) -> bool {
    if clause.word.is("un*") || clause.word.ends_with("uninitialized") {
        return clause
            .precedes(&["var*", "value~", "warning~", "read~", "field~", "member~", "access~", "pointer~"], 2)
            || clause.follows(&["handle~", "silence~", "suppress~", "guard~", "of", "used", "read~", "against"], 3)
            || clause.is_denied(4);
    }
    let is_order = clause.word.is_in(&["initialize", "initialise"]) || clause.word.ends_with("-initialize");
    let leads = clause.subject().iter().all(|word| word.is_in(&["always", "properly", "only", "zero", "null"]))
        && !clause.follows(&["to"], 1);
    let starts_something =
        has(clause.object(), &["repo", "repository", "project", "package"]) || clause.object().is_empty();
    (is_order && leads && !starts_something && !clause.sentence_has(&["lazily", "lazy"]))
        || (clause.is_denied(3) && (clause.word.ends_with("ed") || clause.follows(&["does*"], 2)))
        || clause.sentence_has(&["warning~"])
        || clause.starts_with(&["ensure~"])
        || (clause.starts_with(&["make"]) && has(clause.before, &["sure"]))
        || clause.follows(&["fail*", "unable"], 2)
        || clause.follows(FAULT_ADJECTIVES, 1)
        || clause.next_is(FAULT_NOUNS)
}

/// Alone, "init" is mostly a command or a kind of container, and "initializer" a part of a language.
fn speaks_of_init(clause: Clause) -> Option<Mention> {
    let ends_phrase = clause.object().is_empty();
    let is_faulty = (clause.follows(FAULT_ADJECTIVES, 2) && ends_phrase) || clause.next_is(&["order*", "race~"]);
    let is_a_time = ends_phrase && clause.follows(&["during", "at", "after", "before", "static", "lazy"], 1);
    let is_meant =
        is_faulty || (clause.word.is("init") && (is_a_time || clause.next_is(&["routine", "code", "value~"])));
    (is_meant && clause.prefix.is_empty() && clause.suffix.is_empty()).then_some((Initialization, is_faulty))
}

/// Not in "race detector", "leaky bucket" or "crash-loop", which name other things.
fn is_a_fault(clause: Clause) -> bool {
    const OTHER_THINGS: &[&str] = &[
        "detect*", "check*", "sanitizer", "test~", "relu", "bucket", "report*", "handler~", "message~", "log~", "dump~",
    ];
    let is_compound = !clause.suffix.is_empty() && !clause.suffix.starts_with("-cond");
    !is_compound && !clause.next_is(OTHER_THINGS)
}

/// "No longer panics" and "crash when the tank is empty" are repairs, and "panic if the tank is empty" is a design.
fn is_unwanted(clause: Clause) -> bool {
    let is_a_report = clause.voice() == Some(Voice::Active) && !clause.word.is("panic~");
    is_a_report
        || clause.is_denied(3)
        || has(clause.before, &["instead", "rather", "would", "could", "cause~", "avoid~", "prevent~", "stop~"])
}

fn speaks_of_speed(clause: Clause) -> Option<Mention> {
    let is_a_circumstance = clause.word.is_in(&["slow", "slower"]) && clause.follows(&["on", "for", "with"], 1);
    let is_gain = clause.word.is_in(&["faster", "speed*", "sped", "quadratic"]) || clause.follows(&["too", "very"], 1);
    (!is_a_circumstance).then(|| (Performance, is_gain || clause.sentence_has(IMPROVING_VERBS)))
}

fn speaks_of_consumption(clause: Clause) -> Option<Mention> {
    let is_improved = clause.follows(IMPROVING_VERBS, 3);
    (is_improved || clause.follows(&["high", "increase~", "excessive"], 2)).then_some((Performance, is_improved))
}

fn foreign(topic: Topic, clause: Clause) -> Option<Mention> {
    let repairs: &[&str] = if topic == Performance {
        &["优化", "提升", "改善", "高速化"]
    } else {
        &["修正", "修复", "修復"]
    };
    let is_beside = |word: &&str| clause.quote().contains(word) || clause.suffix.contains(word);
    Some((topic, repairs.iter().any(is_beside)))
}

/// What an entry does instead of mending the program.
#[derive(PartialEq)]
enum Purpose {
    Wording,
    Speed,
}

const OTHER_PURPOSES: &[Rule<Purpose>] = &[
    rule(
        "it mends words",
        &["typo~", "spelling", "grammar in", "comment~", "doc~", "documentation", "docstring~"],
        |clause| {
            let is_object = clause.starts_with(FIX_VERBS) && head(&clause.subject()).len() == clause.subject().len();
            (is_object || clause.word.is_in(&["typo~", "spelling"])).then_some(Purpose::Wording)
        },
    ),
    rule(
        "it is a speed-up",
        &[
            "faster", "duplicate~", "speed*", "performance", "perf", "optimi*", "overhead", "unnecessar*",
            "redundant*", "needless*",
        ],
        |clause| {
            (!clause.starts_with(FIX_VERBS) && !clause.sentence_has(&["crash~", "leak~", "race~"]))
                .then_some(Purpose::Speed)
        },
    ),
];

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

pub struct Topics {
    own: Vec<UserTopic>,
}

impl Topics {
    pub fn new(own: &[UserTopic]) -> Self {
        Self { own: own.to_vec() }
    }

    /// The entry must have its final kind and flags.
    pub fn assign(&self, entry: &mut Entry) {
        let is_fix = entry.kind == Kind::Fix || entry.is_security;
        let mut found: Vec<(&str, &'static str, String)> = Vec::new();
        if entry.is_warning || entry.kind == Kind::KnownIssue {
            return entry.topics.clear();
        }
        if entry.kind == Kind::Performance {
            found.push((Performance.name(), "it is of that kind", entry.kind.name().to_owned()));
        }
        if is_fix || [Kind::Other, Kind::Change].contains(&entry.kind) || entry.kind_source == KindSource::Text {
            found.extend(known_topics(entry, is_fix));
        }
        for topic in self.own.iter().filter(|_| is_fix) {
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
}

fn known_topics(entry: &Entry, is_fix: bool) -> Vec<(&'static str, &'static str, String)> {
    static MENTIONS: LazyLock<Rules<Mention>> = LazyLock::new(|| Rules::new(&[RULES]));
    static PURPOSES: LazyLock<Rules<Purpose>> = LazyLock::new(|| Rules::new(&[OTHER_PURPOSES]));
    let passage = Passage::new(&entry.text, &entry.raw);
    let is_mended = |finding: &Finding<Mention>| match entry.kind {
        _ if is_fix => true,
        Kind::Other | Kind::Change => finding.verdict.1,
        // "Add a lock to prevent a race" is a feature only by its first verb.
        _ => finding.clause.follows(&["prevent~", "avoid~", "fix~"], 3) || finding.clause.follows(&["missing"], 1),
    };
    let mut found: Vec<_> = MENTIONS.findings(&passage).filter(is_mended).collect();
    if !found.is_empty() {
        let purposes: Vec<Purpose> = PURPOSES.findings(&passage).map(|finding| finding.verdict).collect();
        let is_surely_a_fix = is_fix && entry.kind_source != KindSource::Text;
        let is_speed_up = purposes.contains(&Purpose::Speed) && !is_surely_a_fix;
        found.retain(|finding| {
            !purposes.contains(&Purpose::Wording) && !(is_speed_up && finding.verdict.0 == Initialization)
        });
    }
    found.iter().map(|finding| (finding.verdict.0.name(), finding.rule, finding.clause.quote().to_owned())).collect()
}

/// Whether the text has all the words, in any order and form: "certificate rotation" is in "rotating certificates".
///
/// A word with signs, digits or letters of another script must stand there as it is, in any case.
pub fn mentions(text: &str, wanted: &str) -> bool {
    let (text, wanted, stemmer) = (text.to_lowercase(), wanted.to_lowercase(), Stemmer::create(Algorithm::English));
    let is_there = |wanted: &str| {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reconcile::classify;

    fn topics(own: &[UserTopic], raw: &str) -> String {
        let mut entry = Entry { text: raw.replace('`', ""), raw: raw.to_owned(), ..Entry::default() };
        classify(&mut entry);
        Topics::new(own).assign(&mut entry);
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
            ("Silence a -Wmaybe-uninitialized warning", "initialization"),
            ("Fix the `failed to initialize the pump` error", "initialization"),
            ("Fix the init order of the lamps", "initialization"),
            ("修复初始化时的崩溃", "crash initialization"),
            ("Plug a memory leak", "leak"),
            ("Add a lock to prevent a deadlock", "race"),
            ("The pump no longer panics on an empty tank", "crash"),
            ("Make the pump faster", "performance"),
            ("perf: cache the index", "performance"),
        ] {
            assert_eq!(topics(&[], text), expected, "{text}");
        }
    }

    #[test]
    fn features_names_speed_ups_and_typos_have_none() {
        for text in [
            "Add a hook for initialization",
            "Fix the initial size of an init container",
            "Fix `initialize_cache` and pkg/initialize",
            "Use uninitialized memory for the buffer",
            "Avoid needless initialization of the buffer",
            "Initialize the repository",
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
