//! Dotted versions in the spellings of SemVer, Python, Maven, RubyGems, CPAN and calendars: the numbers, and the
//! suffix after them, such as `-rc.1`, `b2`, `.post1` or `-jre`.

use std::sync::LazyLock;

use regex::Regex;

use super::{Scheme, Stage, Version, leading_digits, push_number, push_parts, without_leading_zeros};

/// Above the letters that other keys start with, so that `1!1.0` follows every version without an epoch.
const EPOCH: char = '{';
/// Below those letters.
const BEFORE_RESTART: char = 'a';
/// How many digits of a decimal stand for one number of a dotted version: 1.002003 is v1.2.3.
const DIGITS_A_NUMBER: usize = 3;

pub fn parse(text: &str, scheme: Scheme) -> Option<Version> {
    let (epoch, rest) = text.split_once('!').unwrap_or(("0", text));
    let (mut numbers, suffix) = split_numbers(rest);
    let is_valid = |c: char| c.is_ascii_alphanumeric() || "-_.+~ ".contains(c);
    let is_wildcard =
        suffix.starts_with('.') && suffix.split('.').nth(1).is_some_and(|part| part.eq_ignore_ascii_case("x"));
    if !suffix.chars().all(is_valid) || is_wildcard || numbers[0].is_empty() || leading_digits(epoch) != epoch {
        return None;
    }
    let mut series = format!("{}.{}", without_leading_zeros(numbers[0]), numbers.get(1).unwrap_or(&"0"));
    let mut sort_key = String::with_capacity(24);
    if without_leading_zeros(epoch) != "0" {
        series = format!("{epoch}!{series}");
        sort_key.push(EPOCH);
        push_number(&mut sort_key, epoch);
    }
    while numbers.len() > 1 && numbers.last().is_some_and(|last| without_leading_zeros(last) == "0") {
        numbers.pop();
    }
    push_numbers(&mut sort_key, &numbers, scheme);
    sort_key.push(STAGE_SEPARATOR);
    let as_python =
        if scheme == Scheme::Pep440 { push_python_suffix(&mut sort_key, &suffix.to_ascii_lowercase()) } else { None };
    let (stage, is_later_build) = as_python.unwrap_or_else(|| push_suffix(&mut sort_key, suffix, scheme));
    let is_patch = numbers.len() > 2 || is_later_build;
    let mut version = Version { text: text.to_owned(), sort_key, series: Some(series), stage, is_patch };
    if scheme == Scheme::Restarted && version.is_counter() {
        version.sort_key.insert(0, BEFORE_RESTART);
    }
    Some(version)
}

/// The numbers at the start of a version, and what follows them.
fn split_numbers(text: &str) -> (Vec<&str>, &str) {
    let mut numbers = vec![leading_digits(text)];
    let mut rest = &text[numbers[0].len()..];
    while let Some(next) = rest.strip_prefix('.').map(leading_digits).filter(|digits| !digits.is_empty()) {
        numbers.push(next);
        rest = &rest[1 + next.len()..];
    }
    (numbers, rest)
}

fn push_numbers(key: &mut String, numbers: &[&str], scheme: Scheme) {
    // After a single digit a padded number is a fraction, so that 0.01 and 0.1 stay apart. Not so in 24.04 or 0.8.06.
    let has_fractions = !matches!(scheme, Scheme::Pep440 | Scheme::Maven | Scheme::Perl | Scheme::RubyGems)
        && without_leading_zeros(numbers[0]).len() == 1;
    push_number(key, numbers[0]);
    for (place, number) in numbers.iter().enumerate().skip(1) {
        key.push('.');
        if scheme == Scheme::Decimal && place == 1 && without_leading_zeros(numbers[0]) == "0" {
            key.push_str(number.trim_end_matches('0'));
        } else if has_fractions && place == 1 && number.starts_with('0') && without_leading_zeros(number) != "0" {
            push_number(key, "0");
            key.push_str(number);
        } else {
            push_number(key, number);
        }
    }
}

/// In Perl one dot makes a decimal number: 1.19 is 1.190, and so before 1.2.
pub fn parse_decimal(text: &str) -> Option<Version> {
    let as_dotted = parse(text, Scheme::Perl)?;
    let (numbers, suffix) = split_numbers(text);
    let [whole, fraction] = numbers[..] else { return Some(as_dotted) };
    // `1.23_01` is a developer's release, whose number is 1.2301.
    let more_digits = suffix.strip_prefix('_').map_or("", leading_digits);
    let suffix = if more_digits.is_empty() { suffix } else { &suffix[1 + more_digits.len()..] };
    let mut converted = whole.to_owned();
    for digits in [fraction, more_digits].concat().as_bytes().chunks(DIGITS_A_NUMBER) {
        converted += &format!(".{:0<DIGITS_A_NUMBER$}", String::from_utf8_lossy(digits));
    }
    let ordered = parse(&(converted + suffix), Scheme::Perl)?;
    let stage = if more_digits.is_empty() { ordered.stage } else { Stage::Early };
    Some(Version { sort_key: ordered.sort_key, stage, is_patch: false, ..as_dotted })
}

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
fn push_suffix(key: &mut String, suffix: &str, scheme: Scheme) -> (Stage, bool) {
    let lower = suffix.to_ascii_lowercase();
    let all_parts = parts_of(&lower);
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
fn step_just_below(key: &mut String) {
    if let Some(last) = key.pop() {
        key.extend([char::from(last as u8 - 1), '~']);
    }
}

/// Runs of letters and runs of digits.
fn parts_of(suffix: &str) -> Vec<&str> {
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

/// Every spelling that Python's PEP 440 allows.
static PYTHON_SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"^(?:[-_.]?(?<stage>alpha|a|beta|b|preview|pre|c|rc)[-_.]?(?<count>[0-9]*))?",
        r"(?:-(?<build>[0-9]+)|[-_.]?(?:post|rev|r)[-_.]?(?<post>[0-9]*))?",
        r"(?:[-_.]?dev[-_.]?(?<dev>[0-9]*))?(?:\+(?<local>[a-z0-9]+(?:[-_.][a-z0-9]+)*))?$",
    ))
    .expect("the pattern is valid")
});

/// As `push_suffix`, with the same keys for the usual spellings. None, and no change, if Python would refuse it.
fn push_python_suffix(key: &mut String, suffix: &str) -> Option<(Stage, bool)> {
    let found = PYTHON_SUFFIX.captures(suffix)?;
    let part = |name: &str| found.name(name).map(|part| part.as_str());
    let (post, dev) = (part("build").or(part("post")), part("dev"));
    let (rank, stage) = match part("stage") {
        Some("alpha" | "a") => ("3.", Stage::Early),
        Some("beta" | "b") => ("4.", Stage::Early),
        Some(_) => ("6.", Stage::Candidate),
        None if post.is_some() => ("8", Stage::Final),
        None if dev.is_some() => ("1", Stage::Early),
        None => ("7", Stage::Final),
    };
    key.push_str(rank);
    if let Some(count) = part("count") {
        push_number(key, count);
    }
    if let Some(post) = post {
        key.push_str("/post.");
        push_number(key, post);
    }
    if let Some(dev) = dev {
        if post.is_some() || part("stage").is_some() {
            step_just_below(key);
        }
        key.push_str("/dev.");
        push_number(key, dev);
    }
    // In a local version a word is below a number.
    push_parts(key, part("local").into_iter().flat_map(|local| local.split(['-', '_', '.'])), "+1", "+0");
    Some((if dev.is_some() { Stage::Early } else { stage }, post.is_some() && stage == Stage::Final))
}
