//! The verbs that entries start with.

use crate::model::Kind;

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
