//! The words and hosts of references.

use crate::model::RefKind;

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
