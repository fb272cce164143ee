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

/// Whether the text has `name` as a whole token. Case counts only if `name` has a capital.
pub fn has_token(text: &str, name: &str) -> bool {
    places_of(text, name).next().is_some()
}

pub fn places_of<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let (text, name) = (text.as_bytes(), name.as_bytes());
    let ignores_case = !name.iter().any(u8::is_ascii_uppercase);
    let is_name = move |written: &[u8]| written == name || (ignores_case && written.eq_ignore_ascii_case(name));
    let starts = text.windows(name.len().max(1)).enumerate().filter(move |(_, written)| is_name(written));
    starts.map(|(start, _)| start..start + name.len()).filter(|place| is_whole(text, place.clone()))
}

/// Whether this part of the text is no mere piece of a longer name, as `--short` is of `--short-names`.
///
/// A dot or a slash ends a name, so `lamp.glow` is whole in `self.lamp.glow`. Only a flag goes on after a dot,
/// and only a name under a domain starts before one.
pub fn is_whole(text: &[u8], place: Range<usize>) -> bool {
    let (before, name, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let is_flag = name.starts_with(b"-");
    // Beside `max_size` or `maxSize`, a hyphen is a minus sign.
    let takes_hyphens = name.contains(&b'-') || !name.iter().skip(1).any(|it| *it == b'_' || it.is_ascii_uppercase());
    let starts_earlier = match *before {
        [.., b'-'] if is_flag => true,
        [.., byte, b'-'] => takes_hyphens && is_word_byte(byte),
        [.., byte, b'.'] => name.contains(&b'/') && is_word_byte(byte),
        [.., byte] => is_word_byte(byte),
        [] => false,
    };
    let goes_on = match *after {
        [b'-', byte, ..] => takes_hyphens && is_word_byte(byte),
        [b'.', byte, ..] => is_flag && byte.is_ascii_alphabetic(),
        [byte, ..] => is_word_byte(byte),
        [] => false,
    };
    // A sign at either end, as in `.glow(`, is an end in itself.
    let is_open = |end: Option<&u8>| end.is_some_and(|&byte| is_word_byte(byte) || byte == b'-');
    !(starts_earlier && is_open(name.first()) || goes_on && is_open(name.last()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_join_words_only_inside_a_token() {
        let text = "Set --a-b=c, x.y::z. See https://h/p_q (a/v1--or) #12 修复max_size时";
        let found: Vec<&str> = tokens(text).map(|place| &text[place]).collect();
        assert_eq!(found, ["Set", "--a-b", "c", "x.y::z", "See", "a/v1", "or", "12", "max_size"]);
    }

    #[test]
    fn a_piece_of_a_longer_name_is_no_token() {
        for (name, whole, pieces) in [
            ("--short", "run --short=1", ["--short-names", "--shorter", "--short.names", "no--short"]),
            ("-log-dir", "run -log-dir.", ["--log-dir", "-log-dirs", "-log-dir-2", "a-log-dir"]),
            ("max_size", "self.max_size-1", ["max_size_2", "_max_size", "a_max_size", "max_sizes"]),
            ("batch/v1", "api: batch/v1", ["batch/v1beta1", "my-batch/v1", "batch/v12", "x.batch/v1"]),
            ("Lamp", "(Lamp)", ["lamp", "LAMP", "Lamps", "Lamp-post"]),
        ] {
            assert!(has_token(whole, name), "{whole}");
            pieces.iter().for_each(|piece| assert!(!has_token(piece, name), "{piece}"));
        }
    }
}
