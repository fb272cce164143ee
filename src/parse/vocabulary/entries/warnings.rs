//! The words with which entries warn of something.

/// A release's paragraph with one of these is an entry, and not just part of the summary.
pub const PROSE_WARNINGS: &[&str] = &[
    "breaking change", "breaking api", "backwards incompatible", "backward incompatible", "backwards-incompatible",
    "backward-incompatible", "incompatible change", "action required", "vulnerab", "security release", "security fix",
    "security issue", "backdoor", "malicious code", "known issue", "known regression", "drops support",
    "dropped support", "drop support", "removes support", "no longer support", "last release to support",
    "last version to support", "is deprecated", "are deprecated", "now deprecated", "been deprecated", "been removed",
    "will be removed",
];
pub const DO_NOT_USE_PHRASES: &[&str] = &[
    "do not use this", "don't use this", "do not use it", "do not install", "don't install", "do not upgrade",
    "don't upgrade", "should not be used", "skip this release", "skip this version", "avoid this release",
    "avoid this version", "this release is broken", "this version is broken",
];
/// Labels that start a paragraph which nobody should miss.
pub const ALARM_WORDS: &[&str] =
    &["important", "warning", "caution", "attention", "danger", "critical", "breaking", "security", "do not use"];
pub const THIS_RELEASE: &[&str] = &["this release", "this version"];

// Breaking changes

/// Besides the tags that start with "breaking".
pub const BREAKING_TAGS: &[&str] =
    &["action required", "bc", "bc break", "bc-break", "break", "incompatible", "semver-major"];
/// A word after the first may also have an `s`.
pub const BREAKING_MARKERS: &[&[&str]] = &[
    &["breaking"],
    &["breaking", "change"],
    &["breaking-change"],
    &["breaking_change"],
    &["breaking", "api", "change"],
    &["breaking", "behavior", "change"],
    &["breaking", "behaviour", "change"],
    &["api-breaking"],
    &["semver-major"],
    &["bc", "break"],
    &["bc-break"],
    &["action", "required"],
    &["actions", "required"],
    &["action_required"],
    &["action-required"],
    &["incompatible", "change"],
    &["incompatible", "api", "change"],
    &["backward", "incompatible"],
    &["backwards", "incompatible"],
    &["backward-incompatible"],
    &["backwards-incompatible"],
    &["backward", "incompatibility"],
    &["backwards", "incompatibility"],
    &["not", "backward", "compatible"],
    &["not", "backwards-compatible"],
    &["not", "backward-compatible"],
    &["breaks", "backward", "compatibility"],
    &["breaks", "compatibility"],
    &["break", "backward", "compatibility"],
];
pub const FOREIGN_BREAKING: &[&str] = &["破坏性", "非兼容", "破壊的", "後方互換性のない", "💥", ":boom:"];
pub const BREAKING_QUALIFIERS: &[&str] = &[
    "a", "an", "potential", "potentially", "possible", "possibly", "minor", "major", "small", "slight", "slightly",
    "technically", "note",
];
/// Before a marker within a sentence, one of these says that it holds of this change.
pub const STATING_WORDS: &[&str] = &[
    "is", "are", "be", "it's", "here's", "that's", "was", "introduce", "introduces", "introduced", "contains",
    "contain", "includes", "include", "entails", "has", "have", "made", "makes", "constitutes", "considered",
    "results", "causes", "involves", "adds", "brings",
];
pub const ACCIDENT_WORDS: &[&str] = &[
    "accidental", "accidentally", "unintended", "unintentional", "unintentionally", "inadvertent", "inadvertently",
    "unexpected",
];
/// After a marker, one of these makes it the topic of the entry.
pub const BREAKING_TOPICS: &[&str] = &["section", "sections", "policy", "label", "list", "detection", "detector"];
pub const DOCUMENTING_VERBS: &[&str] =
    &["document", "documents", "documented", "mention", "clarify", "detect", "detects", "parse", "list"];

// Security

pub const SECURITY_TERMS: &[&str] =
    &["vulnerability", "vulnerabilities", "vulnerable", "xss", "redos", "ssrf", "denial-of-service"];
pub const SECURITY_PAIRS: &[(&str, &[&str])] = &[
    (
        "security",
        &[
            "fix", "fixes", "issue", "issues", "bug", "bugs", "release", "update", "updates", "patch", "patches",
            "advisory", "advisories", "hole", "flaw", "problem", "regression",
        ],
    ),
    ("sql", &["injection"]),
    ("command", &["injection"]),
    ("shell", &["injection"]),
    ("header", &["injection"]),
    ("crlf", &["injection"]),
    ("path", &["traversal"]),
    ("request", &["smuggling"]),
    ("prototype", &["pollution"]),
    ("privilege", &["escalation"]),
    ("timing", &["attack", "attacks"]),
    ("denial", &["of"]),
    ("dos", &["attack", "attacks", "vector"]),
    ("remote", &["code"]),
    ("arbitrary", &["code"]),
];
/// After a term, one of these shows that no vulnerability is meant.
pub const SECURITY_TOPICS: &[&str] = &[
    "scanner", "scanners", "scanning", "scan", "scans", "reporting", "policy", "process", "collector", "database",
    "only",
];
pub const MALWARE_WORDS: &[&str] = &["backdoor", "trojan", "malware"];
pub const MENDING_WORDS: &[&str] = &[
    "fix", "fixes", "fixed", "fixing", "bugfix", "bugfixes", "address", "addresses", "addressed", "addressing",
    "resolve", "resolves", "resolved", "patches", "patched", "mitigate", "mitigates", "mitigated", "avoid", "avoids",
    "corrects", "removes", "reverts", "hardening", "remediates",
];
