//! Text in a release that is no entry.

use crate::parse::outline::Block;
use crate::parse::text::{is_number, is_one_of, starts_with_one_of, starts_with_phrase, words};
use crate::parse::vocabulary::{EMPTY_SECTIONS, EXCEPTIONS, NO_CHANGES, PLACEHOLDERS, POINTERS, is_verb};

const MAX_TITLE_WORDS: usize = 5;
const MAX_EMPTY_NOTE_WORDS: usize = 8;

/// An item that only links within the page, to a neighbouring file, or to the list of the release's commits.
pub fn is_navigation(item: &Block) -> bool {
    let rich = &item.first_leaf().rich;
    // `[Add an export](docs/export.md)` is an entry all the same.
    let is_a_note =
        || words(&rich.text).nth(MAX_TITLE_WORDS).is_some() || words(&rich.text).next().is_some_and(is_verb);
    let is_local = |url: &str| {
        url.strip_prefix('#').is_some_and(|anchor| !(is_number(anchor) && is_a_note()))
            || (!url.starts_with('#') && !url.contains("://") && !url.is_empty() && !is_a_note())
            || (rich.text.ends_with(".md") && url.ends_with(&rich.text))
    };
    // "Full changelog: https://example.org/compare/v1...v2"
    let is_comparison = |(label, url): (&str, &str)| {
        url.starts_with("http")
            && url.contains("/compare/")
            && label.contains(':')
            && label.split(' ').count() <= MAX_TITLE_WORDS
    };
    (rich.links.iter().all(|link| link.url().is_some_and(is_local)) && rich.is_only_links())
        || (item.children.len() == 1 && rich.text.rsplit_once([' ']).is_some_and(is_comparison))
}

/// "Nothing has changed", or a template's `<DESCRIBE THE CHANGE HERE>`.
pub fn says_nothing(text: &str) -> bool {
    let text = text.trim();
    let is_placeholder = text.starts_with('<') && text.ends_with('>') && !text.contains(char::is_lowercase);
    let bare = text.trim_matches(|c: char| !c.is_alphanumeric());
    let is_empty_note = denies_changes(text) || is_only(bare, EMPTY_SECTIONS);
    let is_label_of_nothing = text.ends_with(':') && !text.contains(' ');
    bare.is_empty() || is_label_of_nothing || is_placeholder || is_empty_note || is_one_of(bare, PLACEHOLDERS)
}

/// "No changes since 1.2.0-rc1."
pub fn denies_changes(text: &str) -> bool {
    is_only(text.trim_matches(|c: char| !c.is_alphanumeric()), NO_CHANGES)
}

fn is_only(text: &str, phrases: &[&str]) -> bool {
    let goes_on =
        || text.contains([',', ';', '\n']) || text.contains(". ") || words(text).any(|word| EXCEPTIONS.contains(&word));
    starts_with_phrase(text, phrases) && text.split(' ').count() <= MAX_EMPTY_NOTE_WORDS && !goes_on()
}

/// "See the changelog for details."
pub fn is_pointer(text: &str) -> bool {
    let is_only_a_url = text.starts_with("http") && !text.contains(' ');
    is_only_a_url || (text.len() < 300 && starts_with_one_of(text.trim_start_matches('('), POINTERS))
}
