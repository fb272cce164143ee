//! Finds where one of the user's files first uses each symbol, or else mentions it.

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter, memrchr};
use rustc_hash::FxHashMap;

use super::token::SymbolFinder;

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

/// A line that runs on for longer before a symbol is minified code or data.
const LONGEST_LINE: usize = 500;
const COMMENT_STARTS: &[&[u8]] = &[b"# ", b"#\t", b"##", b"//", b"/*", b"-- ", b"; ", b"<!--", b"{{/*", b"{{- /*"];
/// A comment with one of these speaks to a tool, as `# lint:disable SomeRule` does.
const DIRECTIVE_MARKS: &[&[u8]] =
    &[b":disable", b"-disable", b"disable=", b"noqa", b"nolint", b"// +", b"//+", b"//go:"];
/// English words that are no keyword in any common language.
const SENTENCE_WORDS: &[&[u8]] =
    &[b"the", b"an", b"that", b"which", b"will", b"be", b"are", b"must", b"should", b"can"];

/// Whether the code uses the symbol at this place, or merely mentions it. It knows no language, so it goes by the line.
fn is_use(text: &[u8], place: Range<usize>) -> bool {
    let (before, name, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let near = &before[before.len().saturating_sub(LONGEST_LINE)..];
    let before = memrchr(b'\n', near).map_or(near, |end| &near[end + 1..]);
    let after = &after[..after.len().min(LONGEST_LINE)];
    let after = &after[..memchr(b'\n', after).unwrap_or(after.len())];
    let is_api_version = before.ends_with(b"/") && matches!(name, [b'v', b'0'..=b'9', ..]);
    let is_plain_word = !is_api_version && name.iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    let is_capitalized_word = name[0].is_ascii_uppercase() && name[1..].iter().all(u8::is_ascii_lowercase);
    let is_prose = || {
        (is_capitalized_word && is_in_message(before))
            || is_comment(&text[place.start - before.len()..place.end + after.len()])
            || is_in_sentence(before, after)
    };
    before.len() < LONGEST_LINE && (!is_plain_word || is_called_or_set(before, after)) && !is_prose()
}

/// `glow(`, `glow!`, `glow::`, `glow:`, `glow=`, `.glow`, `::glow` or `@glow`.
fn is_called_or_set(before: &[u8], after: &[u8]) -> bool {
    matches!(after, [b'(' | b'!' | b':' | b'=', ..]) || matches!(before, [.., b'.' | b':' | b'@'])
}

/// After a space, in a string that the line has opened.
fn is_in_message(before: &[u8]) -> bool {
    before.ends_with(b" ") && before.iter().filter(|byte| b"'\"".contains(byte)).count() % 2 == 1
}

/// Whether the whole line is a comment. One that follows code is taken for code, as only a parser could tell.
fn is_comment(line: &[u8]) -> bool {
    let content = line.trim_ascii_start();
    // The middle of a block comment is indented, and a schedule in a crontab has more stars.
    let continues_a_block = content.len() < line.len() && content.starts_with(b"* ") && !content.starts_with(b"* *");
    (continues_a_block || COMMENT_STARTS.iter().any(|start| content.starts_with(start)))
        && !DIRECTIVE_MARKS.iter().any(|mark| content.windows(mark.len()).any(|window| window == *mark))
}

/// As in a docstring or a description. Any sign but a comma or a full stop ends the words round the symbol.
fn is_in_sentence(before: &[u8], after: &[u8]) -> bool {
    let is_prose = |byte: &&u8| byte.is_ascii_alphabetic() || b" ,.`".contains(byte);
    let before = &before[before.len() - before.iter().rev().take_while(is_prose).count()..];
    let after = &after[..after.iter().take_while(is_prose).count()];
    let mut words = [before, after].into_iter().flat_map(|side| side.split(|&byte| byte == b' '));
    words.any(|word| SENTENCE_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)))
}

