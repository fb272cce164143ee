//! Dotted versions in the spellings of SemVer, Python, Maven, RubyGems, CPAN and calendars.

use super::{Scheme, Version, leading_digits, pep440, push_number, suffix, without_leading_zeros};

/// Above the letters that other keys start with, so that `1!1.0` follows every version without an epoch.
const EPOCH: char = '{';
/// Below those letters.
const BEFORE_RESTART: char = 'a';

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
    sort_key.push(suffix::STAGE_SEPARATOR);
    let as_python =
        if scheme == Scheme::Pep440 { pep440::push(&mut sort_key, &suffix.to_ascii_lowercase()) } else { None };
    let (stage, is_later_build) = as_python.unwrap_or_else(|| suffix::push(&mut sort_key, suffix, scheme));
    let is_patch = numbers.len() > 2 || is_later_build;
    let mut version = Version { text: text.to_owned(), sort_key, series: Some(series), stage, is_patch };
    if scheme == Scheme::Restarted && version.is_counter() {
        version.sort_key.insert(0, BEFORE_RESTART);
    }
    Some(version)
}

/// The numbers at the start of a version, and what follows them.
pub fn split_numbers(text: &str) -> (Vec<&str>, &str) {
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
        if has_fractions && place == 1 && number.starts_with('0') && without_leading_zeros(number) != "0" {
            push_number(key, "0");
            key.push_str(number);
        } else {
            push_number(key, number);
        }
    }
}
