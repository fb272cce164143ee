//! How rules write their words, and the search for them.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::parse::text::{is_one_of, strip_prefix_any_case};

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
        let (mut listed, mut patterns) = (Vec::new(), Vec::new());
        for (index, list) in lists.into_iter().enumerate() {
            for &phrase in list {
                let joints: &[&str] = if phrase.contains(' ') { &[" ", "-"] } else { &[""] };
                patterns.extend(joints.iter().map(|joint| root(phrase).replace(' ', joint)));
                listed.resize(patterns.len(), (index, phrase));
            }
        }
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA));
        Self { listed, automaton: builder.build(patterns).expect("the phrases are few and short") }
    }

    /// Gives the index of each phrase's list, and its place.
    pub fn find(&self, text: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.automaton.find_overlapping_iter(text).filter_map(|found| {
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

    pub fn first_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.find(text).next().map(|(_, place)| &text[place])
    }
}

/// In bytes. It keeps the search linear in a text with no spaces.
const MAX_ENDING: usize = 40;

/// Whether a word is the listed one, which may end in `~` or `*`.
pub fn fits(written: &str, listed: &str) -> bool {
    strip_prefix_any_case(written, root(listed)).is_some_and(|ending| takes_ending(listed, ending))
}

/// What all forms have in common.
fn root(listed: &str) -> &str {
    match listed.strip_suffix('~') {
        Some(word) => word.strip_suffix(['e', 'y']).unwrap_or(word).trim_start_matches('*'),
        None => listed.trim_matches('*'),
    }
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
        let found: Vec<&str> = phrases.find(text).map(|(_, place)| &text[place]).collect();
        assert_eq!(found, ["Dropped", "RETIRING", "copies", "BC-break", "Warning", "deprecations", "弃用"]);
    }
}
