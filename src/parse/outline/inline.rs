//! Reads inline markup from a table of patterns, for every markup but Markdown.

use regex::{Captures, Regex};

use super::{Rich, Target};

/// What one match of a dialect's pattern stands for.
pub enum Piece<'a> {
    Text(&'a str),
    Code(&'a str),
    Emphasis(&'a str),
    Link(String, Target),
}

impl Piece<'_> {
    pub fn add_to(self, rich: &mut Rich, is_bold: bool) {
        match self {
            Self::Text(words) => rich.text.push_str(words),
            Self::Code(code) => rich.push_code(code),
            Self::Link(label, target) => rich.push_link(&label, target),
            Self::Emphasis(words) => {
                let start = rich.text.len();
                rich.text.push_str(words);
                rich.end_emphasis(start, is_bold);
            }
        }
    }
}

/// The first of these groups that took part in the match.
pub fn group<'a>(found: &Captures<'a>, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| found.name(name)).map(|group| group.as_str())
}

/// What dialects share: groups named `code`, `em`, and `url` with its `label`, each maybe with a second spelling.
pub fn common_piece<'a>(found: &Captures<'a>) -> Piece<'a> {
    if let Some(code) = group(found, &["code", "code2"]) {
        Piece::Code(code)
    } else if let Some(words) = group(found, &["em", "em2"]) {
        Piece::Emphasis(words)
    } else if let Some(url) = group(found, &["url", "url2"]) {
        let label = group(found, &["label", "label2"]).map(str::trim).filter(|label| !label.is_empty());
        Piece::Link(label.unwrap_or(url).to_owned(), Target::Url(url.to_owned()))
    } else {
        Piece::Text("")
    }
}

pub fn read<'a>(text: &'a str, markup: &Regex, piece: impl Fn(&Captures<'a>) -> Piece<'a>) -> Rich {
    let (mut rich, mut copied) = (Rich::default(), 0);
    for found in markup.captures_iter(text) {
        let whole = found.get_match();
        let piece = piece(&found);
        // `a*b*c` and `snake_case_name` hold no emphasis.
        let is_inside_a_word = text[..whole.start()].ends_with(char::is_alphanumeric)
            || text[whole.end()..].starts_with(char::is_alphanumeric);
        if is_inside_a_word && matches!(piece, Piece::Emphasis(_)) {
            continue;
        }
        rich.text.push_str(&text[copied..whole.start()]);
        copied = whole.end();
        piece.add_to(&mut rich, whole.as_str().starts_with("**"));
    }
    rich.text.push_str(&text[copied..]);
    rich
}
