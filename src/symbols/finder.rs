//! Finds thousands of symbols in a text in one pass.
//!
//! Each symbol is filed under its longest word, so a word of the text costs at most one look-up. An automaton
//! for so many symbols takes four times as long.

use std::borrow::Cow;
use std::cmp::max_by_key;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::shape::spellings;
use super::token::{is_whole, is_word_byte};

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

    use super::*;
    use crate::fuzzing::seeded;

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
