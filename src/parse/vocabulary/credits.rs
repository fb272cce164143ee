//! The words of credits: those round names, and the words and hosts of references.

use crate::model::RefKind;

// People

pub const THANKS_CUES: &[&str] = &[
    "thanks", "thank", "thx", "kudos", "credit", "credits", "courtesy", "danke", "merci", "gracias", "спасибо", "感谢",
    "props",
];
/// Those of `THANKS_CUES` that are also things in a program.
pub const NOUN_CUES: &[&str] = &["props", "credit", "credits"];
/// What may stand between a cue and its names.
pub const CUE_FILLERS: &[&str] = &["to", "you", "of", "an", "also", "go", "goes", "new", "contributor"];
/// What may stand between the word for somebody's part and the name: "report credit to".
pub const CUE_JOINTS: &[&str] = &["by", "from", "credit", "courtesy", "of", "thanks", "to"];
pub const WORDS_BEFORE_A_NAME: &[&str] = &["by", "from", "thanks"];
/// What a credit says of somebody who made the change.
pub const AUTHOR_WORDS: &[&str] = &[
    "patch", "patches", "patching", "patchset", "pr", "prs", "pull", "fix", "fixes", "fixed", "fixing", "contributed",
    "contributing", "contribution", "implemented", "implementing", "implementation", "authored", "written", "writing",
    "submitted", "submitting", "solution", "solving", "work", "code", "change", "changeset", "adding", "resolving",
];
/// What a credit says of somebody who only found the fault, asked for the change or checked it.
pub const REPORTER_WORDS: &[&str] = &[
    "report", "reports", "reported", "reporting", "bugreport", "found", "finding", "discovered", "discovering",
    "discovery", "spotted", "spotting", "noticed", "noticing", "identified", "identifying", "catch", "catching",
    "pointing", "raised", "raising", "disclosed", "disclosing", "disclosure", "request", "requested", "requesting",
    "suggested", "suggesting", "suggestion", "idea", "proposing", "feedback", "review", "reviewed", "reviewing",
    "reproducer", "reproducing", "testing",
];
/// The "by" after one of these is part of the sentence.
pub const PASSIVE_VERBS: &[&str] = &[
    "reported", "found", "discovered", "spotted", "noticed", "suggested", "requested", "identified", "raised",
    "recommended", "caused", "introduced", "used", "generated", "annotated", "marked", "triggered", "replaced",
    "inspired", "reviewed",
];
pub const WORK_JOINTS: &[&str] = &["by", "from", "with"];
/// Followed by one of `WORK_JOINTS`, these credit someone.
pub const WORK_WORDS: &[&str] = &[
    "patch", "patches", "contributed", "contribution", "reported", "report", "submitted", "suggested", "suggestion",
    "discovered", "spotted", "noticed", "authored", "collaboration", "work", "supplied", "idea", "pr", "prs",
    "reports", "help",
];
/// Like `WORK_WORDS`, but as often said of tools and code, so they count only at the start of a sentence.
pub const WEAK_WORK_WORDS: &[&str] = &[
    "added", "updated", "removed", "fix", "fixed", "found", "implemented", "written", "requested", "provided",
    "identified", "reviewed",
];
/// A reference after one of these is an issue that the entry closes.
pub const CLOSING_WORDS: &[&str] = &[
    "close", "closes", "closed", "fix", "fixes", "fixed", "resolves", "resolved", "addresses", "implements", "issue",
    "issues", "bug", "bugs", "ticket", "lp",
];
/// A reference after one of these is only mentioned.
pub const SEE_WORDS: &[&str] = &["see", "also", "ref", "refs", "related", "cf", "re"];
/// Other words that a credit is made of.
pub const CREDIT_WORDS: &[&str] = &[
    "and", "both", "by", "from", "gh", "github", "in", "mr", "of", "on", "pr", "prs", "pull", "pulls", "request", "to",
    "via", "with", "you", "commit", "as", "regards", "based", "original", "initial", "found", "requested",
];
pub const CREDIT_LABELS: &[&str] = &["related issues", "related commits", "related pull requests", "relevant issues"];
/// These start a credit even with no full stop before them.
pub const UNPUNCTUATED_CREDIT_WORDS: &[&str] = &["closes", "pr"];
/// The words of a credit that starts an entry: "Issue #12:" or "#12 Thanks @a! -".
pub const OPENING_WORDS: &[&str] = &["thanks", "issue", "bug", "pr", "pull", "request", "gh", "ticket", "and"];
pub const AUXILIARIES: &[&str] = &["was", "is", "has"];
pub const DETERMINERS: &[&str] = &["a", "an", "the"];
/// How Kubernetes names the special interest groups of an entry.
pub const SIG_LIST_START: &str = "[SIG ";
pub const SIG_COURTESY: &str = "Courtesy of SIG ";
/// A reference after one of these is part of the sentence.
pub const PREPOSITIONS: &[&str] = &[
    "after", "and", "around", "as", "at", "backport", "before", "by", "fixing", "for", "from", "in", "like", "of",
    "on", "or", "per", "revert", "reverted", "reverts", "since", "to", "with",
];
pub const NAME_PARTICLES: &[&str] =
    &["al", "da", "de", "del", "den", "der", "di", "dos", "du", "la", "le", "ten", "ter", "van", "von"];
