//! Finds tokens in a text. A token is a word, or words joined by signs as in `--dry-run`, `Lamp.glow` and `batch/v1`.

use std::borrow::Cow;
use std::cmp::max_by_key;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::shape::spellings;

/// Other scripts end a word, since Chinese and Japanese put no space round an identifier.
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'_')
}

/// Where the tokens of a text are, leaving out URLs.
pub fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (text, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = end + text[end..].iter().position(|&byte| is_word_byte(byte))?;
            end = end_of_token(text, start);
            if !text[end..].starts_with(b"://") {
                return Some(start - leading_dashes(&text[..start])..end);
            }
            end += text[end..].iter().take_while(|byte| byte.is_ascii_graphic()).count();
        }
    })
}

fn end_of_token(text: &[u8], mut end: usize) -> usize {
    loop {
        end += text[end..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        end += match text[end..] {
            [b'.' | b'-' | b'/' | b'\\', next, ..] if is_word_byte(next) => 1,
            [b'#', next, ..] if is_word_byte(next) && !next.is_ascii_digit() => 1,
            [b':', b':', next, ..] if is_word_byte(next) => 2,
            _ => return end,
        };
    }
}

/// The dashes of a flag. Those between two words, as in `this--or that`, belong to neither.
fn leading_dashes(before: &[u8]) -> usize {
    let count = before.iter().rev().take(3).take_while(|&&byte| byte == b'-').count();
    let follows_a_word = before[..before.len() - count].last().is_some_and(|&byte| is_word_byte(byte));
    if count == 3 || follows_a_word { 0 } else { count }
}

/// Whether the text has `name` as a whole token. Case counts only if `name` has a capital.
pub fn has_token(text: &str, name: &str) -> bool {
    places_of(text, name).next().is_some()
}

pub fn places_of<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let (text, name) = (text.as_bytes(), name.as_bytes());
    let ignores_case = !name.iter().any(u8::is_ascii_uppercase);
    let is_name = move |written: &[u8]| written == name || (ignores_case && written.eq_ignore_ascii_case(name));
    let starts = text.windows(name.len().max(1)).enumerate().filter(move |(_, written)| is_name(written));
    starts.map(|(start, _)| start..start + name.len()).filter(|place| is_whole(text, place.clone()))
}

/// Whether this part of the text is no mere piece of a longer name, as `--short` is of `--short-names`.
///
/// A dot or a slash ends a name, so `lamp.glow` is whole in `self.lamp.glow`. Only a flag goes on after a dot,
/// and only a name under a domain starts before one.
fn is_whole(text: &[u8], place: Range<usize>) -> bool {
    let (before, name, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let is_flag = name.starts_with(b"-");
    // Beside `max_size` or `maxSize`, a hyphen is a minus sign.
    let takes_hyphens = name.contains(&b'-') || !name.iter().skip(1).any(|it| *it == b'_' || it.is_ascii_uppercase());
    let starts_earlier = match *before {
        [.., b'-'] if is_flag => true,
        [.., byte, b'-'] => takes_hyphens && is_word_byte(byte),
        [.., byte, b'.'] => name.contains(&b'/') && is_word_byte(byte),
        [.., byte] => is_word_byte(byte),
        [] => false,
    };
    let goes_on = match *after {
        [b'-', byte, ..] => takes_hyphens && is_word_byte(byte),
        [b'.', byte, ..] => is_flag && byte.is_ascii_alphabetic(),
        [byte, ..] => is_word_byte(byte),
        [] => false,
    };
    // A sign at either end, as in `.glow(`, is an end in itself.
    let is_open = |end: Option<&u8>| end.is_some_and(|&byte| is_word_byte(byte) || byte == b'-');
    !(starts_earlier && is_open(name.first()) || goes_on && is_open(name.last()))
}

/// Finds thousands of symbols in a text in one pass.
///
/// Each symbol is filed under its longest word, so a word of the text costs at most one look-up. An automaton
/// for so many symbols takes four times as long.
pub struct SymbolFinder<'a> {
    by_longest_word: FxHashMap<Box<[u8]>, Vec<Spelling<'a>>>,
}

struct Spelling<'a> {
    symbol: usize,
    text: Cow<'a, str>,
    /// Where in `text` its longest word starts.
    word_start: usize,
}

