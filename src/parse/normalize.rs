//! Evens out what editors and site generators do to a file. Every line keeps its number.

use std::borrow::Cow;

use memchr::memmem;

use super::front_matter::FrontMatter;

const REPLACEMENTS: &[(&str, &str)] = &[
    ("\r\r\n", "\n"),
    ("\r\n", "\n"),
    ("\r", "\n"),
    ("\u{a0}", " "),
    ("\u{202f}", " "),
    ("\u{3000}", " "),
    ("\u{2011}", "-"),
    ("\u{200b}", ""),
    ("\u{feff}", ""),
    ("\u{c}", ""),
    ("\u{1a}", ""),
];

pub fn normalize(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for (from, to) in REPLACEMENTS {
        if memmem::find(text.as_bytes(), from.as_bytes()).is_some() {
            text = Cow::Owned(text.replace(from, to));
        }
    }
    text
}

/// Takes the front matter out of a text, and leaves blank lines in its place.
pub fn split_front_matter(text: Cow<'_, str>) -> (Cow<'_, str>, FrontMatter) {
    match FrontMatter::read(&text) {
        Some((fields, end)) => (Cow::Owned("\n".repeat(text[..end].matches('\n').count()) + &text[end..]), fields),
        None => (text, FrontMatter::default()),
    }
}
