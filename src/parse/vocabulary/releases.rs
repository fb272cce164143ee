//! The words of release headings and dates.

// Dates

/// English, German, French, Spanish, Portuguese, Italian, Dutch and Russian.
pub const MONTHS: [&str; 12] = [
    "january jan januar janvier janv enero janeiro gennaio januari января",
    "february feb februar février févr febrero fevereiro febbraio februari февраля",
    "march mar märz mars marzo março maart марта",
    "april apr avril abril aprile апреля",
    "may mai mayo maio maggio mei мая",
    "june jun juni juin junio junho giugno июня",
    "july jul juli juillet julio julho luglio июля",
    "august aug août agosto augustus августа",
    "september sep sept septembre septiembre setembro settembre сентября",
    "october oct oktober okt octobre octubre outubro ottobre октября",
    "november nov novembre noviembre novembro ноября",
    "december dec dezember dez décembre diciembre dezembro dicembre декабря",
];
pub const WEEKDAYS: &[&str] = &[
    "mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "sat", "sun", "monday", "tuesday", "wednesday",
    "thursday", "friday", "saturday", "sunday",
];
/// What may stand beside the date on a line under a version heading.
pub const DATE_LINE_WORDS: &[&str] = &[
    "release", "released", "date", "published", "tagged", "datum", "veröffentlicht", "fecha", "дата", "リリース日",
    "日付", "发布日期", "发布时间", "发布于", "日期",
];

// Release headings

/// These say that a heading is a release's, and are no part of the project's name.
pub const RELEASE_WORDS: &[&str] = &[
    "announcing", "bugfix", "change", "changed", "changelog", "changes", "for", "in", "is", "log", "maintenance",
    "major", "minor", "new", "news", "notable", "notes", "noteworthy", "of", "overview", "patch", "rel", "release",
    "released", "releases", "rev", "revision", "s", "series", "summary", "tag", "the", "user", "v", "ver", "version",
    "versión", "versão", "visible", "what", "with", "версия", "バージョン", "版本",
];
/// These make a line a release's even under a name that the file's other releases do not have.
pub const ANNOUNCING_WORDS: &[&str] = &["changes", "release", "version", "news"];
/// Words that one of these follows are a topic, and no name: "Compatibility with 1.2".
pub const TOPIC_PREPOSITIONS: &[&str] = &["for", "in", "of", "with"];
/// These make a lone number a version.
pub const VERSION_WORDS: &[&str] = &["version", "release", "ver", "build"];
/// These make a heading the title of a page.
pub const TITLE_WORDS: &[&str] = &["changelog", "notes", "history", "series", "releases"];
/// After one of these, a version or a date is spoken of and is not the release's.
pub const MENTION_WORDS: &[&str] = &[
    "after", "before", "included", "introduction", "migrating", "migration", "porting", "prior", "requires", "since",
    "than", "until", "upgrade", "upgrading", "downloads", "older", "earlier", "previous", "see",
];
/// Between two versions, these say that the second is the release.
pub const RANGE_WORDS: &[&str] = &["to", "and", "->", "→", "=>", "-->", "..", "..."];
/// Remarks after a version that say nothing against its being a release.
pub const STATUS_WORDS: &[&str] = &[
    "alpha", "at", "beta", "current", "date", "development", "final", "ga", "hotfix", "latest", "lts", "not", "on",
    "pending", "pre", "prerelease", "security", "stable", "tba", "tbc", "tbd", "todo", "trial", "unreleased",
    "unstable", "upcoming", "unknown", "developer", "expected", "planned", "utc", "yanked", "yet", "от",
];
/// With only these before it, a word such as "yanked" is said of the release that it stands in.
pub const OWN_RELEASE_WORDS: &[&str] =
    &["note", "warning", "this", "release", "version", "is", "was", "has", "been", "now", "later", "subsequently"];
/// What may stand beside a status, as in "was yanked due to a bug".
pub const STATUS_LINKS: &[&str] = &["and", "as", "because", "been", "by", "due", "from", "see", "was"];
/// Beside a version, these say that it is not released yet.
pub const PENDING_STATUSES: &[&str] =
    &["unreleased", "tba", "tbc", "tbd", "todo", "upcoming", "pending", "wip", "expected", "planned", "forthcoming"];
pub const PENDING_PHRASES: &[&str] =
    &["not yet released", "not released", "to be released", "in development", "under development", "in progress"];
pub const YANKED_WORDS: &[&str] = &["yanked", "withdrawn", "retracted", "revoked", "unlisted", "unpublished"];
/// A heading with one of these lists what is not released yet, wherever it stands.
pub const UNRELEASED_WORDS: &[&str] =
    &["unreleased", "unrelease", "unpublished", "vnext", "unveröffentlicht", "未发布", "未發布", "未リリース"];
/// A heading of only these and `UNRELEASED_FILLERS` does so too, above the first release.
pub const PENDING_WORDS: &[&str] = &[
    "current", "dev", "devel", "develop", "development", "edge", "future", "git", "head", "latest", "main", "master",
    "next", "nightly", "not", "pending", "progress", "tba", "tbd", "trunk", "unversioned", "upcoming", "wip", "x",
];
pub const UNRELEASED_FILLERS: &[&str] =
    &["branch", "date", "on", "under", "up", "work", "y", "yet", "z", "xx", "xxxx", "yyyy", "mm", "dd"];
/// A heading that starts so, at a release's level, ends that release.
pub const CLOSING_HEADINGS: &[&str] = &[
    "previous change", "previous release", "previous version", "old change", "old release", "old version", "older",
    "earlier", "recent changelog", "license", "copyright", "contributing", "links", "template", "versioning", "about",
];

// Files' names

pub const TEXT_EXTENSIONS: &[&str] =
    &["md", "markdown", "mdx", "mkd", "mdown", "rst", "rest", "txt", "text", "adoc", "asciidoc", "rdoc", "org"];
/// After the numbers in a file's name, these belong to the version. Any other word does not.
pub const STAGE_WORDS: &[&str] =
    &["alpha", "beta", "rc", "cr", "pre", "preview", "dev", "post", "milestone", "snapshot", "next", "canary", "sp"];
