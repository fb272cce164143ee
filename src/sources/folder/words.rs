//! The names of files and folders, as data. Those of folders have no signs between their words.

/// A file whose name starts with one of these is a changelog.
pub const CHANGELOG_NAMES: &[&str] =
    &["changelog", "changes", "history", "news", "release", "releases", "releasenotes", "relnotes", "whatsnew"];
/// These may stand beside a version, or beside such a name, and say only that the file holds notes.
pub const NOTES_WORDS: &[&str] = &[
    "announce", "announcement", "change", "log", "new", "note", "notes", "s", "v", "version", "versions", "what",
    "whats", "x",
];
/// Before or after a changelog's name, these mark its older part.
pub const ARCHIVE_WORDS: &[&str] =
    &["archive", "archived", "archives", "historic", "historical", "legacy", "o", "old", "older", "pre"];
/// A name with one of these is no release's notes, whatever version it has.
pub const OTHER_DOCUMENTS: &[&str] = &[
    "checklist", "contributors", "credits", "guide", "index", "license", "migrating", "migration", "plan", "porting",
    "process", "readme", "requirements", "roadmap", "stats", "template", "upgrade", "upgrading",
];
/// A changelog with one of these extensions is taken only where there are no other notes, to be refused by name.
pub const DATA_EXTENSIONS: &[&str] = &["xml", "yaml", "yml"];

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
pub const LANGUAGES: &[&str] = &[
    "ar", "br", "cn", "de", "el", "en", "es", "fa", "fi", "fr", "he", "hi", "hu", "id", "it", "ja", "jp", "ko", "kr",
    "nl", "pl", "pt", "ro", "ru", "sv", "th", "tr", "tw", "ua", "uk", "vi", "zh",
];

/// Near the top of a file, these say that it tells of a release.
pub const WORDS_OF_NOTES: &[&str] = &[
    "add", "added", "bugfixes", "changed", "changelog", "changes", "enhancements", "features", "fix", "fixed", "fixes",
    "highlights", "improvements", "new", "release", "released",
];