impl<'a> SymbolFinder<'a> {
    pub fn new(symbols: &[&'a str]) -> Self {
        let mut by_longest_word = FxHashMap::<_, Vec<_>>::default();
        for (symbol, written) in symbols.iter().enumerate() {
            for text in spellings(written) {
                let mut longest = 0..0;
                for_each_word(text.as_bytes(), |word| longest = max_by_key(word, longest.clone(), Range::len));
                let (word_start, word) = (longest.start, text.as_bytes()[longest].into());
                by_longest_word.entry(word).or_default().push(Spelling { symbol, text, word_start });
            }
        }
        Self { by_longest_word }
    }

    /// Gives the index and the place of each symbol that stands in the text as a whole token.
    pub fn find(&self, text: &[u8], mut found: impl FnMut(usize, Range<usize>)) {
        for_each_word(text, |place| {
            for spelling in self.by_longest_word.get(&text[place.clone()]).into_iter().flatten() {
                if let Some(start) = place.start.checked_sub(spelling.word_start)
                    && text[start..].starts_with(spelling.text.as_bytes())
                    && is_whole(text, start..start + spelling.text.len())
                {
                    found(spelling.symbol, start..start + spelling.text.len());
                }
            }
        });
    }
}

const BLOCK: usize = u64::BITS as usize;

/// Gives the place of each run of letters, digits and underscores, at a speed close to ripgrep's.
///
/// A loop over bytes would mispredict a branch at both ends of each word. So a block of bytes becomes a mask with a bit
/// for each byte, and the ends of words are the places where the mask changes.
fn for_each_word(text: &[u8], mut visit: impl FnMut(Range<usize>)) {
    let (blocks, rest) = text.as_chunks::<BLOCK>();
    let mut last_block = [b' '; BLOCK];
    last_block[..rest.len()].copy_from_slice(rest);
    let (mut start, mut is_in_word) = (0, false);
    for (number, block) in blocks.iter().chain([&last_block]).enumerate() {
        let mask = word_mask(block);
        let mut changes = mask ^ (mask << 1 | u64::from(is_in_word));
        while changes != 0 {
            let at = number * BLOCK + changes.trailing_zeros() as usize;
            changes &= changes - 1;
            if is_in_word {
                visit(start..at);
            }
            (start, is_in_word) = (at, !is_in_word);
        }
    }
}

fn word_mask(block: &[u8; BLOCK]) -> u64 {
    /// Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags = block.map(|byte| u8::from(is_word_byte(byte)));
    let gathered = flags.as_chunks::<8>().0.iter().map(|eight| u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56);
    gathered.rev().fold(0, |mask, bits| mask << 8 | bits)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::fuzzing::seeded;

    use super::*;

    #[test]
    fn signs_join_words_only_inside_a_token() {
        let text = "Set --a-b=c, x.y::z. See https://h/p_q (a/v1--or) #12 修复max_size时";
        let found: Vec<&str> = tokens(text).map(|place| &text[place]).collect();
        assert_eq!(found, ["Set", "--a-b", "c", "x.y::z", "See", "a/v1", "or", "12", "max_size"]);
    }

    #[test]
    fn a_piece_of_a_longer_name_is_no_token() {
        for (name, whole, pieces) in [
            ("--short", "run --short=1", ["--short-names", "--shorter", "--short.names", "no--short"]),
            ("-log-dir", "run -log-dir.", ["--log-dir", "-log-dirs", "-log-dir-2", "a-log-dir"]),
            ("max_size", "self.max_size-1", ["max_size_2", "_max_size", "a_max_size", "max_sizes"]),
            ("batch/v1", "api: batch/v1", ["batch/v1beta1", "my-batch/v1", "batch/v12", "x.batch/v1"]),
            ("Lamp", "(Lamp)", ["lamp", "LAMP", "Lamps", "Lamp-post"]),
        ] {
            assert!(has_token(whole, name), "{whole}");
            pieces.iter().for_each(|piece| assert!(!has_token(piece, name), "{piece}"));
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn words_are_found_wherever_they_lie_in_a_block(
            parts in prop::collection::vec(("[ -/é\n]{1,3}", "[a-zA-Z0-9_]{1,70}"), 0..12),
            start in "[a-z]{0,2}",
        ) {
            let text: String = [start.as_str()].into_iter().chain(parts.iter().flat_map(|(gap, word)| [&**gap, word])).collect();
            let mut found = Vec::new();
            for_each_word(text.as_bytes(), |place| found.push(&text[place]));
            let written = [&start].into_iter().chain(parts.iter().map(|(_, word)| word)).filter(|word| !word.is_empty());
            prop_assert_eq!(found, written.collect::<Vec<_>>());
        }
    }
}
