//! What a fix is about: the topics that relhist knows, and those that the user names in `relhist.toml`.

mod known;

use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

use crate::model::{Entry, Fact, Kind};
use crate::parse::text::words;
use crate::symbols::has_token;

pub const TOPIC_NAMES: &[&str] = known::Topic::NAMES;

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
    let mut found = known::topics_of(entry, is_fix);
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
