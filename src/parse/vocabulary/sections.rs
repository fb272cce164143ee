//! The words of section names, and of text that is no entry.

use crate::model::Kind;

/// Words of a section's name that name neither a kind nor a component.
pub const SECTION_FILLERS: &[&str] = &[
    "additional", "behavior", "behavioral", "behaviour", "by", "change", "changelog", "changes", "closed", "code",
    "commits", "details", "external", "failing", "following", "general", "highlights", "implemented", "important",
    "includes", "information", "issues", "kind", "major", "merged", "minor", "misc", "miscellaneous", "new", "notable",
    "note", "notes", "other", "others", "patch", "pull", "reason", "release", "requests", "s", "since", "summary",
    "the", "themes", "this", "to", "uncategorized", "unchanged", "unstable", "update", "updates", "upgrades",
    "various", "what", "workaround",
];
pub const BREAKING_PHRASES: &[&str] = &[
    "breaking", "incompatib", "action required", "actions required", "urgent upgrade", "before upgrading",
    "before you upgrade", "semver-major", "semver major", "bc break", "bc-break", "破坏性", "非兼容", "破壊的",
];
pub const NOT_BREAKING_PHRASES: &[&str] = &[
    "non-breaking", "non breaking", "nonbreaking", "no breaking", "not breaking", "no action required",
    "fixed incompatib", "resolved incompatib", "line breaking", "line-breaking", "circuit breaking", "word breaking",
];
pub const KNOWN_ISSUE_PHRASES: &[&str] =
    &["known issue", "known bug", "known caveat", "known problem", "known limitation"];
pub const DOWNLOAD_HEADINGS: &[&str] = &["downloads", "table of contents", "checksums", "previous releases included"];
pub const THANKS_WORDS: &[&str] =
    &["thanks", "thank", "contributors", "committers", "credits", "acknowledgements", "acknowledgments"];

/// A section whose name ends in one of these has that kind, though other words stand before it.
pub const KIND_ENDINGS: &[&str] = &["fixes", "bugfixes", "features", "deprecations", "documentation"];
/// Kinds whose words also name parts of a project, as in "API and API server".
pub const SUBJECT_KINDS: &[Kind] = &[Kind::Api, Kind::Test, Kind::Cleanup];
/// A section with one of these in its name is no part of the project.
pub const NOT_SUBJECT_WORDS: &[&str] = &["notes", "changelog", "since"];
/// These follow a component in a section's name, as in "CLI changes".
pub const SUBJECT_ENDINGS: &[&str] = &["changes", "improvements", "updates"];
pub const AND_WORDS: &[&str] = &["and", "or", "und"];
/// In "Other (Cleanup or Flake)", only the words in brackets tell the kind.
pub const CATCH_ALL_PREFIX: &str = "other (";
/// A line that starts so is an entry, though its words could name a section: "Fix tests".
pub const COMMAND_VERBS: &[&str] = &["add", "fix", "remove", "update", "improve"];

/// A short note that starts so says that its release changes nothing.
pub const NO_CHANGES: &[&str] = &[
    "no change", "no changes", "no code changes", "no functional changes", "no notable changes",
    "no significant changes", "no user-facing changes", "nothing changed", "nothing has changed",
    "there are no changes", "there were no changes", "note: version bump only", "version bump only",
];
/// The same for one section, or for what is still to be written.
pub const EMPTY_SECTIONS: &[&str] = &[
    "nothing yet", "no unreleased changes", "no known issues", "there are no known issues", "no breaking changes",
    "no deprecations", "none known",
];
/// With one of these, such a note does tell of a change.
pub const EXCEPTIONS: &[&str] = &["apart", "besides", "but", "except", "just", "other"];
pub const PLACEHOLDERS: &[&str] = &["none", "n/a", "tbd", "tba", "todo", "nothing", "empty"];
/// A paragraph that starts so only points somewhere else.
pub const POINTERS: &[&str] = &[
    "see ", "please see ", "please refer ", "refer to ", "full changelog", "full diff", "full set of changes",
    "for details", "for more ", "for a full", "for the full", "compare ", "release notes ", "read the ",
    "released in ", "send comments", "send bug reports", "please send ", "please report ", "report bugs",
];
/// A parent item with one of these words is a sentence, and no label.
pub const SENTENCE_WORDS: &[&str] = &["for", "the", "to", "in"];
pub const SPONSOR_WORDS: &[&str] = &["sponsors", "sponsor", "sponsored", "backers", "supporters", "donors", "patrons"];
pub const THANKS_HEADINGS: &[&str] = &["brought to you by", "authors"];
/// A paragraph that starts so thanks people for the whole release.
pub const THANKS_OPENINGS: &[&str] = &[
    "thanks", "thank you", "many thanks", "special thanks", "huge thanks", "big thanks", "contributions from", "danke",
    "merci", "gracias",
];
pub const FIRST_CONTRIBUTION: &str = "made their first contribution";
pub const GREETINGS: &[&str] = &[
    "we hope", "enjoy", "happy", "have fun", "hello", "hi", "we are happy", "we are pleased", "we are proud",
    "we are excited", "we're happy", "we're pleased", "we're proud", "we're excited",
];
/// A paragraph with one of these speaks of the list below it.
pub const POINTING_WORDS: &[&str] = &["following", "below", "list", "these"];
/// The lists of a security advisory.
pub const FIXED_VERSION_LABELS: &[&str] = &["fixed version", "patched version"];
