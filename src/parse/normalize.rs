//! Evens out what editors and site generators do to a file. Every line keeps its number.

use std::borrow::Cow;

use memchr::memmem;

use super::text::lines;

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
    match front_matter_end(&text) {
        Some(end) => Cow::Owned("\n".repeat(text[..end].matches('\n').count()) + &text[end..]),
        None => text,
    }
}

fn front_matter_end(text: &str) -> Option<usize> {
    let mut lines = lines(text);
    let fence = lines.next().map(|line| line.content()).filter(|line| ["---", "+++"].contains(line))?;
    // A file may also open with a plain rule, so look for `key: value` or `key = value`.
    let (key, _) = lines.next()?.text.split_once([':', '='])?;
    let is_key = key.trim().chars().all(|c| c.is_alphabetic() || "_-".contains(c));
    lines.find(|line| is_key && (line.content() == fence || line.content() == "...")).map(|line| line.end())
}
