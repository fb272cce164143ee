//! Finds where one of the user's files first has each symbol.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter, memrchr};
use rustc_hash::FxHashMap;

use super::context::is_use;
use super::finder::SymbolFinder;
use super::nested_keys::{DottedNames, OpenKeys};

/// A file is read in pieces of this size, so that a huge one takes no more memory than a small one.
const PIECE: usize = 256 * 1024;

/// Uses sort before mentions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    /// It stands only in a comment, a sentence or the like.
    pub is_mention: bool,
    pub line: usize,
}

/// By the index of a symbol, its first use, or failing that its first mention.
pub type Matches = FxHashMap<usize, Match>;

pub struct Scanner<'a> {
    finder: SymbolFinder<'a>,
    dotted_names: DottedNames<'a>,
}

impl<'a> Scanner<'a> {
    pub fn new(symbols: &[&'a str]) -> Self {
        Self { finder: SymbolFinder::new(symbols), dotted_names: DottedNames::new(symbols) }
    }

    /// `None` if the file is binary.
    pub fn scan(&self, file: impl Read, may_be_yaml: bool, buffer: &mut Vec<u8>) -> io::Result<Option<Matches>> {
        let mut reader = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        let (mut matches, mut open_keys, mut first_line) = (Matches::default(), OpenKeys::default(), 1);
        buffer.clear();
        loop {
            reader.by_ref().take((PIECE - buffer.len()) as u64).read_to_end(buffer)?;
            if memchr(0, buffer).is_some() {
                return Ok(None);
            }
            let is_last = buffer.len() < PIECE;
            let end = if is_last { buffer.len() } else { end_of_last_token(buffer) };
            let piece = &buffer[..end];
            self.find_tokens(piece, first_line, &mut matches);
            if may_be_yaml {
                open_keys.read(piece, &self.dotted_names, |symbol, lines_before| {
                    keep_first(&mut matches, symbol, Match { is_mention: false, line: first_line + lines_before });
                });
            }
            if is_last {
                return Ok(Some(matches));
            }
            first_line += memchr_iter(b'\n', piece).count();
            buffer.drain(..end);
        }
    }

    fn find_tokens(&self, piece: &[u8], mut line: usize, matches: &mut Matches) {
        let mut counted = 0;
        self.finder.find(piece, |symbol, place| {
            if matches.get(&symbol).is_some_and(|earlier| !earlier.is_mention) {
                return;
            }
            // A token has no line break, so one that starts a little back is on the line that was counted last.
            let start = place.start.max(counted);
            line += memchr_iter(b'\n', &piece[counted..start]).count();
            counted = start;
            keep_first(matches, symbol, Match { is_mention: !is_use(piece, place), line });
        });
    }
}

fn keep_first(matches: &mut Matches, symbol: usize, new: Match) {
    matches.entry(symbol).and_modify(|first| *first = new.min(*first)).or_insert(new);
}

/// The end of the last line, or failing that the last place where no token can be.
fn end_of_last_token(bytes: &[u8]) -> usize {
    let last = memrchr(b'\n', bytes).or_else(|| bytes.iter().rposition(|byte| b" \t,;\"".contains(byte)));
    last.map_or(bytes.len(), |last| last + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_match(text: &[u8]) -> Option<Match> {
        Scanner::new(&["--burner-size"]).scan(text, false, &mut Vec::new()).unwrap()?.remove(&0)
    }

    #[test]
    fn a_token_is_found_wherever_it_lies_round_the_end_of_a_piece() {
        for lines in (PIECE / 2 - 10)..(PIECE / 2 + 2) {
            let text = format!("{}x --burner-size\n", " \n".repeat(lines));
            assert_eq!(first_match(text.as_bytes()), Some(Match { line: lines + 1, is_mention: false }));
        }
        let one_line = format!("{}--burner-size-limit", " ".repeat(PIECE - "--burner-size".len()));
        assert_eq!(first_match(one_line.as_bytes()), None);
    }

    #[test]
    fn a_use_goes_before_an_earlier_mention() {
        let text = b"# --burner-size\n# --burner-size\nlamp --burner-size\nlamp --burner-size";
        assert_eq!(first_match(text), Some(Match { line: 3, is_mention: false }));
        assert_eq!(first_match(&text[..32]), Some(Match { line: 1, is_mention: true }));
    }
}
