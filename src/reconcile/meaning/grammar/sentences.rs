//! Cuts a text into words, and says which sentence each is in and whether it is code.

use std::ops::Range;

use super::phrases::fits;

/// The signs that shape a sentence. Each is a word of its own, and all others are dropped.
const SIGNS: &[char] = &[',', ':', '(', ')', '[', ']'];
/// Their full stop ends no sentence.
const ABBREVIATIONS: &[&str] = &["e.g", "i.e", "etc", "vs", "cf"];
/// Words of prose that have the shape of identifiers.
const ODDLY_SPELLED_WORDS: &[&str] = &["DoS", "DDoS", "ReDoS", "ACTION_REQUIRED", "BREAKING_CHANGE"];
/// In bytes: how much more text is searched after a code span that was not found, as a wrapped one is not.
const MAX_SEARCH: usize = 1000;

#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    /// Where it starts in the whole text.
    pub start: usize,
    /// The number of its sentence.
    pub sentence: usize,
    /// In a code span, or spelled like a flag or an identifier.
    pub is_code: bool,
}

impl Word<'_> {
    /// Code is never a word of the language, even if it is spelled `remove`.
    pub fn is(self, listed: &str) -> bool {
        !self.is_code && fits(self.text, listed)
    }

    pub fn is_in(self, list: &[&str]) -> bool {
        list.iter().any(|listed| self.is(listed))
    }

    pub fn ends_with(self, ending: &str) -> bool {
        let start = self.text.len().saturating_sub(ending.len());
        self.text.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes())
    }

    pub fn is_version(self) -> bool {
        matches!(self.text.as_bytes(), [b'0'..=b'9', ..] | [b'v' | b'V', b'0'..=b'9', ..])
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }
}

/// `raw` is the same text with its markup.
pub fn words<'a>(text: &'a str, raw: &str) -> Vec<Word<'a>> {
    let mut spans = code_spans(text, raw).into_iter().peekable();
    let (mut words, mut sentence, mut at) = (Vec::new(), 0, 0);
    for chunk in text.split_inclusive([' ', '\n']) {
        let core = core_of(chunk);
        let word = Word { text: &chunk[core.clone()], start: at + core.start, sentence, is_code: false };
        while spans.next_if(|span| span.end <= word.start).is_some() {}
        let is_code = spans.peek().is_some_and(|span| span.start < word.end()) || looks_like_code(word.text);
        let signs = |part: Range<usize>| {
            let start = at + part.start;
            chunk[part].match_indices(SIGNS).map(move |(offset, text)| Word { text, start: start + offset, ..word })
        };
        words.extend(signs(0..core.start));
        words.extend((!core.is_empty()).then_some(Word { is_code, ..word }));
        words.extend(signs(core.end..chunk.len()));
        let is_dash = chunk.trim_end() == "-" || chunk.starts_with(['–', '—']);
        let has_stop = chunk[core.end..].contains(['.', '!', '?', ';', '。']) && !word.is_in(ABBREVIATIONS);
        let ends_a_tag = chunk.ends_with("!: ");
        sentence += usize::from(is_dash || (has_stop && !ends_a_tag) || chunk.ends_with('\n'));
        at += chunk.len();
    }
    words
}

/// Where the word is between the signs round it. `--flag` keeps its dashes, and `call()` its brackets.
fn core_of(chunk: &str) -> Range<usize> {
    let Some(first) = chunk.find(char::is_alphanumeric) else { return 0..0 };
    let start = chunk[..first].trim_end_matches(['-', '_']).len();
    let end = chunk.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_').len();
    start..end + if chunk[end..].starts_with("()") { "()".len() } else { 0 }
}

fn looks_like_code(word: &str) -> bool {
    let joins_words = |pair: &[u8]| match *pair {
        [left, right] => {
            (left.is_ascii_lowercase() && right.is_ascii_uppercase())
                || (b".:/#".contains(&left) && right.is_ascii_alphabetic())
        }
        _ => false,
    };
    let is_url = word.starts_with("http");
    !is_url
        && !ODDLY_SPELLED_WORDS.contains(&word)
        && (word.starts_with('-') || word.contains(['_', '=', '(']) || word.as_bytes().windows(2).any(joins_words))
}

/// Where the text in backticks of `raw` stands in `text`.
fn code_spans(text: &str, raw: &str) -> Vec<Range<usize>> {
    // The text is the markup less its signs, so nothing moves to a later place. That bounds each search.
    let (mut spans, mut from, mut reach) = (Vec::new(), 0, 0);
    let mut is_code = false;
    for (index, piece) in raw.split('`').enumerate().filter(|(_, piece)| !piece.is_empty()) {
        is_code = index > 0 && !is_code;
        reach += piece.len();
        if is_code {
            let window = &text[from..text.floor_char_boundary(from + std::mem::take(&mut reach))];
            let starts_a_word = |&(at, _): &(usize, &str)| !window[..at].ends_with(char::is_alphanumeric);
            if let Some((at, _)) = window.match_indices(piece).find(starts_a_word) {
                spans.push(from + at..from + at + piece.len());
                from += at + piece.len();
            } else {
                reach = window.len().min(MAX_SEARCH);
            }
        }
    }
    spans
}
