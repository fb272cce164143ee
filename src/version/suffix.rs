//! What follows a version's numbers: `-rc.1`, `b2`, `.post1`, `-jre`.

use super::{Scheme, Stage, leading_digits, push_number};

/// Below the `.` that starts another number, so 1.0 and all its stages precede 1.0.1.
pub const STAGE_SEPARATOR: char = '-';
/// How the key of a version without a suffix ends.
pub const FINAL: &str = "-7";

/// These name a build of a final release, as in `31.1-jre`.
const FLAVOURS: &[&str] = &["android", "ce", "ee", "incubating", "jakarta", "java", "jdk", "jre", "lts"];
const LATER_BUILDS: &[&str] = &["post", "p", "pl", "patch", "r", "rev", "sp", "sr", "u", "update", "fix", "hotfix"];

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    Development,
    Milestone,
    Alpha,
    Beta,
    OtherPrerelease,
    Candidate,
    Snapshot,
    Final,
    Flavour,
    LaterBuild,
}

impl Rank {
    /// Its place among the stages of one version. These are stored, and so never change.
    fn key(self, scheme: Scheme) -> &'static str {
        match self {
            Self::Development => "1",
            Self::Milestone if scheme == Scheme::Maven => "5",
            Self::Milestone => "2",
            Self::Alpha => "3",
            Self::Beta => "4",
            Self::OtherPrerelease => "5",
            Self::Candidate => "6",
            Self::Snapshot => "6~",
            Self::Final => "7",
            Self::Flavour | Self::LaterBuild => "8",
        }
    }
}

/// Appends the suffix's part of a sort key. Gives the stage, and whether it is a later build of a final release.
pub fn push(key: &mut String, suffix: &str, scheme: Scheme) -> (Stage, bool) {
    let lower = suffix.to_ascii_lowercase();
    let all_parts = split(&lower);
    // `rc1.dev2` and `rc1-SNAPSHOT` lead up to `rc1`.
    let draft = all_parts.iter().skip(1).position(|part| ["dev", "snapshot"].contains(part));
    let (parts, draft) = all_parts.split_at(draft.map_or(all_parts.len(), |at| at + 1));
    let (rank, rest) = rank_of(&lower, parts, scheme);
    if let Some(prerelease) = suffix.strip_prefix('-').filter(|_| scheme == Scheme::SemVer) {
        push_semver_prerelease(key, prerelease);
        return (if rank == Rank::Candidate { Stage::Candidate } else { Stage::Early }, false);
    }
    if scheme == Scheme::RubyGems && lower.contains(char::is_alphabetic) && !suffix.starts_with('+') {
        push_gem_prerelease(key, &all_parts);
        return (if rank == Rank::Candidate { Stage::Candidate } else { Stage::Early }, false);
    }
    key.push_str(rank.key(scheme));
    push_parts(key, rest);
    if !draft.is_empty() {
        step_just_below(key);
        push_parts(key, draft);
    }
    let stage = match rank {
        _ if !draft.is_empty() && !suffix.starts_with('+') => Stage::Early,
        Rank::Final | Rank::Flavour | Rank::LaterBuild => Stage::Final,
        Rank::Candidate => Stage::Candidate,
        _ => Stage::Early,
    };
    (stage, rank == Rank::LaterBuild)
}

/// A number sorts below a word.
fn push_parts(key: &mut String, parts: &[&str]) {
    for part in parts {
        if leading_digits(part).is_empty() {
            key.extend(["/", part]);
        } else {
            key.push('.');
            push_number(key, part);
        }
    }
}

/// Makes a key that is below this one, and above every other key that is.
pub fn step_just_below(key: &mut String) {
    if let Some(last) = key.pop() {
        key.extend([char::from(last as u8 - 1), '~']);
    }
}

/// Identifiers compare as SemVer 2.0 says. The signs between them are below the `-` that they may hold.
fn push_semver_prerelease(key: &mut String, text: &str) {
    let (identifiers, build) = text.split_at(text.find('+').unwrap_or(text.len()));
    key.push('0');
    for identifier in identifiers.split('.') {
        if leading_digits(identifier) == identifier {
            key.push_str(",0");
            push_number(key, identifier);
        } else {
            key.extend([",1", identifier]);
        }
    }
    key.push_str(build);
}

/// A word is below the end of the version, and that is below any number but 0.
fn push_gem_prerelease(key: &mut String, parts: &[&str]) {
    key.push('0');
    let length = parts.iter().rposition(|part| !part.trim_start_matches('0').is_empty()).map_or(0, |last| last + 1);
    for part in &parts[..length] {
        if leading_digits(part).is_empty() {
            key.extend([",", part]);
        } else {
            key.push('.');
            push_number(key, part);
        }
    }
    key.push('-');
}

/// Runs of letters and runs of digits.
fn split(suffix: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for mut word in suffix.split(|c: char| !c.is_ascii_alphanumeric()) {
        while let Some(first) = word.bytes().next() {
            let length = word.bytes().take_while(|byte| byte.is_ascii_digit() == first.is_ascii_digit()).count();
            parts.push(&word[..length]);
            word = &word[length..];
        }
    }
    parts
}

/// The stage that the suffix names, and the parts that order versions within that stage.
fn rank_of<'a>(suffix: &str, parts: &'a [&'a str], scheme: Scheme) -> (Rank, &'a [&'a str]) {
    let Some((&first, rest)) = parts.split_first() else { return (Rank::Final, parts) };
    let is_number = !leading_digits(first).is_empty();
    match first {
        _ if suffix.starts_with('+') => (Rank::LaterBuild, parts),
        // A lone letter counts patches, as in OpenSSL's 1.1.1a, and `za` follows `z`.
        _ if suffix.len() == 1 || (suffix.len() == 2 && suffix.starts_with('z')) => (Rank::LaterBuild, parts),
        // No rebuild has the number 0, but SemVer's earliest pre-releases do.
        "0" if suffix.starts_with('-') => (Rank::Development, parts),
        "final" | "ga" | "stable" | "release" if rest.is_empty() => (Rank::Final, rest),
        "release" if rest[0] == "candidate" => (Rank::Candidate, &rest[1..]),
        "snapshot" => (Rank::Snapshot, rest),
        "dev" | "devel" | "nightly" | "canary" => (Rank::Development, parts),
        "m" | "milestone" => (Rank::Milestone, rest),
        "a" | "alpha" => (Rank::Alpha, rest),
        "b" | "beta" => (Rank::Beta, rest),
        "c" | "cr" | "rc" => (Rank::Candidate, rest),
        _ if LATER_BUILDS.contains(&first) || (is_number && !suffix.starts_with('~')) => (Rank::LaterBuild, parts),
        _ if FLAVOURS.contains(&first) || scheme == Scheme::Maven => (Rank::Flavour, parts),
        _ => (Rank::OtherPrerelease, parts),
    }
}
