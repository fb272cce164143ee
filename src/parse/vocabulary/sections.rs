//! The words of section names, and of text that is no entry.

use crate::model::Kind;

/// Words of a section's name that name neither a kind nor a component.
pub const SECTION_FILLERS: &[&str] = &[
    "additional", "behavior", "behavioral", "behaviour", "by", "change", "changelog", "changes", "closed", "code",
    "commits", "details", "external", "failing", "following", "general", "highlights", "implemented", "important",
    "includes", "information", "issues", "kind", "major", "merged", "minor", "misc", "miscellaneous", "new", "notable",
    "note", "notes", "noteworthy", "now", "other", "others", "patch", "pull", "reason", "release", "requests", "s",
    "since", "summary", "the", "themes", "this", "to", "uncategorized", "unchanged", "unstable", "update", "updates",
    "upgrades", "various", "what", "workaround",
];
pub const BREAKING_PHRASES: &[&str] = &[
    "breaking", "incompatib", "compatibility warning", "compatibility change", "api break", "abi break",
    "action required", "actions required", "urgent upgrade", "before upgrading", "before you upgrade", "semver-major",
    "semver major", "bc break", "bc-break", "破坏性", "非兼容", "破壊的",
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
pub const NOT_SUBJECT_WORDS: &[&str] = &["notes", "changelog", "since", "highlights"];
/// These follow a component in a section's name, as in "CLI changes".
pub const SUBJECT_ENDINGS: &[&str] = &["changes", "improvements", "updates"];
pub const AND_WORDS: &[&str] = &["and", "or", "und"];
/// In "Other (Cleanup or Flake)", only the words in brackets tell the kind.
pub const CATCH_ALL_PREFIX: &str = "other (";
/// A line that starts so is an entry, though its words could name a section: "Fix tests".
pub const COMMAND_VERBS: &[&str] = &["add", "fix", "remove", "update", "improve"];

/// A short note that starts so says that there is nothing to tell.
pub const NOTHING_TO_TELL: &str = concat!(
    r"(?i-u)^(?:(?:this|there|these) [a-z ]{0,30}(?:has|have|is|are|were|contains|includes|introduces) )?",
    r"no (?:[a-z-]+ ){0,2}(?:changes?|features|deprecations|known issues)\b",
    r"|^(?:nothing (?:has )?changed|(?:note: )?version bump only|no(?:ne|thing) (?:yet|known))\b",
);
/// With one of these, such a note does tell of a change.
pub const EXCEPTIONS: &[&str] = &["apart", "besides", "but", "except", "just", "other"];
pub const PLACEHOLDERS: &[&str] = &[
    "none", "n/a", "tbd", "tba", "todo", "nothing", "empty", "your contribution here", "under development",
    "in development", "coming soon",
];
/// A paragraph that starts so only points somewhere else.
pub const POINTERS: &[&str] = &[
    "see ", "please see ", "please refer ", "refer to ", "full changelog", "full diff", "full set of changes",
    "for details", "for more ", "for a full", "for the full", "compare ", "release notes ", "read the ", "evidence:",
    "released in ", "released on ", "released by ", ":release-", "this changelog was", "this change log was",
    "to see ", "send comments", "send bug reports", "please send ", "please report ", "report bugs",
];
/// So does one sentence with one of these.
pub const POINTING_PHRASES: &[&str] = &[
    "can be found at", "can be found in", "can be found on", "can be viewed", "are listed in", "available on GitHub",
    "see the GitHub release",
];
/// A parent item with one of these words is a sentence, and no label.
pub const SENTENCE_WORDS: &[&str] = &["for", "the", "to", "in"];
pub const SPONSOR_WORDS: &[&str] = &["sponsors", "sponsor", "sponsored", "backers", "supporters", "donors", "patrons"];
pub const THANKS_HEADINGS: &[&str] = &["brought to you by", "authors"];
/// Text that starts so, after any of `THANKS_LEADS`, thanks people.
pub const THANKS_OPENINGS: &[&str] = &[
    "thanks", "thank", "contributions from", "kudos", "on this release worked", "this release is brought", "danke",
    "merci", "gracias",
];
pub const THANKS_LEADS: &[&str] =
    &["a", "also", "and", "big", "give", "huge", "i", "like", "many", "our", "special", "to", "we", "would"];
pub const FIRST_CONTRIBUTION: &str = "made their first contribution";
pub const GREETINGS: &[&str] = &[
    "we hope", "enjoy", "happy", "have fun", "hello", "hi", "we are happy", "we are pleased", "we are proud",
    "we are excited", "we're happy", "we're pleased", "we're proud", "we're excited",
];
/// A section that starts so explains a change, and lists none.
pub const EXPLANATIONS: &[&str] = &["why", "how it works", "how does", "what should", "motivation", "rationale"];
/// Prose under a heading that starts so, or with one of `GUIDE_CLUTTER`, is about the release as a whole.
pub const NOT_TOPICS: &[&str] = &[
    "about", "container images", "docker images", "download", "getting started", "history", "how to", "install",
    "installation", "installing", "quick start", "roadmap", "tl;dr", "verification", "verifying",
];
/// A paragraph that starts so goes on with the one above it.
pub const SEQUELS: &[&str] = &[
    "this", "these", "it", "that", "which", "for example", "for instance", "example", "e.g", "given", "then", "now",
    "instead", "however", "but", "otherwise", "previously", "prior to", "before", "after", "or", "if", "to",
];
/// One that starts so does not.
pub const FRESH_STARTS: &[&str] =
    &["this release", "this version", "this patch", "this update", "this is", "before upgrading"];
/// Prose with one of these tells of a change, as does prose that starts with one of `CHANGE_VERBS`.
pub const CHANGE_PHRASES: &[&str] = &[
    "now", "no longer", "from this release", "from this version", "as of", "removed", "removes", "deprecated",
    "deprecates", "renamed", "renames", "dropped", "drops", "obsoleted", "been added", "been changed", "been moved",
    "been replaced", "was added", "were added", "was changed", "is the last", "last release of", "last release with",
    "last release to", "be the last", "backwards compatible", "backward compatible", "backwards compatibility",
    "backward compatibility", "incompatibilities",
];
pub const CHANGE_VERBS: &[&str] = &[
    "add", "added", "adds", "fix", "fixed", "remove", "drop", "deprecate", "rename", "changed", "improved", "updated",
];
/// A heading that starts so is the title of one change, however short.
pub const TITLE_VERBS: &[&str] = &["add", "deprecate", "drop", "fix", "remove", "rename", "require"];
/// Beside a number, one of these tells what a release runs on.
pub const REQUIREMENT_WORDS: &[&str] = &["require", "requires", "required", "needs", "minimum", "msrv"];
/// A paragraph with one of these speaks of the list below it.
pub const POINTING_WORDS: &[&str] = &["following", "below", "list", "these"];
/// The lists of a security advisory.
pub const FIXED_VERSION_LABELS: &[&str] = &["fixed version", "patched version"];