pub const COMPANY_FORMS: &[&str] = &["gmbh", "inc", "llc", "ltd"];
/// Words that are no part of a person's name.
pub const NOT_NAMES: &[&str] = &[
    "a", "again", "alias", "all", "also", "an", "api", "backport", "backported", "breaking", "bug", "change",
    "changes", "ci", "cli", "closes", "community", "contributors", "core", "default", "deprecated", "doc", "docs",
    "etc", "every", "everybody", "everyone", "experimental", "false", "feature", "fix", "fixes", "for", "github",
    "guys", "i", "internal", "issue", "it", "legacy", "many", "mode", "much", "new", "not", "note", "only", "optional",
    "other", "others", "more", "anyone", "anonymous", "various", "our", "performance", "pr", "preview", "public",
    "ref", "regression", "release", "removed", "security", "see", "server", "sig", "studio", "support", "test",
    "tests", "thanks", "that", "the", "them", "these", "this", "those", "todo", "true", "ui", "unstable", "untested",
    "update", "updated", "updates", "version", "warning", "we", "wip", "work", "you",
];
pub const PLATFORMS: &[&str] = &[
    "aarch64", "amd", "amd64", "android", "arduino", "arm", "arm64", "bsd", "chrome", "cortex", "cygwin", "debian",
    "docker", "firefox", "freebsd", "gpu", "i386", "intel", "ios", "jetson", "linux", "macbook", "macos", "netbsd",
    "nvidia", "openbsd", "os", "raspberry", "ryzen", "silicon", "solaris", "ubuntu", "unix", "wayland", "win32",
    "win64", "windows", "x64", "x86", "x86_64", "x86-64", "xeon",
];
/// These may be a surname or an employer, but are no person by themselves.
pub const NOT_LONE_NAMES: &[&str] = &[
    "alpha", "amazon", "apple", "beta", "darwin", "facebook", "google", "lot", "mac", "major", "microsoft", "minor",
    "mozilla", "oracle", "pi", "safari",
];
pub const EXCEPTION_ENDINGS: &[&str] = &["Error", "Exception", "Warning"];
/// Starts of words that make a label in a Debian changelog a topic, and not a person.
pub const TOPIC_STEMS: &[&str] = &["translation", "update", "change", "upstream", "fix", "packag", "debconf"];
/// Annotations, at-rules and doc tags, which look like handles.
pub const NOT_HANDLES: &[&str] = &[
    "apply", "charset", "deprecated", "font-face", "import", "include", "inject", "keyframes", "latest", "layer",
    "link", "media", "next", "nonnull", "nullable", "override", "param", "property", "return", "returns", "see",
    "since", "supports", "test", "throws", "ts-ignore", "type", "types",
];

// References

/// What a word before a number says that it is: `PR#12`, `issue 12`. `Some(None)` may be a pull request or an issue.
pub fn kind_of_label(label: &str) -> Option<Option<RefKind>> {
    match label.to_ascii_lowercase().as_str() {
        "gh" | "github" => Some(None),
        "pr" | "pull" | "mr" => Some(Some(RefKind::Pr)),
        "issue" | "bug" | "ticket" | "closes" | "fixes" | "fix" | "fixed" => Some(Some(RefKind::Issue)),
        _ => None,
    }
}
/// The spellings of those words that need no `#` after them.
pub const REFERENCE_LABELS: &[&str] =
    &["PR", "pr", "pull", "Pull", "GH", "gh", "issue", "Issue", "bug", "Bug", "ticket", "Ticket"];
