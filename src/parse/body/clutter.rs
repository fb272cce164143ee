//! Text in a release that is no entry.

use crate::parse::outline::Block;
use crate::parse::text::*;
use crate::parse::vocabulary::*;

const MAX_TITLE_WORDS: usize = 5;
const MAX_EMPTY_NOTE_WORDS: usize = 12;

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
            || (url.contains("/compare/") && !is_a_note())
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
    let is_label_of_nothing = text.ends_with(':') && !text.contains(' ');
    bare.is_empty() || is_label_of_nothing || is_placeholder || is_denial(bare) || is_one_of(bare, PLACEHOLDERS)
}

/// "No changes since 1.2.0-rc1", which is said of a whole release.
pub fn denies_changes(text: &str) -> bool {
    let is_of_a_section = has_word(text, &["breaking", "unreleased"]);
    is_denial(text.trim_matches(|c: char| !c.is_alphanumeric()))
        && has_word(text, &["change", "changes", "changed", "bump"])
        && !is_of_a_section
}

fn is_denial(text: &str) -> bool {
    static DENIAL: Pattern = Pattern::new(NOTHING_TO_TELL);
    let goes_on = || text.contains([',', ';', '\n']) || text.contains(". ") || has_word(text, EXCEPTIONS);
    DENIAL.is_match(text) && text.split(' ').count() <= MAX_EMPTY_NOTE_WORDS && !goes_on()
}

/// "This version is retracted", but neither "1.2.0 was yanked" nor "Yanked 1.2.0", which are about another release.
pub fn withdraws_the_release(text: &str) -> bool {
    let is_lead = |word: &&str| is_one_of(word, OWN_RELEASE_WORDS);
    let word = words(text).find(|word| !is_lead(word)).filter(|word| is_one_of(word, YANKED_WORDS));
    word.and_then(|word| text.split_once(word)).is_some_and(|(before, after)| {
        let names_another = after.trim_start_matches([':', ' ', 'v']).starts_with(|c: char| c.is_ascii_digit());
        let has_an_object = after.strip_prefix(' ').is_some_and(|rest| !starts_with_phrase(rest, STATUS_LINKS));
        has_word(before, &["release", "version"]) || !(has_an_object || names_another)
    })
}

/// Generators list each issue that was closed between two tags, be it a question or a duplicate.
pub fn is_closed_issue(item: &Block, section: &str) -> bool {
    let last_link = || item.first_leaf().rich.links.last()?.url();
    section == "Closed issues" && last_link().is_some_and(|url| url.contains("/issues/"))
}

/// "See the changelog for details."
pub fn is_pointer(text: &str) -> bool {
    let is_only_a_url = text.starts_with("http") && !text.contains(' ');
    let says_where = || has_phrase(text, POINTING_PHRASES) && !text.contains(". ") && !text.contains(".\n");
    is_only_a_url
        || (text.len() < 300
            && (starts_with_one_of(text.trim_start_matches(['(', '*', ' ']), POINTERS) || says_where()))
}
