//! Dotted versions in the spellings of semver, Python, Maven, RubyGems, CPAN and calendars.

use super::{Stage, Version, is_year, leading_digits, push_number, without_leading_zeros};

/// Below the `.` that starts another number, so 1.0 and all its stages precede 1.0.1.
pub const STAGE_SEPARATOR: char = '-';
pub const FINAL: &str = "-7";

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    Development = 1,
    Milestone,
    Alpha,
    Beta,
    OtherPrerelease,
    Candidate,
    Final,
    Post,
}

pub fn parse(text: &str) -> Option<Version> {
    let (mut numbers, suffix) = split_numbers(text);
    let is_valid = |c: char| c.is_ascii_alphanumeric() || "-_.+~ ".contains(c);
    let is_wildcard = suffix.split('.').nth(1).is_some_and(|part| part.eq_ignore_ascii_case("x"));
    if !suffix.chars().all(is_valid) || (is_wildcard && suffix.starts_with('.')) {
        return None;
    }
    let series = format!("{}.{}", without_leading_zeros(numbers[0]), numbers.get(1).unwrap_or(&"0"));
    while numbers.len() > 1 && numbers.last().is_some_and(|last| without_leading_zeros(last) == "0") {
        numbers.pop();
    }

    let mut sort_key = numbers_key(&numbers);
    let suffix = suffix.to_ascii_lowercase();
    let parts = split_suffix(&suffix);
    let (rank, rest) = rank_of(&suffix, &parts);
    sort_key.push(STAGE_SEPARATOR);
    sort_key.push(char::from(b'0' + rank as u8));
    for part in rest {
        // As in semver, a number sorts below a word.
        if leading_digits(part).is_empty() {
            sort_key.push('/');
            sort_key.push_str(part);
        } else {
            sort_key.push('.');
            push_number(&mut sort_key, part);
        }
    }
    let stage = match rank {
        Rank::Final | Rank::Post => Stage::Final,
        Rank::Candidate => Stage::Candidate,
        _ => Stage::Early,
    };
    let is_patch = numbers.len() > 2 || rank == Rank::Post;
    Some(Version { text: text.to_owned(), sort_key, series: Some(series), stage, is_patch })
}

fn split_numbers(text: &str) -> (Vec<&str>, &str) {
    let mut numbers = vec![leading_digits(text)];
    let mut rest = &text[numbers[0].len()..];
    while let Some(next) = rest.strip_prefix('.').map(leading_digits).filter(|digits| !digits.is_empty()) {
        numbers.push(next);
        rest = &rest[1 + next.len()..];
    }
    (numbers, rest)
}

fn numbers_key(numbers: &[&str]) -> String {
    let mut key = String::with_capacity(24);
    push_number(&mut key, numbers[0]);
    for number in &numbers[1..] {
        key.push('.');
        // A padded number is a decimal fraction, so 0.01 and 0.1 stay apart. In a date it is only padding.
        if number.starts_with('0') && without_leading_zeros(number) != "0" && !is_year(numbers[0]) {
            push_number(&mut key, "0");
            key.push_str(number);
        } else {
            push_number(&mut key, number);
        }
    }
    key
}

/// Runs of letters and runs of digits.
fn split_suffix(suffix: &str) -> Vec<&str> {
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
fn rank_of<'a>(suffix: &str, parts: &'a [&'a str]) -> (Rank, &'a [&'a str]) {
    let Some((first, rest)) = parts.split_first() else { return (Rank::Final, parts) };
    match *first {
        _ if suffix.starts_with('+') => (Rank::Post, parts),
        // A lone letter counts patches, as in OpenSSL's 1.1.1a, and `za` follows `z`.
        _ if suffix.len() == 1 || (suffix.len() == 2 && suffix.starts_with('z')) => (Rank::Post, parts),
        // No rebuild has the number 0, but semver's earliest pre-releases do.
        "0" if suffix.starts_with('-') => (Rank::Development, parts),
        "final" | "ga" | "stable" | "release" if rest.is_empty() => (Rank::Final, rest),
        "release" if rest[0] == "candidate" => (Rank::Candidate, &rest[1..]),
        "dev" | "devel" | "snapshot" | "nightly" | "canary" => (Rank::Development, parts),
        "m" | "milestone" => (Rank::Milestone, rest),
        "a" | "alpha" => (Rank::Alpha, rest),
        "b" | "beta" => (Rank::Beta, rest),
        "c" | "cr" | "rc" => (Rank::Candidate, rest),
        "post" | "p" | "pl" | "patch" | "r" | "rev" | "sp" | "sr" | "u" | "update" | "fix" | "hotfix" => {
            (Rank::Post, parts)
        }
        number if !leading_digits(number).is_empty() && !suffix.starts_with('~') => (Rank::Post, parts),
        _ => (Rank::OtherPrerelease, parts),
    }
}
