//! Whether the user's code uses a symbol at some place, or merely mentions it. It knows no language, so it goes by the line.

use std::ops::Range;

use memchr::{memchr, memrchr};

/// A line that runs on for longer before a symbol is minified code or data.
const LONGEST_LINE: usize = 500;
const COMMENT_STARTS: &[&[u8]] = &[b"# ", b"#\t", b"##", b"//", b"/*", b"-- ", b"; ", b"<!--", b"{{/*", b"{{- /*"];
/// A comment with one of these speaks to a tool, as `# lint:disable SomeRule` does.
const DIRECTIVE_MARKS: &[&[u8]] =
    &[b":disable", b"-disable", b"disable=", b"noqa", b"nolint", b"// +", b"//+", b"//go:"];
/// English words that are no keyword in any common language.
const SENTENCE_WORDS: &[&[u8]] =
    &[b"the", b"an", b"that", b"which", b"will", b"be", b"are", b"must", b"should", b"can"];

pub fn is_use(text: &[u8], place: Range<usize>) -> bool {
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

#[cfg(test)]
mod tests {
    use super::*;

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
}
