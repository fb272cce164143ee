//! The ids of security advisories: `CVE-2031-1000`, `GHSA-2222-3333-4444`, `RUSTSEC-2031-0001`.

use std::sync::LazyLock;

use regex::{Match, Regex};

use crate::model::{Ref, RefKind};
use crate::parse::outline::Rich;
use crate::parse::text::pattern;
use crate::parse::vocabulary::{DATED_ADVISORY_PREFIXES, WORDS_BEFORE_ANOTHER_ADVISORY};

static IDS: LazyLock<Regex> = LazyLock::new(|| {
    let dated = DATED_ADVISORY_PREFIXES.join("|");
    pattern(&format!(r"(?i-u)\b(?:GHSA(?:-[a-z0-9]{{4}}){{3}}\b|(?:{dated})-\d{{4}}-\d{{4,}}|CVE \d{{4}} \d{{4,}})"))
});

/// A reference for each id in `text`, spelled as its database spells it.
pub fn advisories_in(text: &str) -> Vec<Ref> {
    let advisory = |id: Match| {
        let (database, rest) = id.as_str().split_once(['-', ' ']).unwrap_or_default();
        let key = format!("{}-{}", database.to_ascii_uppercase(), rest.to_ascii_lowercase().replace(' ', "-"));
        let (kind, page) = match key.starts_with("CVE") {
            true => (RefKind::Cve, "https://www.cve.org/CVERecord?id="),
            false => (RefKind::Advisory, "https://osv.dev/vulnerability/"),
        };
        let lead = text[..id.start()].trim_end().as_bytes();
        let ends_in = |it: &&str| lead[lead.len().saturating_sub(it.len())..].eq_ignore_ascii_case(it.as_bytes());
        let is_own = !WORDS_BEFORE_ANOTHER_ADVISORY.iter().any(ends_in);
        Ref { kind, repo: None, url: Some([page, &key].concat()), key, is_own }
    };
    if may_have_an_id(text) { IDS.find_iter(text).map(advisory).collect() } else { Vec::new() }
}

/// An id has two hyphens, which most notes have not, unless it was taken from the name of a branch.
fn may_have_an_id(text: &str) -> bool {
    memchr::memchr_iter(b'-', text.as_bytes()).nth(1).is_some() || text.contains("CVE ")
}

/// The advisories that links lead to, where their words name none.
pub fn linked_advisories(rich: &Rich) -> Vec<Ref> {
    let links = rich.links.iter().filter_map(|link| Some((link.url()?, &rich.text[link.range.clone()])));
    let unnamed = links.filter(|(url, label)| may_have_an_id(url) && advisories_in(label).is_empty());
    unnamed.flat_map(|(url, _)| advisories_in(url)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> Vec<String> {
        advisories_in(text).into_iter().map(|found| found.key).collect()
    }

    #[test]
    fn ids_get_the_spelling_of_their_database() {
        assert_eq!(
            keys("cve-2031-10001, (ghsa-2C22-3333-4444), 修复RUSTSEC-2031-0001 and GO-2031-0002."),
            ["CVE-2031-10001", "GHSA-2c22-3333-4444", "RUSTSEC-2031-0001", "GO-2031-0002"]
        );
    }

    #[test]
    fn parts_of_ids_are_none() {
        assert_eq!(
            keys("CVE-2031-12, CVE-31-1000, GHSA-2222-3333, GHSA-2222-3333-44445, cargo-2031-1000, GHSA-é"),
            [""; 0]
        );
    }
}
