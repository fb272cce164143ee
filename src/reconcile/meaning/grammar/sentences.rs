//! Cuts a text into words, and says which sentence each is in and whether it is code.

use std::ops::Range;

use super::fits;
use crate::parse::text::is_one_of;
use crate::parse::vocabulary::is_verb;

/// The signs that shape a sentence. Each is a word of its own, and all others are dropped.
const SIGNS: &[u8] = b",:()[]";
/// Their full stop ends no sentence.
const ABBREVIATIONS: &[&str] = &["e.g", "i.e", "etc", "vs", "cf"];
/// Words of prose that have the shape of identifiers.
const ODDLY_SPELLED_WORDS: &[&str] = &[
    "DoS", "DDoS", "ReDoS", "ACTION_REQUIRED", "BREAKING_CHANGE", "AppVeyor", "CircleCI", "TravisCI", "CodeQL",
    "GitHub",
];
/// In bytes: how much more text is searched after a code span that was not found, as a wrapped one is not.
const MAX_SEARCH: usize = 1000;

#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    /// Never empty.
    pub text: &'a str,
    /// Where it starts in the whole text.
    pub start: usize,
    /// The number of its sentence.
    pub sentence: usize,
    /// In a code span, or spelled like a flag or an identifier.
    pub is_code: bool,
}

impl Word<'_> {
    #[inline]
    pub fn is(self, listed: &str) -> bool {
        self.is_in(&[listed])
    }

    /// Code is never a word of the language, even if it is spelled `remove`.
    #[inline]
    pub fn is_in(self, list: &[&str]) -> bool {
        let initial = self.text.as_bytes()[0].to_ascii_lowercase();
        !self.is_code && list.iter().any(|listed| listed.as_bytes()[0] == initial && fits(self.text, listed))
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
    let (mut words, mut sentence, mut end) = (Vec::with_capacity(text.len() / 4), 0, 0);
    for bytes in text.as_bytes().split_inclusive(|byte| matches!(byte, b' ' | b'\n')) {
        let start = end;
        end += bytes.len();
        // Most words are in small letters between spaces, and need no closer look.
        if let [letters @ .., b' '] = bytes
            && !letters.is_empty()
            && letters.iter().all(u8::is_ascii_lowercase)
            && spans.peek().is_none_or(|span| span.start >= end)
        {
            words.push(Word { text: &text[start..end - 1], start, sentence, is_code: false });
            continue;
        }
        let (chunk, core) = (&text[start..end], core_of(&text[start..end]));
        let (written, ending, core) = (&chunk[core.clone()], &chunk[core.end..], start + core.start..start + core.end);
        while spans.next_if(|span| span.end <= core.start).is_some() {}
        let is_code = spans.peek().is_some_and(|span| span.start < core.end) || looks_like_code(written);
        // The signs before the word, its first byte, and the signs after it.
        for at in (start..core.start + core.len().min(1)).chain(core.end..end) {
            if at == core.start && !core.is_empty() {
                words.push(Word { text: written, start: at, sentence, is_code });
            } else if SIGNS.contains(&text.as_bytes()[at]) {
                words.push(Word { text: &text[at..=at], start: at, sentence, is_code: false });
            }
        }
        let is_dash = matches!(chunk, "- " | "-") || chunk.starts_with(['–', '—']);
        sentence += usize::from(is_dash || ends_a_sentence(written, ending));
    }
    words
}

/// Where the word is between the signs round it. `--flag` keeps its dashes, and `call()` its brackets.
fn core_of(chunk: &str) -> Range<usize> {
    let Some(first) = chunk.find(char::is_alphanumeric) else { return 0..0 };
    let dashes = chunk[..first].bytes().rev().take_while(|byte| b"-_".contains(byte)).count();
    let end = chunk.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_').len();
    first - dashes..end + if chunk[end..].starts_with("()") { "()".len() } else { 0 }
}

/// `ending` is what follows the word up to the next one. The `!` of a tag ends nothing.
fn ends_a_sentence(word: &str, ending: &str) -> bool {
    let has_stop = ending.contains(['.', '!', '?', ';', '。']) && !ending.ends_with("!: ");
    (has_stop && !is_one_of(word, ABBREVIATIONS)) || ending.ends_with('\n')
}

fn looks_like_code(word: &str) -> bool {
    let mut previous = b' ';
    let is_odd = |byte: u8| match std::mem::replace(&mut previous, byte) {
        b'a'..=b'z' if byte.is_ascii_uppercase() => true,
        b'.' | b':' | b'/' | b'#' | b'>' if byte.is_ascii_alphabetic() => true,
        _ => matches!(byte, b'_' | b'=' | b'('),
    };
    // "Fix/deprecate" is two verbs.
    let is_prose = || word.starts_with("http") || ODDLY_SPELLED_WORDS.contains(&word) || word.split('/').all(is_verb);
    (word.starts_with('-') || word.bytes().any(is_odd)) && !is_prose()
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