/// The dotted symbols with their indexes, by their last part.
struct DottedNames<'a>(FxHashMap<&'a [u8], Vec<(usize, &'a str)>>);

impl<'a> DottedNames<'a> {
    fn new(symbols: &[&'a str]) -> Self {
        let mut by_last_part = FxHashMap::<_, Vec<_>>::default();
        for (index, symbol) in symbols.iter().enumerate() {
            if let Some((_, last)) = symbol.rsplit_once('.') {
                by_last_part.entry(last.as_bytes()).or_default().push((index, *symbol));
            }
        }
        Self(by_last_part)
    }
}

/// The keys that enclose the line being read, since YAML writes `lamp.source` as one key inside another.
///
/// It goes by indentation, since templates such as a Helm chart's are not YAML that a parser would take.
#[derive(Default)]
struct OpenKeys {
    /// Each key with a dot before it.
    path: Vec<u8>,
    /// For each key, its indentation and where it starts in `path`.
    levels: Vec<(usize, usize)>,
}

impl OpenKeys {
    /// Reads the next lines of a file, and gives the index of each symbol that they set, with its line counted from 0.
    fn read(&mut self, lines: &[u8], names: &DottedNames, mut found: impl FnMut(usize, usize)) {
        let mut start = 0;
        for (number, end) in memchr_iter(b'\n', lines).chain([lines.len()]).enumerate() {
            let line = &lines[std::mem::replace(&mut start, end + 1)..end];
            let Some((indentation, key)) = key_of(line) else { continue };
            while let Some((_, key_start)) = self.levels.pop_if(|(outer, _)| *outer >= indentation) {
                self.path.truncate(key_start);
            }
            self.levels.push((indentation, self.path.len()));
            self.path.push(b'.');
            self.path.extend_from_slice(key);
            for (index, symbol) in names.0.get(key).into_iter().flatten() {
                if self.path.strip_suffix(symbol.as_bytes()).is_some_and(|outer| outer.ends_with(b".")) {
                    found(*index, number);
                }
            }
        }
    }
}

/// The dash of a list's item counts as indentation.
fn key_of(line: &[u8]) -> Option<(usize, &[u8])> {
    let indentation = line.iter().position(|byte| !b" -".contains(byte))?;
    let rest = &line[indentation..];
    let length = rest.iter().position(|&byte| !(byte.is_ascii_alphanumeric() || b"_-./".contains(&byte)))?;
    (length > 0 && rest[length] == b':').then(|| (indentation, &rest[..length]))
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

    fn uses(line: &str, name: &str) -> bool {
        let text = format!("# the line before\n{line}\n# the line after");
        let start = text.find(name).unwrap();
        is_use(text.as_bytes(), start..start + name.len())
    }

    #[test]
    fn code_uses_a_symbol() {
        for line in [
            "import SoftWick",
            "gates = [SoftWick]  # the gate that we need",
            "log(\"the gate is\", SoftWick)",
            "#[cfg(SoftWick)]",
            "# lint:disable SoftWick",
            " * * * * * lamp SoftWick",
        ] {
            assert!(uses(line, "SoftWick"), "{line}");
        }
    }

    #[test]
    fn comments_sentences_and_data_only_mention_it() {
        let minified = format!("{}SoftWick", "a,".repeat(LONGEST_LINE));
        for line in
            ["  # gates: SoftWick", "/// SoftWick", "   * SoftWick", "help: Needs the SoftWick gate.", &minified]
        {
            assert!(!uses(line, "SoftWick"), "{line}");
        }
    }

    #[test]
    fn a_capitalized_word_in_a_message_is_no_type() {
        assert!(uses("kind: 'Burner'", "Burner"));
        assert!(!uses("fail('No Burner here')", "Burner"));
    }

    #[test]
    fn a_plain_word_must_be_called_or_set() {
        let lines = ["glow(1)", "lamp.glow", "glow: 3", "title = \"glow\"", "cd lamps/glow"];
        assert_eq!(lines.map(|line| uses(line, "glow")), [true, true, true, false, false]);
    }

    #[test]
    fn a_key_is_found_only_directly_inside_its_owner() {
        let yaml = "lamps:\n- lamp:\n    # the fuel\n    wick:\n      source: cotton\n\n    source: oil\n  horn:\n    source: air\n\
                    headlamp:\n  source: gas\n";
        let mut found = Vec::new();
        let names = DottedNames::new(&["lamp.source", "lamps.horn.source", "lamp.horn"]);
        OpenKeys::default().read(yaml.as_bytes(), &names, |symbol, line| found.push((symbol, line)));
        assert_eq!(found, [(0, 6), (1, 8)]);
    }
}
