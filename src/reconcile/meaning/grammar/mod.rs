//! The one grammar by which warnings, topics and events are read from an entry's words.
//!
//! A rule names the phrases that it is about, and judges the clause round each place where a text has one.

mod clause;
mod sentences;

use std::cell::OnceCell;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

pub use self::clause::{Clause, Voice, has, head};
pub use self::sentences::Word;
use crate::model::{Entry, Origin};
use crate::parse::text::{is_one_of, strip_prefix_any_case};

/// A verb after one of these starts its sentence, as in "kubelet: remove".
pub const LABEL_ENDS: &[&str] = &[":", ")", "]"];
/// These may stand before the verb that says what the entry does.
pub const SPEAKERS: &[&str] =
    &["we", "we've", "we're", "have", "has", "this", "it", "release", "version", "change", "pr", "commit", "patch"];
pub const ADVERBS: &[&str] = &[
    "also", "finally", "completely", "totally", "entirely", "fully", "officially", "formally", "now", "effectively",
    "permanently", "explicitly", "runtime", "doc-only", "soft", "hard", "therefore", "thus", "all", "both",
    "additionally", "likely",
];
pub const HELPERS: &[&str] = &["has", "have", "had", "do", "does", "did", "longer"];
pub const PASSIVE_HELPERS: &[&str] = &["is", "are", "was", "were", "be", "been", "being", "got", "now", "considered"];
pub const FUTURE_HELPERS: &[&str] = &["will", "going", "to", "scheduled"];
pub const MODALS: &[&str] = &["can", "could", "should", "would", "must", "may", "might", "cannot"];
pub const JOINTS: &[&str] = &["and", ","];
pub const CONDITIONS: &[&str] =
    &["when", "whenever", "if", "unless", "until", "once", "while", "where", "whether", "after", "before"];
pub const REASON_WORDS: &[&str] = &["since", "because"];
pub const FAVOUR: &[&str] = &["favor", "favour"];
pub const PHRASE_ENDS: &[&str] = &[
    "from", "in", "for", "of", "to", "on", "at", "as", "by", "with", "without", "that", "which", "since", "because",
    "so", "upon", "during", "via", "but", "using", "into", "inside", "around", "about", "under", "between", "instead",
    "(", ":",
];
pub const PRONOUNS: &[&str] = &["it", "they", "this", "these", "those", "them"];

pub const FIX_VERBS: &[&str] = &["fix~", "resolve~", "correct~"];
pub const REMOVAL_VERBS: &[&str] = &["remove~", "drop~", "delete~", "retire~", "discontinue~"];
pub const UNDOING_VERBS: &[&str] = &["revert~", "restore~", "undo", "reintroduce~", "delay~", "postpone~"];
pub const AVOIDING_VERBS: &[&str] = &[
    "avoid~", "prevent~", "silence~", "suppress~", "ignore~", "stop~", "replace~", "use", "switch~", "migrate~",
    "address~", "handle~",
];

/// In bytes. It keeps the search linear in a text with no spaces.
const MAX_ENDING: usize = 40;

/// A text, which is cut into words only once a rule's phrase is found in it.
pub struct Passage<'a> {
    pub text: &'a str,
    /// The same with its markup, which shows what is code.
    raw: &'a str,
    /// The same as phrases are searched in it.
    folded: Vec<u8>,
    /// A commit's title is written for developers, and tells of private code as often as not.
    pub is_title: bool,
    words: OnceCell<Vec<Word<'a>>>,
}

impl<'a> Passage<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, raw: text, folded: folded(text), is_title: false, words: OnceCell::new() }
    }

    pub fn of(entry: &'a Entry) -> Self {
        Self { raw: &entry.raw, is_title: entry.origin == Origin::Commits, ..Self::new(&entry.text) }
    }

    pub fn words(&self) -> &[Word<'a>] {
        self.words.get_or_init(|| sentences::words(self.text, self.raw))
    }
}

pub struct Rule<V> {
    name: &'static str,
    phrases: &'static [&'static str],
    verdict: fn(&Clause) -> Option<V>,
    reads_code: bool,
}

/// `phrases` are written as [`Phrases`] describes.
pub const fn rule<V>(name: &'static str, phrases: &'static [&str], verdict: fn(&Clause) -> Option<V>) -> Rule<V> {
    Rule { name, phrases, verdict, reads_code: false }
}

impl<V> Rule<V> {
    /// Other rules pass over code, since `remove` in backticks removes nothing.
    pub const fn also_in_code(self) -> Self {
        Self { reads_code: true, ..self }
    }
}

/// What a rule made of one clause.
#[derive(Clone, Copy)]
pub struct Finding<'a, V> {
    pub rule: &'static str,
    pub verdict: V,
    pub clause: Clause<'a>,
}

/// Tables of rules, with one search for all their phrases.
pub struct Rules<V: 'static> {
    rules: Vec<&'static Rule<V>>,
    phrases: Phrases,
}

