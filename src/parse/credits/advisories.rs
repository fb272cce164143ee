//! The ids of security advisories: `CVE-2031-1000`, `GHSA-2222-3333-4444`, `RUSTSEC-2031-0001`.

use crate::model::{Ref, RefKind};
use crate::parse::vocabulary::{DATED_ADVISORY_PREFIXES, WORDS_BEFORE_ANOTHER_ADVISORY};

const MIN_SERIAL_DIGITS: usize = 4;
/// The three groups of four letters and digits after `GHSA-`, with the dashes between them.
const GHSA_LENGTH: usize = 14;

/// A reference for each id in `text`, spelled as its database spells it.
pub fn advisories_in(text: &str) -> Vec<Ref> {
    let dashes = memchr::memchr_iter(b'-', text.as_bytes());
    dashes.filter_map(|at| advisory(&text[..at], &text[at + 1..])).collect()
}

/// The advisory whose id has its first dash between `before` and `after`.
fn advisory(before: &str, after: &str) -> Option<Ref> {
    let prefix = &before[before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..];
    let key = if prefix.eq_ignore_ascii_case("GHSA") {
        format!("GHSA-{}", ghsa_groups(after)?.to_ascii_lowercase())
    } else {
        let number = year_and_serial(after)?;
        format!("{}-{number}", DATED_ADVISORY_PREFIXES.iter().find(|known| known.eq_ignore_ascii_case(prefix))?)
    };
    let (kind, page) = match key.split('-').next()? {
        "CVE" => (RefKind::Cve, "https://www.cve.org/CVERecord?id="),
        _ => (RefKind::Advisory, "https://osv.dev/vulnerability/"),
    };
    let lead = before[..before.len() - prefix.len()].trim_end().as_bytes();
    let ends_in =
        |phrase: &&str| lead[lead.len().saturating_sub(phrase.len())..].eq_ignore_ascii_case(phrase.as_bytes());
    let is_own = !WORDS_BEFORE_ANOTHER_ADVISORY.iter().any(ends_in);
    Some(Ref { kind, repo: None, url: Some([page, &key].concat()), key, is_own })
}

fn year_and_serial(text: &str) -> Option<&str> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let (year, rest) = text.split_at(digits(text));
    let serial = digits(rest.strip_prefix('-')?);
    (year.len() == 4 && serial >= MIN_SERIAL_DIGITS).then(|| &text[..=year.len() + serial])
}

fn ghsa_groups(text: &str) -> Option<&str> {
    let (groups, rest) = text.split_at_checked(GHSA_LENGTH)?;
    let is_group = |group: &str| group.len() == 4 && group.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (groups.split('-').all(is_group) && !rest.starts_with(|c: char| c.is_ascii_alphanumeric())).then_some(groups)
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
