//! What the fuzz targets and the property tests assert of any input.

use crate::parse::{self, Format, Options};
use crate::version::{Scheme, Version};

/// The first byte picks the reader, and the rest is its text.
pub fn readers(bytes: &[u8]) {
    let Some((choice, text)) = bytes.split_first() else { return };
    let format =
        Format::NAMES.get(usize::from(*choice) % (Format::NAMES.len() + 1)).and_then(|name| Format::from_name(name));
    let text = String::from_utf8_lossy(text);
    let options = Options { format, release: Version::parse("0.0.1", Scheme::Semantic), ..Options::default() };
    let Ok(parsed) = parse::parse(&text, &options) else { return };
    let lines = 1..=1 + text.matches(['\n', '\r']).count() as u32;
    for release in parsed.documents.iter().flat_map(|document| &document.releases) {
        assert!(lines.contains(&release.line));
        for entry in &release.entries {
            assert!(lines.contains(&entry.line) && !entry.text.is_empty(), "{entry:?}");
        }
    }
    assert!(parsed.warnings.iter().filter_map(|warning| warning.line).all(|line| lines.contains(&line)));
}

pub fn version(text: &str) {
    for scheme in Scheme::NAMES.iter().filter_map(|name| Scheme::from_name(name)) {
        let is_read = |scheme| Version::parse(text, scheme).is_some();
        assert!(scheme == Scheme::Debian || is_read(scheme) == is_read(Scheme::Semantic));
        if let Some(version) = Version::parse(text, scheme) {
            assert!(version.sort_key.is_ascii() && version.sort_key <= Version::unreleased().sort_key);
            assert!(version.sort_key.starts_with(version.base_key()));
            assert_eq!(Version::parse(&version.text, scheme), Some(version));
        }
    }
    parse::parse_title(text);
}

pub fn date(text: &str) {
    if let Some(found) = parse::find_date(text) {
        assert!(text.get(found.range).is_some_and(|written| !written.is_empty()));
    }
}

/// The same cases on every run.
#[cfg(test)]
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
