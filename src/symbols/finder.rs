//! Finds thousands of symbols in a text in one pass.
//!
//! Each symbol is filed under its longest word, so a word of the text costs at most one look-up. Building an automaton
//! for so many symbols would take longer than reading a typical application does.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::shape::spellings;
use super::token::is_whole;
use super::words::for_each_word;

const SIEVE_SLOTS: usize = 8192;

pub struct SymbolFinder<'a> {
    by_longest_word: FxHashMap<Box<[u8]>, Vec<Spelling<'a>>>,
    /// Rules out most words without hashing them. See [`sieve_place`].
    sieve: Vec<u64>,
}

struct Spelling<'a> {
    symbol: usize,
    text: Cow<'a, str>,
    /// Where in `text` its longest word starts.
    word_start: usize,
}

impl<'a> SymbolFinder<'a> {
    pub fn new(symbols: &[&'a str]) -> Self {
        let mut finder = Self { by_longest_word: FxHashMap::default(), sieve: vec![0; SIEVE_SLOTS] };
        for (index, symbol) in symbols.iter().enumerate() {
            spellings(symbol).into_iter().for_each(|spelling| finder.add(index, spelling));
        }
        finder
    }

    fn add(&mut self, symbol: usize, text: Cow<'a, str>) {
        let mut longest = 0..0;
        for_each_word(text.as_bytes(), |word| {
            if word.len() > longest.len() {
                longest = word;
            }
        });
        if longest.is_empty() {
            return;
        }
        let (word_start, word) = (longest.start, &text.as_bytes()[longest]);
        let (slot, bit) = sieve_place(word);
        self.sieve[slot] |= bit;
        self.by_longest_word.entry(word.into()).or_default().push(Spelling { symbol, text, word_start });
    }

    /// Gives the index and the place of each symbol that stands in the text as a whole token.
    pub fn find(&self, text: &[u8], mut found: impl FnMut(usize, Range<usize>)) {
        for_each_word(text, |place| {
            let word = &text[place.clone()];
            let (slot, bit) = sieve_place(word);
            if self.sieve[slot] & bit == 0 {
                return;
            }
            for spelling in self.by_longest_word.get(word).into_iter().flatten() {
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

/// A slot of the sieve and a bit in it, from a word's length and three of its bytes. That takes no loop and no branch.
fn sieve_place(word: &[u8]) -> (usize, u64) {
    /// An odd number near 2³² divided by the golden ratio, which spreads any key over the high bits.
    const SPREAD: u32 = 0x9E37_79B1;
    let key = u32::from_le_bytes([word[0], word[word.len() / 2], word[word.len() - 1], word.len() as u8]);
    let hash = key.wrapping_mul(SPREAD);
    ((hash >> (32 - SIEVE_SLOTS.ilog2())) as usize, 1 << ((hash >> 12) % u64::BITS))
}
