//! Dotted versions in the spellings of SemVer, Python, Maven, RubyGems, CPAN and calendars.

use super::{Scheme, Stage, Version, leading_digits, pep440, push_number, suffix, without_leading_zeros};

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
        if has_fractions && place == 1 && number.starts_with('0') && without_leading_zeros(number) != "0" {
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
