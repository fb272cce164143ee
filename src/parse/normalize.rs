//! Evens out what editors and site generators do to a file. Every line keeps its number.

use std::borrow::Cow;

use super::text::{Line, lines};

const REPLACEMENTS: &[(&str, &[&str])] = &[
    ("\n", &["\r\r\n", "\r\n", "\r"]),
    (" ", &["\u{a0}", "\u{202f}", "\u{3000}"]),
    ("-", &["\u{2011}"]),
    ("", &["\u{200b}", "\u{feff}", "\u{c}", "\u{1a}"]),
];

/// The text with blank lines in the place of its front matter, and that.
pub fn normalize(text: &str) -> (Cow<'_, str>, FrontMatter) {
    let text = replaced(text, REPLACEMENTS);
    let (fields, rest) = text.split_at(front_matter_length(&text).unwrap_or(0));
    let front_matter = FrontMatter(fields.to_owned());
    (if fields.is_empty() { text } else { Cow::Owned("\n".repeat(fields.matches('\n').count()) + rest) }, front_matter)
}

/// Each pair is a replacement, and what it is put in for.
pub fn replaced<'a>(text: &'a str, replacements: &[(&str, &[&str])]) -> Cow<'a, str> {
    let mut text = Cow::Borrowed(text);
    for (new, old) in replacements.iter().flat_map(|(new, old)| old.iter().map(move |old| (new, old))) {
        if memchr::memmem::find(text.as_bytes(), old.as_bytes()).is_some() {
            text = Cow::Owned(text.replace(old, new));
        }
    }
    text
}

/// The fields that site generators keep above a page's text, between `---` or `+++` lines.
pub struct FrontMatter(String);

impl FrontMatter {
    /// The value of the first of these fields that it has.
    pub fn value(&self, names: &[&str]) -> Option<&str> {
        let fields = self.0.lines().filter_map(field).filter(|(_, value)| !value.is_empty());
        Some(names.iter().find_map(|name| fields.clone().find(|(own, _)| own.eq_ignore_ascii_case(name)))?.1)
    }
}

fn front_matter_length(text: &str) -> Option<usize> {
    let mut lines = lines(text);
    let fence = lines.next().map(Line::content).filter(|line| ["---", "+++"].contains(line))?;
    // A file may also open with a plain rule.
    field(lines.next()?.text)?;
    lines.find(|line| [fence, "..."].contains(&line.content())).map(Line::end)
}

/// `name: value` or `name = "value"`.
fn field(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once([':', '='])?;
    let is_name = name.trim_end().chars().all(|c| c.is_alphabetic() || "_-".contains(c));
    is_name.then(|| (name.trim_end(), value.trim().trim_matches(['"', '\''])))
}
