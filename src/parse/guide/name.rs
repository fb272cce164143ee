//! What names and headings say: that a file is a migration guide, and which version its steps lead to.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::parse::text::{is_number, is_one_of, letter_runs, words};
use crate::parse::version_text::numbers;
use crate::parse::vocabulary::{COUNTED_NOUNS, GUIDE_FILLERS, GUIDE_WORDS, TEXT_EXTENSIONS};
use crate::version::{Scheme, Version};

/// Whether a file's path, with `/` between its parts, names a migration guide: `UPGRADING.md`, `docs/2.0-Upgrade.md`,
/// `migrating/v5.md` or `NEWS.Debian`. `upgrading-your-cluster.md` is about something else.
pub fn is_guide(path: &str) -> bool {
    let path = spaced(path);
    let mut parts = path.trim_end_matches(".gz").rsplit('/');
    let (name, folder) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    if name == "news.debian" || (folder == "debian" && name == "news") {
        return true;
    }
    let stem = match name.rsplit_once('.') {
        Some((stem, extension)) if TEXT_EXTENSIONS.contains(&extension) => stem,
        Some((_, extension)) if extension.starts_with(char::is_alphabetic) && extension != "x" => return false,
        _ => name,
    };
    let says_guide = |text: &str| letter_runs(text).any(|word| is_one_of(word, GUIDE_WORDS));
    let says_no_more = |text: &str| letter_runs(text).all(is_word_of_guides);
    let lists_api_changes = stem.starts_with("api") && stem.contains("changes") && says_no_more(stem);
    match stem.split(['-', '_', ' ', '.']).flat_map(|word| word.split("to")).any(is_version_number) {
        true => says_guide(stem) || lists_api_changes || (says_guide(folder) && says_no_more(folder)),
        false => says_guide(stem) && says_no_more(stem),
    }
}

/// The product that a guide's name puts before its version: `pro` for `Pro-2.0-Upgrade.md`, `lamp` for
/// `Lamp 2.0 Migration Guide.md`. A project's folder may hold the guides of its sister products.
pub fn product_of_guide(path: &str) -> Option<String> {
    let name = spaced(path.rsplit('/').next()?);
    let before = &name[..name.find(|c: char| c.is_ascii_digit())?];
    Some(letter_runs(before).filter(|word| !is_word_of_guides(word)).collect::<String>())
        .filter(|product| !product.is_empty())
}

/// In lower case, with the words of `MigrationGuide` apart.
fn spaced(name: &str) -> String {
    let words = name.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
    words.flat_map(str::from_utf8).collect::<Vec<_>>().join(" ").to_lowercase()
}

fn is_word_of_guides(word: &str) -> bool {
    is_one_of(word, GUIDE_WORDS) || is_one_of(word, GUIDE_FILLERS)
}

/// `2`, `v2` or `2x`, but not the `0012` of a numbered proposal or of a database's migration.
fn is_version_number(word: &str) -> bool {
    let digits = word.trim_start_matches('v').trim_end_matches('x');
    digits.len() <= 3 && is_number(digits)
}

/// Beside the words of guides, a heading may have a product's name, and little else.
const MAX_OTHER_WORDS: usize = 3;
const ARROWS: &[&str] = &[" to ", "->", "→", "=>"];

pub struct Target {
    /// None after "Upgrading from 1.4", which could lead anywhere.
    pub version: Option<Version>,
    /// The `lamp` of "Upgrading from Lamp 1.x to 2.0".
    pub product: Option<String>,
    /// It speaks of upgrading, and does not only name a version.
    is_explicit: bool,
}

impl Target {
    /// Reads "1.x to 2.0", "Upgrading to Lamp 2", "Migrating from v1" or "Lamp 2.0".
    pub fn of_heading(heading: &str) -> Option<Self> {
        // A code name or a motto may follow.
        let title = heading.split_once(": ").map(|(title, _)| title).filter(|title| numbers(title, 0).count() > 0);
        let text = title.unwrap_or(heading).to_lowercase();
        let is_number = |word: &str| word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
        let others: FxHashSet<&str> =
            words(&text).filter(|word| !is_number(word) && !is_word_of_guides(word)).collect();
        let target = Self::in_text(&text)?;
        (others.len() <= if target.is_explicit { MAX_OTHER_WORDS } else { 1 }).then_some(target)
    }

    /// Whether it names a later part of a guide to `outer`, as "Upgrading to 1.5.2" does in that to 1.5.
    pub fn is_beside(&self, outer: &Version) -> bool {
        self.is_explicit && self.version.as_ref().is_some_and(|own| own.major() == outer.major())
    }