impl<V> Rules<V> {
    pub fn new(tables: &[&'static [Rule<V>]]) -> Self {
        let rules: Vec<_> = tables.iter().copied().flatten().collect();
        Self { phrases: Phrases::new(rules.iter().map(|rule| rule.phrases)), rules }
    }

    /// In the order of the text.
    pub fn findings<'a>(&'a self, passage: &'a Passage<'a>) -> impl Iterator<Item = Finding<'a, V>> {
        self.findings_before(passage, usize::MAX)
    }

    pub fn findings_before<'a>(&'a self, passage: &'a Passage<'a>, end: usize) -> impl Iterator<Item = Finding<'a, V>> {
        // Several rules judge one verb, and share its clause.
        let mut last = (0..0, None);
        self.phrases.find(passage, end).filter_map(move |(index, place)| {
            if last.0 != place {
                last = (place.clone(), Clause::at(passage, place));
            }
            let rule = self.rules[index];
            let clause = last.1.as_ref().filter(|clause| rule.reads_code || !clause.word.is_code)?;
            Some(Finding { rule: rule.name, verdict: (rule.verdict)(clause)?, clause: *clause })
        })
    }

    /// False if the text has no rule's phrase, so that no part of it can give a finding.
    pub fn may_apply_to(&self, text: &str) -> bool {
        self.phrases.find(&Passage::new(text), usize::MAX).next().is_some()
    }
}

/// Finds the phrases of several lists in one pass, as whole words in any case.
///
/// `remove~` stands for the regular forms of a word, `deprecat*` for any ending, and `*warning` for any start.
/// A space also stands for a hyphen.
pub struct Phrases {
    /// For each of the automaton's patterns, the index of its list and its phrase.
    listed: Vec<(usize, &'static str)>,
    automaton: AhoCorasick,
}

impl Phrases {
    pub fn new(lists: impl IntoIterator<Item = &'static [&'static str]>) -> Self {
        let lists = lists.into_iter().enumerate();
        let listed = Vec::from_iter(lists.flat_map(|(index, list)| list.iter().map(move |&phrase| (index, phrase))));
        let patterns = listed.iter().map(|(_, phrase)| folded(root(phrase)));
        let automaton = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).prefilter(false).build(patterns);
        Self { listed, automaton: automaton.expect("the phrases are few and short") }
    }

    /// Gives the index of each phrase's list, and its place, for the phrases that are there by the byte `end`.
    pub fn find(&self, passage: &Passage, end: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
        let Passage { text, folded, .. } = passage;
        self.automaton.find_overlapping_iter(&folded[..end.min(text.len())]).filter_map(|found| {
            let (list, phrase) = self.listed[found.pattern()];
            let (before, root, after) = (&text[..found.start()], &text[found.range()], &text[found.end()..]);
            // Signs, and scripts such as Chinese, need no space round them.
            let is_letter = |c: char| c.is_ascii_alphanumeric();
            let starts_earlier = root.starts_with(is_letter) && before.ends_with(is_letter) && !phrase.starts_with('*');
            let letters = after.bytes().take(MAX_ENDING).take_while(u8::is_ascii_alphanumeric).count();
            let ending = if root.ends_with(is_letter) { &after[..letters] } else { "" };
            (!starts_earlier && takes_ending(phrase, ending)).then(|| (list, found.start()..found.end() + ending.len()))
        })
    }
}

/// In lower case, with spaces for hyphens. An automaton for every spelling takes twice as long to build.
fn folded(text: &str) -> Vec<u8> {
    text.bytes().map(|byte| if byte == b'-' { b' ' } else { byte.to_ascii_lowercase() }).collect()
}

/// Whether a word is the listed one, which may end in `~` or `*`.
fn fits(written: &str, listed: &str) -> bool {
    strip_prefix_any_case(written, root(listed)).is_some_and(|ending| takes_ending(listed, ending))
}

/// What all forms have in common.
fn root(listed: &str) -> &str {
    let end = match listed.as_bytes() {
        [.., b'e' | b'y', b'~'] => listed.len() - 2,
        [.., b'~' | b'*'] => listed.len() - 1,
        _ => listed.len(),
    };
    &listed[usize::from(listed.starts_with('*'))..end]
}

fn takes_ending(listed: &str, ending: &str) -> bool {
    match listed.as_bytes() {
        [.., b'*'] => true,
        [.., b'e', b'~'] => is_one_of(ending, &["e", "es", "ed", "ing"]),
        [.., b'y', b'~'] => is_one_of(ending, &["y", "ys", "yed", "ying", "ies", "ied"]),
        [.., last, b'~'] => {
            let after_doubling = ending.strip_prefix([char::from(*last), char::from(last.to_ascii_uppercase())]);
            is_one_of(ending, &["", "s", "es"]) || is_one_of(after_doubling.unwrap_or(ending), &["ed", "ing"])
        }
        _ => ending.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_in_its_forms_and_only_as_whole_words() {
        let phrases = Phrases::new([&["drop~", "retire~", "copy~", "bc break", "*warning", "deprecat*", "弃用"][..]]);
        let text = "Dropped dropdown raindrop RETIRING retiree copies BC-break SootWarning deprecations a弃用b";
        let found: Vec<&str> = phrases.find(&Passage::new(text), usize::MAX).map(|(_, place)| &text[place]).collect();
        assert_eq!(found, ["Dropped", "RETIRING", "copies", "BC-break", "Warning", "deprecations", "弃用"]);
    }
}
