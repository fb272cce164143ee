//! Cuts an entry into sentences of words, for the rules that need more than a phrase.

use std::ops::Range;

use crate::parse::vocabulary::ABBREVIATIONS;

/// The signs that shape a sentence. Each is a word of its own, and all others are dropped.
const SIGNS: &[char] = &[',', ':', '(', ')', '[', ']'];
/// In bytes: how much more text is searched after a code span that was not found, as a wrapped one is not.
const MAX_SEARCH: usize = 1000;
const MAX_LABEL_WORDS: usize = 3;
/// Enough for most sentences, so that they do not grow word by word.
const USUAL_WORDS: usize = 40;
/// Capitals of this length, such as "JSON", are a word of the sentence and no label.
const MAX_ACRONYM_LENGTH: usize = 4;
/// Words that are spelled like identifiers.
const MIXED_CASE_WORDS: &[&str] = &["DoS", "DDoS", "ReDoS"];

#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    /// In lower case.
    pub text: &'a str,
    /// In a code span, or spelled like a flag or an identifier.
    pub is_code: bool,
}

impl Word<'_> {
    /// Code is never a word of the language, even if it is spelled `remove`.
    pub fn is_in(self, list: &[&str]) -> bool {
        !self.is_code && list.contains(&self.text)
    }

    pub fn is(self, text: &str) -> bool {
        !self.is_code && self.text == text
    }
}

/// `lower` is `text` with its ASCII letters in lower case, and `raw` the same entry with its markup.
pub fn sentences<'a>(text: &str, lower: &'a str, raw: &str) -> Vec<Vec<Word<'a>>> {
    let mut spans = code_spans(text, raw).into_iter().peekable();
    let (mut sentences, mut sentence) = (Vec::new(), Vec::with_capacity(USUAL_WORDS));
    let mut next = 0;
    for chunk in lower.split_inclusive([' ', '\n']) {
        let chunk_start = next;
        next += chunk.len();
        // Most chunks are a word in small letters and its space.
        if let [letters @ .., b' '] = &text.as_bytes()[chunk_start..next]
            && !letters.is_empty()
            && letters.iter().all(u8::is_ascii_lowercase)
        {
            while spans.next_if(|span| span.end <= chunk_start).is_some() {}
            let is_code = spans.peek().is_some_and(|span| span.start < next - 1);
            sentence.push(Word { text: &chunk[..letters.len()], is_code });
            continue;
        }
        let word = core_of(chunk);
        let (start, end) = (chunk_start + word.start, chunk_start + word.end);
        while spans.next_if(|span| span.end <= start).is_some() {}
        let is_code = spans.peek().is_some_and(|span| span.start < end) || looks_like_code(&text[start..end]);
        let signs = |range: Range<usize>| chunk[range].matches(SIGNS).map(|text| Word { text, is_code: false });
        sentence.extend(signs(0..word.start));
        sentence.extend((start < end).then(|| Word { text: &lower[start..end], is_code }));
        sentence.extend(signs(word.end..chunk.len()));
        if sentences.is_empty() && sentence.len() <= MAX_LABEL_WORDS && ends_a_shouted_label(text, next) {
            sentence.push(Word { text: ":", is_code: false });
        }
        let is_dash = chunk.trim_end() == "-" || chunk.starts_with(['–', '—']);
        if is_dash
            || (chunk[word.end..].contains(['.', '!', ';', '\n', '。']) && !ABBREVIATIONS.contains(&&chunk[word]))
        {
            sentences.push(sentence.split_off(0));
        }
    }
    sentences.push(sentence);
    sentences
}

/// Whether all before `at` is a label that lacks its colon, as in "BACKWARDS INCOMPATIBLE Removed the flag".
fn ends_a_shouted_label(text: &str, at: usize) -> bool {
    let (label, rest) = text.as_bytes().split_at(at);
    matches!(rest, [b'A'..=b'Z', b'a'..=b'z', ..])
        && label.trim_ascii_end().len() > MAX_ACRONYM_LENGTH
        && label.iter().all(|&byte| byte.is_ascii_uppercase() || b" -".contains(&byte))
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
        && !MIXED_CASE_WORDS.contains(&word)
        && (word.starts_with('-')
            || word.contains(['_', '='])
            || word.ends_with("()")
            || word.as_bytes().windows(2).any(joins_words))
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
