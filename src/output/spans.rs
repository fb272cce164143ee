//! Text in pieces, some of which are links. Only an http(s) address ever becomes one.

use serde::Serialize;

use super::cell::Cell;
use super::text::{LIST_SEPARATOR, is_link};

#[derive(Debug, PartialEq, Serialize)]
pub struct Span<'a> {
    pub text: &'a str,
    pub href: Option<&'a str>,
}

/// The text, with each address in it as a link to itself.
pub fn with_addresses(text: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    let mut taken = 0;
    for (start, _) in text.match_indices("http") {
        if start < taken || text[..start].ends_with(char::is_alphanumeric) {
            continue;
        }
        if let Some(address) = address_at_start(&text[start..]) {
            spans.extend((taken < start).then(|| Span { text: &text[taken..start], href: None }));
            spans.push(Span { text: address, href: Some(address) });
            taken = start + address.len();
        }
    }
    spans.extend((taken < text.len()).then(|| Span { text: &text[taken..], href: None }));
    spans
}

/// Up to a space, and without the punctuation of the sentence round it.
fn address_at_start(text: &str) -> Option<&str> {
    if !(text.starts_with("http://") || text.starts_with("https://")) {
        return None;
    }
    let mut depth = 0;
    let end = text.find(|character: char| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth < 0 || !character.is_ascii_graphic() && !character.is_alphanumeric() || "<>\"`\\|".contains(character)
    });
    let address = text[..end.unwrap_or(text.len())].trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', ']', '*']);
    is_link(address).then_some(address)
}

/// A span for each item of a list.
pub fn items(cell: &Cell) -> Vec<Span<'_>> {
    let hrefs = cell.links.iter().map(Option::as_deref).chain(std::iter::repeat(None));
    let items = cell.text.split(LIST_SEPARATOR).zip(hrefs).filter(|(text, _)| !text.is_empty());
    items.map(|(text, href)| Span { text, href: href.or(is_link(text).then_some(text)) }).collect()
}

/// The row's own `link` goes to the reference that it ends in, else to the only one, else it stands last.
pub fn with_link<'a>(mut spans: Vec<Span<'a>>, link: &'a str) -> Vec<Span<'a>> {
    if is_link(link) && spans.iter().all(|span| span.href != Some(link)) {
        let last_step = link.trim_end_matches('/').rsplit(['/', '=']).next().unwrap_or_default();
        let is_named = |span: &Span| {
            let key = span.text.rsplit(['#', '!']).next().unwrap_or_default();
            // A commit is listed by the start of its hash.
            last_step == key || key.len() >= 7 && last_step.starts_with(key)
        };
        match spans.iter().position(is_named).or((spans.len() == 1).then_some(0)) {
            Some(at) => spans[at].href = Some(link),
            None => spans.push(Span { text: "link", href: Some(link) }),
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    fn links<'a>(spans: &[Span<'a>]) -> Vec<&'a str> {
        spans.iter().filter(|span| span.href.is_some()).map(|span| span.text).collect()
    }

    #[test]
    fn an_address_ends_before_the_punctuation_round_it() {
        let text = "See (https://a.example/x_(y)), <http://b.example>. https://c.example/z。 javascript:go() xhttp://d http://";
        let spans = with_addresses(text);
        assert_eq!(links(&spans), ["https://a.example/x_(y)", "http://b.example", "https://c.example/z"]);
        assert_eq!(spans.iter().map(|span| span.text).collect::<String>(), text);
    }

    #[test]
    fn a_link_goes_to_its_own_reference() {
        for (list, link, expected) in [
            ("#1; #12; #2", "https://example.org/pull/12", vec!["#12"]),
            ("#1; abcdef1", "https://example.org/commit/abcdef1234", vec!["abcdef1"]),
            ("KT-1", "https://example.org/other", vec!["KT-1"]),
            ("#1; #2", "https://example.org/pull/12", vec!["link"]),
            ("#2", "javascript:go(2)", vec![]),
        ] {
            assert_eq!(links(&with_link(items(&Cell::all_of(&vec![list.into()])[0]), link)), expected);
        }
    }
}
