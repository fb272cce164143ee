//! The words that say what a section or a paragraph of notes is about.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::model::Kind;

// Kinds of change

/// The words of sections' names, and of tags such as `[BUGFIX]`. When a name has words of several kinds, as
/// "Security fixes" does, the first of those kinds wins.
pub const KIND_WORDS: &[(Kind, &str)] = &[
    (Kind::Security, "security vulnerabilities sicherheit セキュリティ 安全 безопасность"),
    (Kind::Performance, "performance perf optimizations optimisations optimization speed 性能优化"),
    (Kind::Docs, "documentation docs doc documented examples dokumentation ドキュメント 文档"),
    (Kind::Test, "test tests testing テスト 测试"),
    (Kind::Dependency, "dependencies dependency deps prereqs prerequisites 依赖"),
    (Kind::Deprecation, "deprecated deprecation deprecations deprecate 非推奨 废弃 弃用"),
    (Kind::Removal, "removed removal removals remove entfernt 削除 移除 удалено"),
    (
        Kind::Fix,
        "fix fixed fixes bug bugs bugfix bugfixes regression regressions hotfix korrekturen \
        fehlerbehebungen behoben corrections corregido 修正 修复 バグ修正 问题修复 исправлено исправления",
    ),
    (Kind::Api, "api apis"),
    (
        Kind::Cleanup,
        "cleanup cleanups refactor refactoring refactored chore chores internal \
        internals maintenance housekeeping ci build infrastructure flake trivial refactors",
    ),
    (
        Kind::Feature,
        "added add additions feature features feat usecase enhancement enhancements neu \
        hinzugefügt ajouts añadido 追加 新機能 新增 新特性 新功能 добавлено",
    ),
    (
        Kind::Change,
        "changed improved improvement improvements updated revert reverts geändert 変更 优化 \
        изменено",
    ),
];

pub fn kind_of_word(word: &str) -> Option<Kind> {
    static KINDS: LazyLock<FxHashMap<&str, Kind>> = LazyLock::new(|| {
        KIND_WORDS.iter().flat_map(|&(kind, words)| words.split(' ').map(move |word| (word, kind))).collect()
    });
    KINDS.get(word).copied()
}

pub fn is_verb(word: &str) -> bool {
    kind_of_verb(&word.to_lowercase()).is_some()
}

/// The kind of an entry that starts with this verb.
pub fn kind_of_verb(verb: &str) -> Option<Kind> {
    Some(match verb {
        "fix" | "fixes" | "fixed" | "fixing" | "bugfix" => Kind::Fix,
        "add" | "adds" | "added" | "adding" | "new" | "introduce" | "introduces" | "introduced" | "implement"
        | "implements" | "implemented" | "support" | "supports" => Kind::Feature,
        "deprecate" | "deprecates" | "deprecated" | "deprecating" | "obsoleted" => Kind::Deprecation,
        "remove" | "removes" | "removed" | "drop" | "drops" | "dropped" => Kind::Removal,
        "bump" | "bumps" | "bumped" => Kind::Dependency,
        "document" | "documents" | "documented" => Kind::Docs,
        "refactor" | "refactors" | "refactored" | "cleanup" => Kind::Cleanup,
        "optimize" | "optimized" | "optimise" | "optimised" | "speed" | "faster" => Kind::Performance,
        "change" | "changes" | "changed" | "rename" | "renames" | "renamed" | "update" | "updates" | "updated"
        | "upgrade" | "upgraded" | "improve" | "improves" | "improved" | "revert" | "reverts" | "reverted" => {
            Kind::Change
        }
        _ => return None,
    })
}

// Names of sections, and text that is no entry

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

// Warnings

/// A release's paragraph with one of these is an entry, and not just part of the summary.
pub const PROSE_WARNINGS: &[&str] = &[
    "breaking change", "breaking api", "backwards incompatible", "backward incompatible", "backwards-incompatible",
    "backward-incompatible", "incompatible change", "action required", "vulnerab", "security release", "security fix",
    "security issue", "backdoor", "malicious code", "known issue", "known regression", "drops support",
    "dropped support", "drop support", "removes support", "no longer support", "last release to support",
    "last version to support", "is deprecated", "are deprecated", "now deprecated", "been deprecated", "been removed",
    "will be removed",
];
/// These warn too, and no list below them says so again.
pub const FORETOLD_BREAKS: &[&str] = &["may break", "might break", "break existing", "break your"];
pub const DO_NOT_USE_PHRASES: &[&str] = &[
    "do not use this", "don't use this", "do not use it", "do not install", "don't install", "do not upgrade",
    "don't upgrade", "should not be used", "skip this release", "skip this version", "avoid this release",
    "avoid this version", "this release is broken", "this version is broken",
];
/// Labels that start a paragraph which nobody should miss.
pub const ALARM_WORDS: &[&str] =
    &["important", "warning", "caution", "attention", "danger", "critical", "breaking", "security", "do not use"];
pub const DENIALS: &[&str] = &["no", "not", "non", "without", "never", "zero", "t", "nor", "dont"];

// Migration guides

/// A file or a folder with one of these in its name may be, or hold, a migration guide.
pub const GUIDE_WORDS: &[&str] = &["upgrade", "upgrading", "migrate", "migrating", "migration", "breaking"];
/// These say nothing more in a guide's name.
pub const GUIDE_FILLERS: &[&str] = &[
    "and", "api", "changes", "en", "from", "guide", "guides", "how", "instructions", "major", "notes", "to", "v",
    "version", "versions", "welcome", "x",
];
/// A section that starts so has no steps.
pub const GUIDE_CLUTTER: &[&str] = &[
    "a note", "acknowledgements", "additional resources", "background", "conclusion", "contents", "executive summary",
    "feedback", "further reading", "getting help", "introduction", "links", "need help", "overview", "questions",
    "references", "related", "resources", "see also", "summary", "table of contents", "thank you", "thanks", "why",
];
/// A section with one of these in its name tells what is better now, or lists all the work.
pub const GUIDE_PRAISE: &[&str] = &[
    "what's new", "what’s new", "benefits", "highlights", "new features", "optimized", "improvements", "all changes",
    "full changelog", "solved issues",
];
/// One with such a name only comments on the steps.
pub const GUIDE_REMARKS: &[&str] =
    &["example", "examples", "orientation", "pitfall", "pitfalls", "tip", "tips", "version notes"];
/// With one of these in its name, a section has steps though it stands among praise.
pub const STEP_PHRASES: &[&str] = &["migrat", "removal", "removed", "requirements", "upgrad", "version support"];
/// Praise with one of these is a step, since it takes something away.
pub const LOSS_PHRASES: &[&str] =
    &["no longer support", "been removed", "is removed", "dropped support", "dropped the support", "now requires"];
/// A heading that starts so goes on with the step above it.
pub const STEP_DETAILS: &[&str] = &[
    "after", "before", "example", "examples", "impact", "migration path", "migration steps", "rationale", "reason",
    "solution", "workaround",
];
/// A note with one of these asks for no action.
pub const HARMLESS: &str = r"not a breaking change|no breaking changes|no (?:action is|changes are) required|(?:^|\. |\n)no [a-z ]{1,30} (?:is|are) (?:required|needed|necessary)\.";
/// Nor does one that starts so.
pub const NEW_THINGS: &[&str] = &["a new", "added", "new", "you can now"];
