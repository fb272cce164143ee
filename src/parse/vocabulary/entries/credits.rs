//! The words of credits, names and references.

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
/// Databases of security advisories whose ids go on with a year and a serial number.
pub const DATED_ADVISORY_PREFIXES: &[&str] = &["CVE", "RUSTSEC", "PYSEC", "GO", "HSEC"];
