//! Makes text read as itself in GitHub's Markdown.

use itertools::Itertools;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::output::spans::{self, Span};
use crate::output::text::{is_link, shown};

/// What could end a link's address, or the cell that it stands in.
const ENDS_A_LINK: &AsciiSet = &CONTROLS.add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'|').add(b'`');

/// For a cell of an exported table, which keeps its text as it is.
pub fn cell(text: &str) -> String {
    let text = shown(text);
    // A backslash in a bare address would become part of the link, while nothing in an autolink needs one.
    if is_link(&text) && !text.contains(['<', '>', '|', '\\']) { format!("<{text}>") } else { escaped(&text) }
}

/// For the text of a document. Handles and `#12` are set as code, so that posting them notifies nobody and links
/// nothing in the repository where they are posted.
pub fn prose(text: &str) -> String {
    let text = shown(text).split_whitespace().join(" ");
    let written = |span: &Span| span.href.map_or_else(|| quiet(span.text), |address| format!("<{address}>"));
    let mut line: String = spans::with_addresses(&text).iter().map(written).collect();
    // What would open a heading, a list or a rule at the start of a line.
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let rest = &line[digits..];
    let is_numbered = digits > 0 && rest.starts_with(['.', ')']) && matches!(rest.as_bytes().get(1), None | Some(b' '));
    if is_numbered || line.starts_with(['#', '-', '+', '=']) {
        line.insert(digits, '\\');
    }
    line
}

pub fn references(spans: &[Span]) -> String {
    let written = |span: &Span| span.href.map_or_else(|| prose(span.text), |address| link(span.text, address));
    spans.iter().map(written).join(", ")
}

fn link(label: &str, address: &str) -> String {
    format!("[{}]({})", escaped(label), utf8_percent_encode(address, ENDS_A_LINK))
}

fn quiet(text: &str) -> String {
    let ends_a_name = |character: char| !character.is_ascii_alphanumeric() && !"@#_-/".contains(character);
    let written = |piece: &str| match piece.trim_end_matches(ends_a_name) {
        name if is_mention(name) => format!("`{name}`{}", escaped(&piece[name.len()..])),
        _ => escaped(piece),
    };
    text.split_inclusive(ends_a_name).map(written).collect()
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

fn escaped(text: &str) -> String {
    let is_word_at = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
    let mut line = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        match character {
            '_' if at > 0 && is_word_at(at - 1) && is_word_at(at + 1) => line.push(character),
            '\\' | '|' | '`' | '*' | '_' | '~' | '[' | ']' | '<' | '>' | '&' | '$' => line.extend(['\\', character]),
            '\n' => line.push_str("<br>"),
            _ => line.push(character),
        }
    }
    line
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
