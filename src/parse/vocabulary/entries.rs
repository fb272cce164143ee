//! The words of sections, entries and credits.

use crate::model::Kind;

/// The kind that a word in a section's name, or a tag such as `[BUGFIX]`, stands for.
pub fn kind_of_word(word: &str) -> Option<Kind> {
    Some(match word {
        "security" | "vulnerabilities" | "sicherheit" | "セキュリティ" | "安全" | "безопасность" => {
            Kind::Security
        }
        "performance" | "perf" | "optimizations" | "optimisations" | "optimization" | "speed" | "性能优化" => {
            Kind::Performance
        }
        "documentation" | "docs" | "doc" | "documented" | "examples" | "dokumentation" | "ドキュメント" | "文档" => {
            Kind::Docs
        }
        "test" | "tests" | "testing" | "テスト" | "测试" => Kind::Test,
        "dependencies" | "dependency" | "deps" | "prereqs" | "prerequisites" | "依赖" => Kind::Dependency,
        "deprecated" | "deprecation" | "deprecations" | "deprecate" | "非推奨" | "废弃" | "弃用" => {
            Kind::Deprecation
        }
        "removed" | "removal" | "removals" | "remove" | "entfernt" | "削除" | "移除" | "удалено" => {
            Kind::Removal
        }
        "fix"
        | "fixed"
        | "fixes"
        | "bug"
        | "bugs"
        | "bugfix"
        | "bugfixes"
        | "regression"
        | "regressions"
        | "hotfix"
        | "korrekturen"
        | "fehlerbehebungen"
        | "behoben"
        | "corrections"
        | "corregido"
        | "修正"
        | "修复"
        | "バグ修正"
        | "问题修复"
        | "исправлено"
        | "исправления" => Kind::Fix,
        "api" | "apis" => Kind::Api,
        "added" | "add" | "additions" | "feature" | "features" | "feat" | "enhancement" | "enhancements" | "neu"
        | "hinzugefügt" | "ajouts" | "añadido" | "追加" | "新機能" | "新增" | "新特性" | "新功能" | "добавлено" => {
            Kind::Feature
        }
        "cleanup" | "cleanups" | "refactor" | "refactoring" | "refactored" | "chore" | "chores" | "internal"
        | "internals" | "maintenance" | "housekeeping" | "ci" | "build" | "infrastructure" | "flake" | "trivial"
        | "refactors" => Kind::Cleanup,
        "changed" | "improved" | "improvement" | "improvements" | "updated" | "revert" | "reverts" | "geändert"
        | "変更" | "优化" | "изменено" => Kind::Change,
        _ => return None,
    })
}
/// When a section's name has words of several kinds, as "Security fixes" does, the first of these wins.
pub const KIND_PRECEDENCE: &[Kind] = &[
    Kind::Security,
    Kind::Performance,
    Kind::Docs,
    Kind::Test,
    Kind::Dependency,
    Kind::Deprecation,
    Kind::Removal,
    Kind::Fix,
    Kind::Api,
    Kind::Cleanup,
    Kind::Feature,
    Kind::Change,
];
/// Words of a section's name that name neither a kind nor a component.
pub const SECTION_FILLERS: &[&str] = &[
    "additional", "behavior", "behavioral", "behaviour", "by", "change", "changelog", "changes", "closed", "code",
    "details", "external", "failing", "following", "general", "highlights", "implemented", "important", "includes",
    "information", "issues", "kind", "major", "merged", "minor", "misc", "miscellaneous", "new", "notable", "note",
    "notes", "other", "others", "patch", "pull", "release", "requests", "s", "since", "summary", "the", "themes",
    "this", "to", "uncategorized", "unchanged", "unstable", "update", "updates", "upgrades", "various", "what",
];
pub const BREAKING_PHRASES: &[&str] = &[
    "breaking", "incompatib", "action required", "actions required", "urgent upgrade", "before upgrading",
    "before you upgrade", "破坏性", "非兼容", "破壊的",
];
pub const NOT_BREAKING_PHRASES: &[&str] = &[
    "non-breaking", "non breaking", "nonbreaking", "no breaking", "not breaking", "no action required",
    "fixed incompatib", "resolved incompatib",
];
pub const KNOWN_ISSUE_PHRASES: &[&str] =
    &["known issue", "known bug", "known caveat", "known problem", "known limitation"];
pub const DOWNLOAD_HEADINGS: &[&str] = &["downloads", "table of contents", "checksums", "previous releases included"];
pub const THANKS_WORDS: &[&str] =
    &["thanks", "thank", "contributors", "committers", "credits", "acknowledgements", "acknowledgments"];