    fn in_text(text: &str) -> Option<Self> {
        let arrow = ARROWS.iter().filter_map(|arrow| text.rfind(arrow)).max();
        let says_upgrade = words(text).any(|word| is_one_of(word, GUIDE_WORDS) || word == "welcome");
        let is_a_version = |range: &Range<usize>| {
            let before = &text[..range.start];
            // "2. Update the config" and "Step 2" count steps.
            let is_a_count = words(before).next_back().is_none_or(|word| is_one_of(word, COUNTED_NOUNS));
            let is_marked = text[range.clone()].contains('.') || before.ends_with('v') || before.ends_with("version ");
            is_marked || ((says_upgrade || arrow.is_some()) && !is_a_count)
        };
        let found: Vec<Range<usize>> = numbers(text, 0).filter(is_a_version).collect();
        let range = found.iter().find(|range| Some(range.start) > arrow).or(found.first())?;
        let written = text[range.clone()].trim_end_matches(".x");
        let is_the_start = text[arrow.filter(|&at| at < range.start).unwrap_or(0)..range.start].contains("from ");
        let number = match written.parse::<u32>() {
            Ok(major) => Some(format!("{}.0", major.saturating_add(u32::from(is_the_start)))),
            Err(_) if is_the_start => None,
            Err(_) => Some(major_entered(text, &found, written).unwrap_or_else(|| written.to_owned())),
        };
        let version = number.and_then(|number| Version::parse(&number, Scheme::Semantic));
        let product = found.iter().rev().find_map(|number| product_before(&text[..number.start]));
        let tells_changes = ["changes in", "updates in"].contains(&text[..range.start].trim_end_matches([' ', 'v']));
        let is_explicit = says_upgrade || tells_changes || (arrow.is_some() && found.len() > 1);
        Some(Self { version, product, is_explicit })
    }
}

/// "From 1.x to 2.1" is for all who leave 1.x, and so leads to 2.0.
fn major_entered(text: &str, numbers: &[Range<usize>], target: &str) -> Option<String> {
    let major: u32 = target.split('.').next()?.parse().ok()?;
    let mut whole_majors = numbers.iter().filter_map(|it| text[it.clone()].strip_suffix(".x")?.parse::<u32>().ok());
    whole_majors.any(|left| left < major).then(|| format!("{major}.0"))
}

fn product_before(text: &str) -> Option<String> {
    let mut back = text.trim_end_matches('v').split_whitespace().rev();
    let (name, lead) = (back.next()?, back.next()?);
    let is_a_name = name.starts_with(char::is_alphabetic) && !is_word_of_guides(name);
    (is_a_name && ["from", "to"].contains(&lead)).then(|| name.to_owned())
}

/// As in `2.0-Upgrade.md`, `v3-to-v4.md` or `lamp_2_0_migration_guide.rst`.
pub fn in_file_name(path: &str) -> Option<Version> {
    let name = path.rsplit('/').next()?.to_lowercase().replace("to", " to ");
    let mut text = "upgrade".to_owned();
    for word in name.split(['-', '_', ' ']).filter(|word| !word.is_empty()) {
        let joins_a_number =
            text.ends_with(|c: char| c.is_ascii_digit()) && word.starts_with(|c: char| c.is_ascii_digit());
        text.push(if joins_a_number && !word.contains(".0") { '.' } else { ' ' });
        text.push_str(word.rsplit_once('.').filter(|(_, end)| TEXT_EXTENSIONS.contains(end)).map_or(word, |it| it.0));
    }
    Target::in_text(&text)?.version
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guide_is_known_by_its_name() {
        for path in [
            "UPGRADING",
            "UPGRADE-2.0.md",
            "docs/2.0-Upgrade.md",
            "MIGRATION_GUIDE.md",
            "BreakingChanges.md",
            "docs/upgrading-to-9.md",
            "docs/migration-guides/v3-to-v4.md",
            "Lamp 5.0 Migration Guide.md",
            "NEWS.Debian.gz",
            "debian/NEWS",
            "docs/upgrade/3to4.md",
            "API_CHANGES_V5.md",
        ] {
            assert!(is_guide(path), "{path}");
        }
        for path in [
            "NEWS",
            "docs/migrations.md",
            "src/upgrade.rs",
            "docs/upgrading-your-cluster.md",
            "db/migrate/0012_add.txt",
            "docs/migrating/from-torch.md",
            "docs/v2.md",
        ] {
            assert!(!is_guide(path), "{path}");
        }
        let products = ["docs/Pro-2.0-Upgrade.md", "upgrading-to-v2.md", "UPGRADING.md"].map(product_of_guide);
        assert_eq!(products, [Some("pro".to_owned()), None, None]);
    }

    #[test]
    fn a_heading_or_a_name_leads_to_a_version() {
        let of_heading = |text| Target::of_heading(text).and_then(|target| target.version).map(|it| it.text);
        for (heading, version) in [
            ("1.x to 2.0", "2.0"),
            ("V4 → V5", "5.0"),
            ("Migrating from Lamp 3 to Lamp 4", "4.0"),
            ("Upgrading to v1.4.20 from 1.4.19", "1.4.20"),
            ("Upgrading from 2.x", "3.0"),
            ("Welcome to Lamp 6: The Bright One", "6.0"),
            ("Lamp 2.0", "2.0"),
            ("Upgrading from Lamp 1.x to 2.1+", "2.0"),
            ("Upgrading from 2.0.x to 2.1", "2.1"),
            ("Upgrading from 2.x to 2.4", "2.4"),
            ("Updates in 6.3", "6.3"),
        ] {
            assert_eq!(of_heading(heading).as_deref(), Some(version), "{heading}");
        }
        for heading in
            ["2. Upgrade the wick", "Step 2: migrate", "Upgrading from 1.4", "Support for Oil 8.0", "Lamp 7 jars"]
        {
            assert_eq!(of_heading(heading), None, "{heading}");
        }
        for name in
            ["docs/4.0-Upgrade.md", "v3-to-v4.md", "lamp_4_0_migration_guide.rst", "upgrading-to-4.md", "3to4.md"]
        {
            assert_eq!(in_file_name(name).unwrap().text, "4.0", "{name}");
        }
    }
}
