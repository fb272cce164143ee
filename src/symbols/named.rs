//! Finds the symbols that an entry names.

use std::ops::Range;

use super::shape::{could_be_identifier, is_api_version, is_identifier};
use super::token::tokens;
use crate::model::Entry;

/// In byte order, each once.
pub fn named_in(entry: &Entry) -> Vec<String> {
    let (text, quoted) = (entry.text.as_str(), quoted_symbols(&entry.raw));
    let mut symbols = quoted.clone();
    for place in unusual_tokens(text) {
        let token = &text[place.clone()];
        let is_code = is_written_as_code(text, &place);
        if (is_plain(token) && !is_code) || text[..place.start].ends_with('@') || quoted.binary_search(&token).is_ok() {
            continue;
        }
        if is_identifier(token) || is_api_version(token) || (is_code && could_be_identifier(token)) {
            symbols.push(token);
        } else if token.bytes().any(|byte| b"/-".contains(&byte)) {
            // In prose, these signs also join names to each other and to words: `minSize/maxSize`, `SoftWick-enabled`.
            let signs: &[char] = if token.starts_with('-') { &['/'] } else { &['/', '-'] };
            symbols.extend(token.split(signs).filter(|part| part.len() < token.len() && is_identifier(part)));
        }
    }
    // A version alone fits any group, so it counts only where the note names none.
    if symbols.iter().any(|symbol| symbol.split('/').skip(1).any(is_api_version)) {
        symbols.retain(|symbol| !is_api_version(symbol));
    }
    // Sphinx puts people in backticks too: :user:`dev-a`.
    symbols.retain(|symbol| !entry.authors.iter().chain(&entry.reporters).any(|person| person == symbol));
    symbols.sort_unstable();
    symbols.dedup();
    symbols.into_iter().map(str::to_owned).collect()
}

/// Passes over the words in small letters, which are nearly all of a note.
fn unusual_tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    let words = std::iter::from_fn(move || {
        let odd = end + bytes[end..].iter().position(|byte| !matches!(byte, b'a'..=b'z' | b' '))?;
        let start = odd - bytes[..odd].iter().rev().take_while(|&&byte| byte != b' ').count();
        end = odd + bytes[odd..].iter().take_while(|&&byte| byte != b' ').count();
        Some((start, &text[start..end]))
    });
    words.flat_map(|(start, word)| tokens(word).map(move |token| start + token.start..start + token.end))
}

/// A word of prose, perhaps with a capital.
fn is_plain(token: &str) -> bool {
    token.as_bytes()[0].is_ascii_alphabetic() && token.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}

/// `glow()`, `$LAMP` and "the LAMP environment variable" need no backticks.
fn is_written_as_code(text: &str, place: &Range<usize>) -> bool {
    let (before, token, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let is_variable = after.starts_with(" env") && !token.contains(|it: char| it.is_ascii_lowercase());
    after.starts_with("()") || before.ends_with('$') || is_variable
}

/// The tokens that stand alone in backticks, with at most their arguments or value, in byte order.
/// A longer span is a command or an example, whose plain words are no more than words.
fn quoted_symbols(raw: &str) -> Vec<&str> {
    // A run of backticks counts as one, so that every other piece is quoted. One of several lines is a block of code.
    let spans = raw.split('`').skip(1).filter(|piece| !piece.is_empty()).step_by(2).filter(|span| !span.contains('\n'));
    let mut quoted: Vec<&str> = spans.filter_map(subject_of_span).filter(|token| could_be_identifier(token)).collect();
    quoted.sort_unstable();
    quoted
}

fn subject_of_span(span: &str) -> Option<&str> {
    let place = tokens(span).next()?;
    let after = &span[place.end..];
    let is_alone = !span.contains(char::is_whitespace) || after.starts_with(['(', '=', ':', '<', '[']);
    is_alone.then(|| &span[place])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn symbols(raw: &str) -> String {
        let authors = vec!["dev_a".to_owned()];
        named_in(&Entry { text: raw.replace('`', ""), raw: raw.to_owned(), authors, ..Entry::default() }).join(" ")
    }

    #[test]
    fn identifiers_are_known_by_their_shape() {
        for (raw, expected) in [
            ("Use --burner-size=3, --oil/--gas or -Xno-soot.", "--burner-size --gas --oil -Xno-soot"),
            ("Lamp.flash_twice() and sync::Wick, or Lamp#dim", "Lamp#dim Lamp.flash_twice sync::Wick"),
            ("Set LAMP_HOME, $WICK or the OILDIR environment variable", "LAMP_HOME OILDIR WICK"),
            ("SoftWick-enabled minSize/maxSize of the HTTPHorn", "HTTPHorn SoftWick maxSize minSize"),
            ("Serve beacon/v1beta1 and lamp.example.io/colour", "beacon/v1beta1 lamp.example.io/colour"),
            ("Call glow() twice, glow() again", "glow"),
            ("Drop the v1beta2 API", "v1beta2"),
            ("Drop beacon/v1beta2, as v1beta1 was", "beacon/v1beta2"),
        ] {
            assert_eq!(symbols(raw), expected, "{raw}");
        }
    }

    #[test]
    fn a_plain_word_is_one_only_alone_in_backticks() {
        assert_eq!(
            symbols("`glow` a ``dim(level, now)`` by `toggle-wick`, not `lamp run twice`"),
            "dim glow toggle-wick"
        );
        assert_eq!(symbols("`Field` is a `field`, as is `Style/Wick`"), "Field Style/Wick");
    }

    #[test]
    fn what_only_looks_like_one_is_left_out() {
        for raw in [
            "The `name` may be `true`, `None` or `--help`",
            "Build v1.2.3 with go1.20 on macOS and x86_64, e.g. for IPv6 APIs and/or Node.js",
            "See README.md, example.com and https://example.org/lamp_shade",
            "Revert `3fa85f6`, thanks to @someOne and `dev_a`",
            "A well-known fix -- or not - for `v2`",
        ] {
            assert_eq!(symbols(raw), "", "{raw}");
        }
    }
}
