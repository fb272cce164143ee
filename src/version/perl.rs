//! Perl's versions, where one dot makes a decimal number: 1.19 is 1.190, and so before 1.2.

use super::{Scheme, Stage, Version, dotted, leading_digits};

/// How many digits of a decimal stand for one number of a dotted version: 1.002003 is v1.2.3.
const DIGITS_A_NUMBER: usize = 3;

pub fn parse(text: &str) -> Option<Version> {
    let as_dotted = dotted::parse(text, Scheme::Perl)?;
    let (numbers, suffix) = dotted::split_numbers(text);
    let [whole, fraction] = numbers[..] else { return Some(as_dotted) };
    // `1.23_01` is a developer's release, whose number is 1.2301.
    let more_digits = suffix.strip_prefix('_').map_or("", leading_digits);
    let suffix = if more_digits.is_empty() { suffix } else { &suffix[1 + more_digits.len()..] };
    let mut converted = whole.to_owned();
    for digits in [fraction, more_digits].concat().as_bytes().chunks(DIGITS_A_NUMBER) {
        converted += &format!(".{:0<DIGITS_A_NUMBER$}", String::from_utf8_lossy(digits));
    }
    let ordered = dotted::parse(&(converted + suffix), Scheme::Perl)?;
    let stage = if more_digits.is_empty() { ordered.stage } else { Stage::Early };
    Some(Version { sort_key: ordered.sort_key, stage, is_patch: false, ..as_dotted })
}
