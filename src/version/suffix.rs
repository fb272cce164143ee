//! What follows a version's numbers: `-rc.1`, `b2`, `.post1`, `-jre`.

use super::{Scheme, Stage, leading_digits, push_parts};

/// Below the `.` that starts another number, so 1.0 and all its stages precede 1.0.1.
pub const STAGE_SEPARATOR: char = '-';
/// How the key of a version without a suffix ends.
pub const FINAL: &str = "-7";

/// These name a build of a final release, as in `31.1-jre`.
const FLAVOURS: &[&str] = &["android", "ce", "ee", "incubating", "jakarta", "java", "jdk", "jre", "lts"];
const LATER_BUILDS: &[&str] = &["post", "p", "pl", "patch", "r", "rev", "sp", "sr", "u", "update", "fix", "hotfix"];

/// A place among the stages of one version: its key, which is stored and so never changes, and its stage.
type Rank = (&'static str, Stage);
const DEVELOPMENT: Rank = ("1", Stage::Early);
const MILESTONE: Rank = ("2", Stage::Early);
const ALPHA: Rank = ("3", Stage::Early);
const BETA: Rank = ("4", Stage::Early);
const OTHER_PRERELEASE: Rank = ("5", Stage::Early);
const CANDIDATE: Rank = ("6", Stage::Candidate);
const SNAPSHOT: Rank = ("6~", Stage::Early);
const RELEASE: Rank = ("7", Stage::Final);
const BUILD: Rank = ("8", Stage::Final);

/// Appends the suffix's part of a sort key. Gives the stage, and whether it is a later build of a final release.
pub fn push(key: &mut String, suffix: &str, scheme: Scheme) -> (Stage, bool) {
    let lower = suffix.to_ascii_lowercase();
    let all_parts = split(&lower);
    // `rc1.dev2` and `rc1-SNAPSHOT` lead up to `rc1`.
    let draft = all_parts.iter().skip(1).position(|part| ["dev", "snapshot"].contains(part));
    let (parts, draft) = all_parts.split_at(draft.map_or(all_parts.len(), |at| at + 1));
    let ((rank, stage), rest, is_later_build) = rank_of(&lower, parts, scheme);
    let as_a_prerelease = (if stage == Stage::Candidate { stage } else { Stage::Early }, false);
    if let Some(prerelease) = suffix.strip_prefix('-').filter(|_| scheme == Scheme::SemVer) {
        // Identifiers compare as SemVer 2.0 says. The signs between them are below the `-` that they may hold.
        let (identifiers, build) = prerelease.split_at(prerelease.find('+').unwrap_or(prerelease.len()));
        key.push('0');
        push_parts(key, identifiers.split('.'), ",0", ",1");
        key.push_str(build);
        return as_a_prerelease;
    }
    if scheme == Scheme::RubyGems && lower.contains(char::is_alphabetic) && !suffix.starts_with('+') {
        // A word is below the end of the version, and that is below any number but 0.
        let length = all_parts.iter().rposition(|part| part.contains(|c| c != '0')).map_or(0, |last| last + 1);
        key.push('0');
        push_parts(key, all_parts[..length].iter().copied(), ".", ",");
        key.push('-');
        return as_a_prerelease;
    }
    key.push_str(rank);
    // A number sorts below a word.
    push_parts(key, rest.iter().copied(), ".", "/");
    if !draft.is_empty() {
        step_just_below(key);
        push_parts(key, draft.iter().copied(), ".", "/");
    }
    (if draft.is_empty() || suffix.starts_with('+') { stage } else { Stage::Early }, is_later_build)
}

/// Makes a key that is below this one, and above every other key that is.
pub fn step_just_below(key: &mut String) {
    if let Some(last) = key.pop() {
        key.extend([char::from(last as u8 - 1), '~']);
    }
}

/// Runs of letters and runs of digits.
fn split(suffix: &str) -> Vec<&str> {
    let words = suffix.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    let runs = words.flat_map(|word| word.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()));
    runs.flat_map(str::from_utf8).collect()
}

/// The suffix's rank, the parts that order versions within that rank, and whether it makes a later build.
fn rank_of<'a>(suffix: &str, parts: &'a [&'a str], scheme: Scheme) -> (Rank, &'a [&'a str], bool) {
    let Some((&first, rest)) = parts.split_first() else { return (RELEASE, parts, false) };
    // A lone letter counts patches, as in OpenSSL's 1.1.1a, and `za` follows `z`.
    let is_a_letter = suffix.len() == 1 || (suffix.len() == 2 && suffix.starts_with('z'));
    let is_a_rebuild = !leading_digits(first).is_empty() && !suffix.starts_with('~');
    let (rank, rest) = match first {
        _ if suffix.starts_with('+') || is_a_letter => return (BUILD, parts, true),
        // No rebuild has the number 0, but SemVer's earliest pre-releases do.
        "0" if suffix.starts_with('-') => (DEVELOPMENT, parts),
        "final" | "ga" | "stable" | "release" if rest.is_empty() => (RELEASE, rest),
        "release" if rest[0] == "candidate" => (CANDIDATE, &rest[1..]),
        "snapshot" => (SNAPSHOT, rest),
        "dev" | "devel" | "nightly" | "canary" => (DEVELOPMENT, parts),
        "m" | "milestone" => (if scheme == Scheme::Maven { OTHER_PRERELEASE } else { MILESTONE }, rest),
        "a" | "alpha" => (ALPHA, rest),
        "b" | "beta" => (BETA, rest),
        "c" | "cr" | "rc" => (CANDIDATE, rest),
        _ if LATER_BUILDS.contains(&first) || is_a_rebuild => return (BUILD, parts, true),
        _ if FLAVOURS.contains(&first) || scheme == Scheme::Maven => (BUILD, parts),
        _ => (OTHER_PRERELEASE, parts),
    };
    (rank, rest, false)
}
