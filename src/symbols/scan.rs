//! Finds where one of the user's files first has each symbol.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter, memrchr};
use rustc_hash::FxHashMap;

use super::context::is_use;
use super::finder::Finder;

/// A file is read in pieces of this size, so that a huge one takes no more memory than a small one.
const PIECE: usize = 256 * 1024;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Match {
    pub line: usize,
    /// It stands only in a comment, a sentence or the like.
    pub is_mention: bool,
}

/// By symbol, its first use, or failing that its first mention. `None` if the file is binary.
pub fn scan(file: impl Read, finder: &Finder, buffer: &mut Vec<u8>) -> io::Result<Option<FxHashMap<usize, Match>>> {
    let mut reader = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let (mut matches, mut line) = (FxHashMap::<usize, Match>::default(), 1);
    buffer.clear();
    loop {
        reader.by_ref().take((PIECE - buffer.len()) as u64).read_to_end(buffer)?;
        if memchr(0, buffer).is_some() {
            return Ok(None);
        }
        let is_last = buffer.len() < PIECE;
        let end = if is_last { buffer.len() } else { end_of_last_token(buffer) };
        let (piece, mut counted) = (&buffer[..end], 0);
        let mut line_at = |offset: usize| {
            // A token has no line break, so an offset that lies a little back is on the line that was counted last.
            let offset = offset.max(counted);
            line += memchr_iter(b'\n', &piece[counted..offset]).count();
            counted = offset;
            line
        };
        finder.find(piece, |symbol, place| {
            let earlier = matches.get(&symbol).copied();
            if earlier.is_none_or(|earlier| earlier.is_mention) {
                let is_mention = !is_use(piece, place.clone());
                if earlier.is_none() || !is_mention {
                    matches.insert(symbol, Match { line: line_at(place.start), is_mention });
                }
            }
        });
        if is_last {
            return Ok(Some(matches));
        }
        line_at(end);
        buffer.drain(..end);
    }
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
        scan(text, &Finder::new(&["--burner-size"]), &mut Vec::new()).unwrap()?.remove(&0)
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
