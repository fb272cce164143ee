//! Which files are migration guides.

use crate::parse::text::{is_number, is_one_of, letter_runs};
use crate::parse::vocabulary::{GUIDE_FILLERS, GUIDE_WORDS, TEXT_EXTENSIONS};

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

pub fn is_word_of_guides(word: &str) -> bool {
    is_one_of(word, GUIDE_WORDS) || is_one_of(word, GUIDE_FILLERS)
}

/// `2`, `v2` or `2x`, but not the `0012` of a numbered proposal or of a database's migration.
fn is_version_number(word: &str) -> bool {
    let digits = word.trim_start_matches('v').trim_end_matches('x');
    digits.len() <= 3 && is_number(digits)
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
}
