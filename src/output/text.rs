//! Text that is safe to show, and what a text looks like.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

use crate::version::UNRELEASED;

pub const LIST_SEPARATOR: &str = "; ";
const MOST_WORDS_IN_AN_ITEM: usize = 5;
const WIDEST_ITEM: usize = 44;

/// Spells out the characters that could steer a terminal, as `\x1b` or `\u{202e}`. A tab becomes a space; `\n` stays.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !has_controls(text) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            _ if !is_control(character) => shown.push(character),
            '\0'..='\x7f' => shown.push_str(&format!("\\x{:02x}", u32::from(character))),
            _ => shown.extend(character.escape_unicode()),
        }
    }
    Cow::Owned(shown)
}

/// Printable, and also fit for XML, which refuses the two characters at the end of Unicode's first plane.
pub fn shown(text: &str) -> String {
    let text = if has_controls(text) { printable(&text.replace("\r\n", "\n")).into_owned() } else { text.to_owned() };
    if text.is_ascii() { text } else { text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}") }
}

/// C0 but `\n`, DEL, C1, the line and paragraph separators, and what overrides the direction of text.
pub fn is_control(character: char) -> bool {
    character != '\n'
        && (character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'))
}

pub fn has_controls(text: &str) -> bool {
    // Nearly all text is plain ASCII, which a pass without branches settles many bytes at a time.
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'));
    !is_plain && text.chars().any(is_control)
}

/// Whether the text is one http(s) address and nothing else.
pub fn is_link(text: &str) -> bool {
    let rest = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"));
    rest.is_some_and(|rest| !rest.is_empty() && !rest.contains(char::is_whitespace))
}

/// Whether the text is a run of short items, as the reports join references and names.
pub fn is_list(text: &str) -> bool {
    text.contains(LIST_SEPARATOR) && has_short_items(text)
}

pub fn has_short_items(text: &str) -> bool {
    let is_short = |item: &str| item.split(' ').nth(MOST_WORDS_IN_AN_ITEM).is_none() && item.width() <= WIDEST_ITEM;
    !text.contains('\n') && text.split(LIST_SEPARATOR).all(is_short)
}

/// Whether a chart's label is a period, a version or the like, as opposed to a name.
pub fn is_on_a_scale(label: &str) -> bool {
    label.starts_with(|c: char| c.is_ascii_digit()) || label == UNRELEASED
}

/// Whether the text has the shape of `YYYY-MM-DD`.
pub fn is_day(text: &str) -> bool {
    has_shape(text, "0000-00-00")
}

/// Each `0` in `shape` stands for any digit.
pub fn has_shape(text: &str, shape: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
    text.len() == shape.len() && text.bytes().zip(shape.bytes()).all(fits)
}

/// A column's name as words: `new_authors` gives "new authors".
pub fn as_label(column: &str) -> String {
    column.replace('_', " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelt_out() {
        assert_eq!(printable("\x1b[2J\r\x7f\u{9b}\u{202e}\ta\nb"), "\\x1b[2J\\x0d\\x7f\\u{9b}\\u{202e} a\nb");
        assert!(matches!(printable("Zoë 日本\n"), Cow::Borrowed(_)));
    }
}
