//! A token is a word, or words joined by signs as in `--dry-run`, `Lamp.glow` and `batch/v1`.

use std::ops::Range;

/// Other scripts end a word, since Chinese and Japanese put no space round an identifier.
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'_')
}

/// Where the tokens of a text are, leaving out URLs.
pub fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (text, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = end + text[end..].iter().position(|&byte| is_word_byte(byte))?;
            end = end_of_token(text, start);
            if !text[end..].starts_with(b"://") {
                return Some(start - leading_dashes(&text[..start])..end);
            }
            end += text[end..].iter().take_while(|byte| byte.is_ascii_graphic()).count();
        }
    })
}

fn end_of_token(text: &[u8], mut end: usize) -> usize {
    loop {
        end += text[end..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        end += match text[end..] {
            [b'.' | b'-' | b'/' | b'\\', next, ..] if is_word_byte(next) => 1,
            [b'#', next, ..] if is_word_byte(next) && !next.is_ascii_digit() => 1,
            [b':', b':', next, ..] if is_word_byte(next) => 2,
            _ => return end,
        };
    }
}

/// The dashes of a flag. Those between two words, as in `this--or that`, belong to neither.
fn leading_dashes(before: &[u8]) -> usize {
    let count = before.iter().rev().take(3).take_while(|&&byte| byte == b'-').count();
    let follows_a_word = before[..before.len() - count].last().is_some_and(|&byte| is_word_byte(byte));
    if count == 3 || follows_a_word { 0 } else { count }
}

/// Whether this part of the text is no mere piece of a longer name, as `--short` is of `--short-names`.
///
/// A dot or a slash ends a name, so `lamp.glow` is whole in `self.lamp.glow`. Only a flag goes on after a dot.
pub fn is_whole(text: &[u8], place: Range<usize>) -> bool {
    let (before, name, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let is_flag = name.starts_with(b"-");
    // Beside `max_size` or `maxSize`, a hyphen is a minus sign.
    let takes_hyphens = name.contains(&b'-') || !name.iter().skip(1).any(|it| *it == b'_' || it.is_ascii_uppercase());
    let starts_earlier = match *before {
        [.., b'-'] if is_flag => true,
        [.., byte, b'-'] => takes_hyphens && is_word_byte(byte),
        [.., byte] => is_word_byte(byte),
        [] => false,
    };
    let goes_on = match *after {
        [b'-', byte, ..] => takes_hyphens && is_word_byte(byte),
        [b'.', byte, ..] => is_flag && byte.is_ascii_alphabetic(),
        [byte, ..] => is_word_byte(byte),
        [] => false,
    };
    !starts_earlier && !goes_on
}