pub const NUMBER_PREFIXES: &[(&str, Option<RefKind>)] =
    &[("gh-", None), ("gh-issue-", Some(RefKind::Issue)), ("issue-", Some(RefKind::Issue)), ("pr-", Some(RefKind::Pr))];
/// What a sentence or a link calls a reference.
pub const REFERENCE_NOUNS: &[&str] = &["pr", "mr", "pull", "request", "commit", "issue", "bug", "ticket"];
pub const PULL_REQUEST_WORDS: &[&str] = &["pr", "prs", "pull", "pulls", "request", "mr"];
/// The trackers of distributions and archives. Their numbers are not those of the project's own repository.
pub const OTHER_TRACKERS: &[&str] = &["rhbug", "rhbz", "bz", "bugzilla", "bsc", "boo", "bnc", "bgo", "rt", "sf"];
/// A number after one of these is in that project's tracker, with or without a word such as "bug" between them.
pub const OTHER_PROJECTS: &[&str] = &["chromium", "debian", "fedora", "firefox", "gentoo", "ubuntu", "upstream"];
pub const LOWER_CASE_TRACKERS: &[&str] = &["bpo"];
/// After one of these, `#11` is part of a name.
pub const NUMBERED_STANDARDS: &[&str] = &["pkcs", "uax", "uts", "utr", "rfc", "pep"];
/// After one of these, a number of one digit counts things: "attempt #2".
pub const COUNTED_NOUNS: &[&str] = &[
    "argument", "attempt", "case", "item", "option", "parameter", "part", "phase", "round", "rule", "step", "take",
    "try",
];
/// After one of these, the name in "Wick issue #79" is another project's.
pub const WORDS_BEFORE_ANOTHER_PROJECT: &[&str] = &["around", "see", "to"];
/// After one of these, a pull request is the one that made the change, unless a blaming word stands near.
pub const WORDS_BEFORE_OWN_PULL_REQUEST: &[&str] = &["see", "in", "via", "ref", "refs"];
pub const BLAMING_WORDS: &[&str] = &[
    "also", "broke", "broken", "bug", "caused", "changes", "discussed", "discussion", "introduced", "regressed",
    "regression", "revert", "reverted", "reverts",
];
/// A linked `#12` is still a credit when one of these follows it.
pub const WORDS_AFTER_AN_ID: &[&str] = &["by", "from", "and", "thanks"];
pub const COLOUR_WORDS: &[&str] = &[
    "color", "colors", "colour", "colours", "background", "foreground", "bg", "fg", "hex", "rgb", "grey", "gray",
    "black",
];
pub const WORDS_BEFORE_A_VALUE: &[&str] = &["to", "from", "is", "now", "as", "of", "like", "was"];

pub const FORGE_HOSTS: &[&str] = &["github.com", "gitlab.com", "codeberg.org"];
/// Hosts that stand for github.com.
pub const GITHUB_ALIASES: &[&str] = &["api.github.com", "www.github.com", "redirect.github.com", "togithub.com"];
/// What stands before `owner/name` in the APIs of GitHub Enterprise and Gitea.
pub const API_PATHS: &[&str] = &["api/v3/repos/", "api/v1/repos/"];

/// Standards and algorithms, which look like tracker ids.
pub const NOT_TRACKERS: &[&str] = &[
    "AES", "AGPL", "ARM", "BSD", "CRC", "CVE", "CWE", "ECMA", "EUC", "FIPS", "GPL", "HTTP", "IEEE", "ISO", "JDK",
    "JEP", "JPEG", "JSR", "KEP", "LGPL", "MPEG", "PEP", "PKCS", "RFC", "RSA", "SHA", "SHA2", "SHA3", "TLS", "UCS",
    "UTC", "UTF", "X86",
];
/// Databases of security advisories whose ids go on with a year and a serial number.
pub const DATED_ADVISORY_PREFIXES: &[&str] = &["CVE", "RUSTSEC", "PYSEC", "GO", "HSEC"];
/// After these, an advisory is only compared or ruled out, and the entry is not its fix.
pub const WORDS_BEFORE_ANOTHER_ADVISORY: &[&str] = &[
    "not affected by", "unaffected by", "not vulnerable to", "not impacted by", "similar to", "unlike",
    "same issue as", "same issue described in",
];
