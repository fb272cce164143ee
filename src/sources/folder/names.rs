//! What the names of files and folders say. The listed names of folders have no signs between their words.

use std::path::Path;

use crate::parse::text::{has_a_digit, is_number, letter_runs};
use crate::parse::version_text::{NamedVersion, version_in_name};
use crate::parse::vocabulary::TEXT_EXTENSIONS;

/// A file whose name starts with one of these is a changelog.
const CHANGELOG_NAMES: &[&str] =
    &["changelog", "changes", "history", "news", "release", "releases", "releasenotes", "relnotes", "whatsnew"];
/// These may stand beside a version, or beside such a name, and say only that the file holds notes.
const NOTES_WORDS: &[&str] = &[
    "announce", "announcement", "change", "log", "new", "note", "notes", "s", "v", "version", "versions", "what",
    "whats", "x",
];
/// Before or after a changelog's name, these mark its older part.
pub const ARCHIVE_WORDS: &[&str] =
    &["archive", "archived", "archives", "historic", "historical", "legacy", "o", "old", "older", "pre"];
/// A name with one of these is no release's notes, whatever version it has.
const OTHER_DOCUMENTS: &[&str] = &[
    "checklist", "contributors", "credits", "guide", "index", "license", "migrating", "migration", "plan", "porting",
    "process", "readme", "requirements", "roadmap", "stats", "template", "upgrade", "upgrading",
];
/// A changelog with one of these extensions is taken only where there are no other notes, to be refused by name.
const DATA_EXTENSIONS: &[&str] = &["xml", "yaml", "yml"];

/// Folders of other projects' files, and of made-up ones.
pub const VENDORED: &[&str] = &[
    "node_modules", "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "bower_components",
    "site-packages", "testdata", "fixtures", "__fixtures__",
];
/// Below these, only a file that is named as a changelog is one.
pub const SAMPLES: &[&str] = &["test", "tests", "testing", "example", "examples", "samples", "spec", "licenses"];

/// Folders that hold a project's notes, a file for each release or series.
pub const COLLECTIONS: &[&str] = &[
    "changelog", "changelogs", "changes", "history", "news", "releasenote", "releasenotes", "releases", "relnotes",
    "whatsnew", "releasehistory", "versionhistory", "changelogarchive", "changelogarchives", "oldchangelogs",
];
/// The same, though a project or a package may be called so too.
pub const LIKELY_COLLECTIONS: &[&str] = &["release", "notes", "versions", "archive", "archives", "guides"];
/// Folders of posts about releases, which tell less than a changelog does.
pub const ANNOUNCEMENTS: &[&str] = &["announce", "announcements", "blog", "posts"];

/// Folders that are never named after their project.
pub const DOCUMENTATION: &[&str] = &["doc", "docs", "documentation", "debian", "sites", ".github"];
/// The same, but only above one of those or a collection, as in `website/docs` and `src/changes`.
pub const ABOVE_DOCUMENTATION: &[&str] = &["src", "site", "website", "www", "content", "packaging"];
/// The same, but only below one, as in `docs/source`.
pub const BELOW_DOCUMENTATION: &[&str] = &[
    "about", "appendices", "appendix", "asciidoc", "build", "community", "content", "dev", "development", "en",
    "general", "guide", "html", "main", "manual", "markdown", "meta", "misc", "modules", "old", "other", "overview",
    "pages", "project", "reference", "root", "source", "sphinx", "src", "topics", "user", "userguide", "www",
];

/// Language codes, and the country codes that people use in their place.
const LANGUAGES: &[&str] = &[
    "ar", "br", "cn", "de", "el", "en", "es", "fa", "fi", "fr", "he", "hi", "hu", "id", "it", "ja", "jp", "ko", "kr",
    "nl", "pl", "pt", "ro", "ru", "sv", "th", "tr", "tw", "ua", "uk", "vi", "zh",
];

/// Near the top of a file, these say that it tells of a release.
pub const WORDS_OF_NOTES: &[&str] = &[
    "add", "added", "bugfixes", "changed", "changelog", "changes", "enhancements", "features", "fix", "fixed", "fixes",
    "highlights", "improvements", "new", "release", "released",
];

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
