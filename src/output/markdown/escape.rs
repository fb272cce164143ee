//! Makes text read as itself in GitHub's Markdown.

use crate::output::spans;
use crate::output::text::{has_controls, is_link, shown};

/// For a cell of a table.
pub fn push_cell(line: &mut String, text: &str) {
    if has_controls(text) {
        return push_cell(line, &shown(text));
    }
    // A backslash in a bare address would become part of the link, while nothing in an autolink needs one.
    if is_link(text) && !text.contains(['<', '>', '|', '\\']) {
        return line.extend(["<", text, ">"]);
    }
    push_escaped(line, text);
}

/// For a heading, a paragraph or a bullet. Handles and `#12` are set as code, so that posting them notifies nobody
/// and links nothing in the repository where they are posted.
pub fn prose(text: &str) -> String {
    let (text, mut line) = (shown(text).split_whitespace().collect::<Vec<_>>().join(" "), String::new());
    for span in spans::with_addresses(&text) {
        match span.href {
            Some(address) => line.extend(["<", address, ">"]),
            None => push_quietly(&mut line, span.text),
        }
    }
    // What would open a heading, a list or a rule at the start of a line.
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let rest = &line[digits..];
    let is_numbered = digits > 0 && rest.starts_with(['.', ')']) && matches!(rest.as_bytes().get(1), None | Some(b' '));
    if is_numbered || line.starts_with(['#', '-', '+', '=']) {
        line.insert(digits, '\\');
    }
    line
}

pub fn link(label: &str, address: &str) -> String {
    let mut line = String::from("[");
    push_escaped(&mut line, label);
    line.push_str("](");
    for character in address.chars() {
        match character {
            '(' | ')' | '<' | '>' | '\\' | '|' | '`' => {
                line.push_str(percent_encoding::percent_encode_byte(character as u8))
            }
            _ => line.push(character),
        }
    }
    line + ")"
}

fn push_quietly(line: &mut String, text: &str) {
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || "@#_-/".contains(character);
    for piece in text.split_inclusive(|character| !is_in_name(character)) {
        let name = piece.trim_end_matches(|character| !is_in_name(character));
        if is_mention(name) {
            line.extend(["`", name, "`"]);
            push_escaped(line, &piece[name.len()..]);
        } else {
            push_escaped(line, piece);
        }
    }
}

fn is_mention(name: &str) -> bool {
    let bytes = name.as_bytes();
    bytes.windows(2).enumerate().any(|(at, pair)| match pair[0] {
        b'#' => pair[1].is_ascii_digit(),
        // After a letter it is a mail address or `package@version`.
        b'@' => pair[1].is_ascii_alphanumeric() && (at == 0 || !bytes[at - 1].is_ascii_alphanumeric()),
        _ => false,
    })
}

fn push_escaped(line: &mut String, text: &str) {
    let bytes = text.as_bytes();
    let is_word_at = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_alphanumeric);
    let mut copied = 0;
    for (index, byte) in bytes.iter().enumerate() {
        let (insertion, resume_at) = match byte {
            b'_' if index > 0 && is_word_at(index - 1) && is_word_at(index + 1) => continue,
            b'\\' | b'|' | b'`' | b'*' | b'_' | b'~' | b'[' | b']' | b'<' | b'>' | b'&' | b'$' => ("\\", index),
            b'\n' => ("<br>", index + 1),
            _ => continue,
        };
        line.extend([&text[copied..index], insertion]);
        copied = resume_at;
    }
    line.push_str(&text[copied..]);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;

    #[test]
    fn handles_and_numbers_notify_nobody() {
        assert_eq!(
            prose("Thanks @dev-a, see a/b#12 (#3); core@1.2 C#"),
            "Thanks `@dev-a`, see `a/b#12` (`#3`); core@1.2 C#"
        );
    }

    #[test]
    fn an_address_cannot_close_its_link() {
        assert_eq!(link("#1]", "https://example.org/a)b"), "[#1\\]](https://example.org/a%29b)");
    }

    proptest! {
        #![proptest_config(crate::fuzzing::seeded(256))]

        #[test]
        fn a_bullet_reads_back_as_its_text(pieces in prop::collection::vec(prop::sample::select(vec![
            "a", "1", ".", ")", " ", "#", "#2", "@b", "-", "+", "=", "`", "\\", "*", "_", "<i>", "&amp;", "![x](y)", "[ ]",
            "~~", "|", ">", "https://example.org/_a_", "é",
        ]), 1..9)) {
            let text = pieces.concat();
            let bullet = format!("- {}", prose(&text));
            let mut read = String::new();
            for event in Parser::new_ext(&bullet, Options::ENABLE_GFM | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS).skip(2) {
                match event {
                    Event::Text(piece) | Event::Code(piece) => read.push_str(&piece),
                    Event::Start(Tag::Link { dest_url, .. }) => prop_assert!(dest_url.starts_with("https://example.org")),
                    Event::End(_) => {}
                    other => prop_assert!(false, "{other:?} in {bullet}"),
                }
            }
            prop_assert_eq!(read, text.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
}