// Entries

/// An entry that says only this, or starts so and is short, says nothing.
pub const EMPTY_NOTES: &[&str] = &[
    "nothing has changed", "no notable changes", "no changes", "no change", "nothing yet", "no significant changes",
    "no unreleased changes", "nothing changed",
];
pub const PLACEHOLDERS: &[&str] = &["none", "n/a", "tbd", "tba", "todo", "nothing", "empty"];
/// A paragraph that starts so only points somewhere else.
pub const POINTERS: &[&str] = &[
    "see ", "please see ", "please refer ", "refer to ", "full changelog", "full diff", "full set of changes",
    "for details", "for more ", "for a full", "for the full", "compare ", "release notes ", "read the ",
];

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

// Credits

pub const THANKS_CUES: &[&str] = &[
    "thanks", "thank", "thx", "kudos", "credit", "credits", "courtesy", "danke", "merci", "gracias", "спасибо", "感谢",
    "props",
];
/// Followed by "by", "from" or "with", these credit someone.
pub const WORK_WORDS: &[&str] = &[
    "patch", "patches", "contributed", "contribution", "reported", "report", "submitted", "suggested", "suggestion",
    "discovered", "spotted", "noticed", "authored", "collaboration", "work", "supplied", "idea", "pr",
];
/// Like `WORK_WORDS`, but as often said of tools and code, so they count only at the start of a sentence.
pub const WEAK_WORK_WORDS: &[&str] = &["fix", "fixed", "found", "implemented", "written", "requested", "provided"];
/// A reference after one of these is an issue that the entry closes.
pub const CLOSING_WORDS: &[&str] = &[
    "close", "closes", "closed", "fix", "fixes", "fixed", "resolves", "resolved", "implements", "issue", "issues",
    "bug", "bugs", "ticket", "lp",
];
/// A reference after one of these is only mentioned.
pub const SEE_WORDS: &[&str] = &["see", "also", "ref", "refs", "related", "cf", "re"];
/// Other words that a credit is made of.
pub const CREDIT_WORDS: &[&str] = &[
    "and", "both", "by", "from", "gh", "github", "in", "mr", "of", "on", "pr", "prs", "pull", "request", "to", "via",
    "with", "you", "commit",
];
/// A reference after one of these is part of the sentence.
pub const PREPOSITIONS: &[&str] = &[
    "after", "and", "as", "at", "backport", "before", "by", "for", "from", "in", "like", "of", "on", "or", "per",
    "revert", "reverted", "reverts", "since", "to", "with",
];
pub const NAME_PARTICLES: &[&str] =
    &["al", "da", "de", "del", "den", "der", "di", "dos", "du", "la", "le", "ten", "ter", "van", "von"];
/// Capitalized words that are no part of a person's name.
pub const NOT_NAMES: &[&str] = &[
    "a", "all", "also", "an", "android", "api", "beta", "breaking", "bug", "change", "changes", "closes", "community",
    "contributors", "default", "deprecated", "everyone", "everybody", "experimental", "feature", "fix", "fixes", "for",
    "github", "guys", "i", "internal", "issue", "it", "linux", "macos", "many", "mode", "new", "note", "only",
    "optional", "our", "pr", "regression", "release", "see", "server", "sig", "studio", "thanks", "work", "support",
    "that", "the", "them", "these", "this", "those", "update", "updated", "updates", "version", "warning", "we",
    "windows", "you",
];
/// Starts of words that make a label in a Debian changelog a topic, and not a person.
pub const TOPIC_STEMS: &[&str] = &["translation", "update", "change", "upstream", "fix", "packag", "debconf"];
/// Annotations, at-rules and doc tags, which look like handles.
pub const NOT_HANDLES: &[&str] = &[
    "apply", "charset", "deprecated", "font-face", "import", "include", "inject", "keyframes", "latest", "layer",
    "link", "media", "next", "nonnull", "nullable", "override", "param", "property", "return", "returns", "see",
    "since", "supports", "test", "throws", "ts-ignore", "type", "types",
];
/// Standards and algorithms, which look like tracker ids.
pub const NOT_TRACKERS: &[&str] = &[
    "AES", "AGPL", "ARM", "BSD", "CRC", "CVE", "CWE", "ECMA", "EUC", "FIPS", "GPL", "HTTP", "IEEE", "ISO", "JDK",
    "JEP", "JSR", "KEP", "LGPL", "PEP", "PKCS", "RFC", "RSA", "SHA", "SHA2", "SHA3", "TLS", "UCS", "UTC", "UTF", "X86",
];
