//! The words that tell an entry's kind.

use crate::model::Kind;

/// The kind of a tag that means more before an entry than in a section's name.
pub fn kind_of_tag(tag: &str) -> Option<Kind> {
    match tag {
        "change" | "update" | "style" => Some(Kind::Change),
        "new" => Some(Kind::Feature),
        "known issue" | "known issues" | "known bug" | "known regression" => Some(Kind::KnownIssue),
        _ => None,
    }
}
/// As in `chore(deps):`.
pub const DEPENDENCY_SCOPES: &[&str] = &["deps"];
/// Tags that are neither a kind nor a component.
pub const REMARK_TAGS: &[&str] = &[
    "note", "notes", "warning", "important", "nb", "alpha", "beta", "stable", "experimental", "misc", "other",
    "example",
];

pub fn is_verb(word: &str) -> bool {
    kind_of_verb(&word.to_lowercase()).is_some()
}

/// The kind of an entry that starts with this verb.
pub fn kind_of_verb(verb: &str) -> Option<Kind> {
    Some(match verb {
        "fix" | "fixes" | "fixed" | "fixing" | "bugfix" => Kind::Fix,
        "add" | "adds" | "added" | "adding" | "new" | "introduce" | "introduces" | "introduced" | "implement"
        | "implements" | "implemented" | "support" | "supports" => Kind::Feature,
        "deprecate" | "deprecates" | "deprecated" | "deprecating" => Kind::Deprecation,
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
/// These mark a feature only in an entry that has no fix word.
pub const WEAK_FEATURE_VERBS: &[&str] = &[
    "allow", "allows", "enable", "enables", "enabled", "expose", "exposes", "exposed", "promote", "promoted",
    "graduate", "graduated",
];
pub const FEATURE_PHRASES: &[&str] =
    &["now supports", "now supported", "can now", "now possible", "now available", "graduated to", "promoted to"];
/// With a version after them, these update a dependency.
pub const UPDATE_VERBS: &[&str] = &["update", "updates", "updated", "upgrade", "upgraded"];
pub const DEPRECATION_PHRASES: &[&str] =
    &["is deprecated", "are deprecated", "now deprecated", "been deprecated", "be deprecated"];
pub const REMOVAL_PHRASES: &[&str] =
    &["been removed", "is removed", "are removed", "was removed", "were removed", "now removed"];
/// How entries start in languages that the verbs above do not cover.
pub const KIND_PREFIXES: &[(&str, Kind)] = &[
    ("修复", Kind::Fix),
    ("修正", Kind::Fix),
    ("исправ", Kind::Fix),
    ("新增", Kind::Feature),
    ("добав", Kind::Feature),
    ("移除", Kind::Removal),
    ("удал", Kind::Removal),
];

/// Words that mark a fix anywhere in an entry.
pub fn is_fix_word(word: &str) -> bool {
    matches!(
        word,
        "fix"
            | "fixes"
            | "fixed"
            | "fixing"
            | "bug"
            | "bugs"
            | "bugfix"
            | "regression"
            | "regressions"
            | "panic"
            | "panics"
            | "panicking"
            | "crash"
            | "crashes"
            | "crashed"
            | "crashing"
            | "segfault"
            | "race"
            | "races"
            | "deadlock"
            | "deadlocks"
            | "leak"
            | "leaks"
            | "leaked"
            | "leaking"
            | "prevent"
            | "prevents"
            | "prevented"
            | "avoid"
            | "avoids"
            | "avoided"
            | "resolve"
            | "resolves"
            | "resolved"
            | "incorrect"
            | "incorrectly"
            | "correct"
            | "corrects"
            | "corrected"
            | "correctly"
            | "properly"
    )
}
