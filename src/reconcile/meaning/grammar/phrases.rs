//! How rules write their words, and the search for them.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::Passage;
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
pub fn folded(text: &str) -> Vec<u8> {
    text.bytes().map(|byte| if byte == b'-' { b' ' } else { byte.to_ascii_lowercase() }).collect()
}

/// In bytes. It keeps the search linear in a text with no spaces.
const MAX_ENDING: usize = 40;

/// Whether a word is the listed one, which may end in `~` or `*`.
pub fn fits(written: &str, listed: &str) -> bool {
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
