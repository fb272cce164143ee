//! Finds thousands of symbols in a text in one pass.
//!
//! Each symbol is filed under its longest word, so a word of the text costs at most one look-up. An automaton
//! for so many symbols takes four times as long.

use std::borrow::Cow;
use std::cmp::max_by_key;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::shape::spellings;
use super::token::is_whole;
use super::words::for_each_word;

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
