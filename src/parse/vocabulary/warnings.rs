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
