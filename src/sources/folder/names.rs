//! What a file's name says about it.

use std::path::Path;

use super::words::*;
use crate::parse::text::{has_a_digit, is_number, letter_runs};
use crate::parse::version_text::{NamedVersion, version_in_name};
use crate::parse::vocabulary::TEXT_EXTENSIONS;

/// In lower case, and without `.gz`.
pub struct FileName(String);

impl FileName {
    pub fn new(name: &str) -> Self {
        Self(name.to_lowercase().trim_end_matches(".gz").to_owned())
    }

    pub fn of(path: &Path) -> Self {
        Self::new(&path.file_name().unwrap_or_default().to_string_lossy())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The ends of `NEWS.1`, `VERSION-2.x` and `CHANGES.old` are no extensions.
    fn split(&self) -> (&str, &str) {
        let is_extension = |end: &str| {
            let first_word = letter_runs(end).next().unwrap_or_default();
            end.starts_with(char::is_alphabetic) && first_word != "x" && !ARCHIVE_WORDS.contains(&first_word)
        };
        self.0.rsplit_once('.').filter(|(_, end)| is_extension(end)).unwrap_or((&self.0, ""))
    }

    pub fn stem(&self) -> &str {
        self.split().0
    }

    pub fn extension(&self) -> &str {
        self.split().1
    }

    pub fn version(&self) -> Option<NamedVersion<'_>> {
        version_in_name(&self.0)
    }

    pub fn is_text(&self) -> bool {
        self.extension().is_empty() || TEXT_EXTENSIONS.contains(&self.extension())
    }

    pub fn may_be_notes(&self) -> bool {
        self.is_text() || self.is_changelog() || self.is_data_changelog() || self.extension() == "spec"
    }

    /// `CHANGELOG.md`, `NEWS-1.2`, `release-1.2.md` and `lamp-changelog.md`, but not `release-process.md`.
    pub fn is_changelog(&self) -> bool {
        let (stem, extension) = self.split();
        let mut words =
            stem.split(['-', '_', '.', ' ']).skip_while(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        let (first, second) = (words.next().unwrap_or_default(), words.next());
        let is_continued_as_one =
            second.is_none_or(|word| ["notes", "note", "history", "log"].contains(&word) || has_a_digit(word));
        let is_named = (CHANGELOG_NAMES.contains(&first) && (!first.starts_with("release") || is_continued_as_one))
            || squeezed(stem).ends_with("changelog");
        is_named && (self.is_text() || extension == "debian" || (extension == "json" && stem.starts_with("release")))
    }

    /// `OLD_CHANGES.md`, `ONEWS`, `ReleaseNotes4.2.md`, `whats-new.rst`: other files may be called so too.
    pub fn may_be_a_changelog(&self) -> bool {
        let letters: String = letter_runs(self.stem()).filter(|word| !["v", "x"].contains(word)).collect();
        let is_name =
            |name: &str| [CHANGELOG_NAMES, COLLECTIONS, &["versions"]].iter().any(|list| list.contains(&name));
        let is_archive = |word: &&str| letters.strip_prefix(word).or(letters.strip_suffix(word)).is_some_and(is_name);
        let is_projects_notes = !self.extension().is_empty() && letters.ends_with("releasenotes");
        self.is_text() && (is_name(&letters) || is_projects_notes || ARCHIVE_WORDS.iter().any(is_archive))
    }

    pub fn is_data_changelog(&self) -> bool {
        DATA_EXTENSIONS.contains(&self.extension()) && ["changes", "changelog"].contains(&self.stem())
    }

    /// `1.2.0.md`, `v1.2.0-notes.rst` or `VERSION-2.x`: a number, and no word but those for notes.
    pub fn is_only_a_version(&self) -> bool {
        match self.version() {
            Some(named) => has_only_notes_words(named.before) && has_only_notes_words(named.after),
            None => {
                let is_series = self.stem().ends_with(".x") || self.stem().starts_with('v');
                is_series && has_a_digit(self.stem()) && has_only_notes_words(self.stem())
            }
        }
    }

    /// A guide, an index or a template.
    pub fn is_other_document(&self) -> bool {
        letter_runs(self.stem()).any(|word| OTHER_DOCUMENTS.contains(&word))
    }

    /// `1234.bugfix.rst`: one entry that waits for a release.
    pub fn is_fragment(&self) -> bool {
        let is_typed =
            self.stem().split('.').skip(1).any(|part| part.len() > 2 && part.chars().all(char::is_alphabetic));
        (is_typed && !self.is_only_a_version()) || (is_number(self.stem()) && self.stem().len() != 4)
    }

    /// What the names of a folder's releases have in common: `lamp-` for `lamp-1.2.0.md`.
    pub fn prefix(&self) -> &str {
        self.0.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default()
    }

    /// `changelog.md` for `changelog.zh-cn.md` and `changelog_jp.md`.
    pub fn original(&self) -> Option<String> {
        let (stem, extension) = self.split();
        let mut bases = stem.match_indices(['.', '_', '-']).filter(|(at, _)| is_language(&stem[at + 1..]));
        bases.next().map(|(at, _)| format!("{}.{extension}", &stem[..at]))
    }
}

/// `zh`, `pt-br` or `zh-hans`.
pub fn is_language(name: &str) -> bool {
    let (code, region) = name.split_once(['-', '_']).unwrap_or((name, ""));
    LANGUAGES.contains(&code) && (region.len() <= 2 || region.starts_with("han"))
}

/// Without the signs between its words, so that `Release-Notes` and `RELEASE_NOTES` are one name.
pub fn squeezed(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}

/// A folder for one version, series or year: `v1.2`, `1.x`, `2031`.
pub fn is_numbered_folder(name: &str) -> bool {
    name.strip_prefix('v').unwrap_or(name).starts_with(|c: char| c.is_ascii_digit()) && has_only_notes_words(name)
}

fn has_only_notes_words(text: &str) -> bool {
    letter_runs(text)
        .all(|word| [NOTES_WORDS, CHANGELOG_NAMES, TEXT_EXTENSIONS, &["en"]].iter().any(|list| list.contains(&word)))
}
