//! What an entry says of security, and whether it warns of the release instead of changing it.

use super::Warning::{self, BadRelease, DoNotUse, Malware, Vulnerability};
use crate::parse::vocabulary::DO_NOT_USE_PHRASES;
use crate::reconcile::meaning::grammar::*;

pub const RULES: &[Rule<Warning>] = &[
    rule("it tells of a vulnerability", &["vulnerab*"], |clause| is_a_flaw(clause).then_some(Vulnerability)),
    rule("it names a kind of attack", ATTACKS, |clause| is_an_attack(clause).then_some(Vulnerability)),
    rule("it tells of a security fix", SECURITY_FIXES, |clause| is_delivered(clause).then_some(Vulnerability)),
    rule("it guards against an attack", &["attack~"], |clause| {
        (clause.follows(MENDING_VERBS, 5) && is_meant(clause)).then_some(Vulnerability)
    }),
    rule("it makes something safer by taking a power from it", &["safer by", "more secure by"], |clause| {
        (clause.next_is(REMOVAL_VERBS) || clause.next_is(&["disa*", "block~", "reject~"])).then_some(Vulnerability)
    }),
    rule("it admits to harmful code", &["backdoor", "trojan", "malware"], |clause| {
        is_still_there(clause).then_some(Malware)
    }),
    rule("it tells users to keep away", DO_NOT_USE_PHRASES, |clause| {
        Some(if is_of_the_release(clause) { BadRelease } else { DoNotUse })
    }),
];

const ATTACKS: &[&str] = &[
    "xss", "cross site scripting", "ssrf", "dos", "redos", "denial of service", "sql injection~", "command injection~",
    "shell injection~", "header injection~", "crlf injection~", "path traversal", "directory traversal attack~",
    "request smuggling", "response splitting", "prototype pollution", "privilege escalation", "timing attack~",
    "remote code execution", "arbitrary code", "rce", "xxe", "open redirect~", "authentication bypass",
    "authorization bypass", "auth bypass", "csrf attack~", "code injection", "session fixation", "zip slip",
    "attacker~", "exploitable", "malicious", "maliciously",
];
const SECURITY_FIXES: &[&str] = &[
    "security fix~", "security issue~", "security bug~", "security release", "security update~", "security patch~",
    "security advisory~", "security hole~", "security flaw~", "security problem~", "security regression",
    "security reasons", "security alert~", "security hardening",
];
/// After a term of security, one of these shows that a tool or a procedure is meant.
const TOOL_NOUNS: &[&str] = &[
    "scan*", "reporting", "policy", "process", "collector", "database", "only", "template", "instructions", "contact",
    "link", "page", "section", "test~",
];
const MENDING_VERBS: &[&str] = &[
    "fix~", "bugfix~", "address~", "resolve~", "patch~", "mitigate~", "avoid~", "prevent~", "corrects", "removes",
    "reverts", "harden~", "remediate~", "against",
];
const DESCRIBING_VERBS: &[&str] =
    &["add~", "expose~", "support~", "document~", "report~", "show~", "list~", "mention~"];

fn is_meant(clause: &Clause) -> bool {
    !clause.is_denied(3) && !clause.precedes(TOOL_NOUNS, 2)
}

/// The subject of a feature or of a page, as in "Add a list of CPU vulnerabilities".
fn is_only_described(clause: &Clause) -> bool {
    (clause.starts_with(DESCRIBING_VERBS) && !clause.sentence_has(MENDING_VERBS))
        || clause.follows(&["report", "reporting"], 3)
}

/// Not in "vulnerability parsing", where it only says what is parsed.
fn is_a_flaw(clause: &Clause) -> bool {
    let goes_on = |next: &Word| {
        let is_verb = next.is_helper() || next.ends_with("ed") || next.is_in(&["found", "allow~", "affect~", "exist~"]);
        let is_joint = next.ends_a_phrase() || next.is_in(&["and", "or", "regarding", "through", "involving", "due"]);
        is_verb || is_joint || next.is_in(MENDING_VERBS) || !next.text.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    (clause.word.is("vulnerable") || clause.after.first().is_none_or(goes_on))
        && is_meant(clause)
        && !is_only_described(clause)
}

fn is_an_attack(clause: &Clause) -> bool {
    let is_the_system = clause.word.is("dos") && clause.phrase != "DoS" && !clause.next_is(&["attack~", "vector~"]);
    // "Unpack without path traversal" and "do not allow XSS" deny the attack because they end it.
    let is_ended = clause.follows(&["without", "longer", "allow~"], 2) && !clause.precedes(TOOL_NOUNS, 2);
    clause.prefix.is_empty() && !is_the_system && (is_meant(clause) || is_ended)
}

/// Not in "will only receive security updates", which is a promise.
fn is_delivered(clause: &Clause) -> bool {
    !clause.follows(&["receive~", "get~", "only", "for"], 4) && is_meant(clause) && !is_only_described(clause)
}

/// Harmful code is mended only by taking it out: "fixed bugs in the backdoor" is still a warning.
fn is_still_there(clause: &Clause) -> bool {
    !clause.follows(REMOVAL_VERBS, 3) && !clause.is_denied(3)
}

fn is_of_the_release(clause: &Clause) -> bool {
    let quote = clause.quote().to_lowercase();
    quote.contains("this release") || quote.contains("this version")
}

/// Whether prose says that the release mends something, now and not later.
pub fn tells_of_a_fix<'a>(passage: &'a Passage<'a>) -> bool {
    let is_done = |clause: Clause| !clause.is_denied(3) && !clause.follows(&["will", "until", "future"], 3);
    let words = passage.words().iter().filter(|word| word.is_in(MENDING_VERBS) || word.is("security"));
    let clauses = words.filter_map(|word| Clause::at(passage, word.start..word.end()));
    clauses.filter(|it| !it.word.is("security") || it.next_is(&["release", "update"])).any(is_done)
}
