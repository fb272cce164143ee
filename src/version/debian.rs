//! Debian versions, `[epoch:]upstream[-revision]`, in the order of deb-version(7).

use super::{Stage, Version, leading_digits, push_number, without_leading_zeros};

// A tilde sorts below the end of a part, the end below letters, and letters below other signs.
const TILDE: char = '!';
const END: char = '#';
const OTHER_SIGN: char = '~';

pub fn parse(text: &str) -> Option<Version> {
    let (epoch, rest) = text.split_once(':').unwrap_or(("0", text));
    if leading_digits(epoch) != epoch || rest.is_empty() || rest.contains(' ') {
        return None;
    }
    let (upstream, revision) = rest.rsplit_once('-').unwrap_or((rest, ""));
    let mut sort_key = String::with_capacity(48);
    push_number(&mut sort_key, epoch);
    push_part(&mut sort_key, upstream);
    push_part(&mut sort_key, revision);

    let major = leading_digits(upstream);
    let minor = upstream[major.len()..].strip_prefix('.').map_or("", leading_digits);
    // A new epoch starts the numbers again.
    let restart = if epoch.bytes().all(|digit| digit == b'0') { String::new() } else { format!("{epoch}:") };
    let series = format!("{restart}{}.{}", without_leading_zeros(major), if minor.is_empty() { "0" } else { minor });
    // In `1.2~deb12u1` and `1.2~bpo12+1` the tilde marks a rebuild, not an early version.
    let is_early =
        upstream.split('~').skip(1).any(|mark| !["deb", "bpo", "dfsg", "ds"].iter().any(|m| mark.starts_with(m)));
    let stage = if is_early { Stage::Early } else { Stage::Final };
    Some(Version { text: text.to_owned(), sort_key, series: Some(series), stage, is_patch: false })
}

fn push_part(key: &mut String, mut part: &str) {
    loop {
        let signs = part.bytes().take_while(|byte| !byte.is_ascii_digit()).count();
        for sign in part[..signs].chars() {
            match sign {
                '~' => key.push(TILDE),
                letter if letter.is_ascii_alphabetic() => key.push(letter),
                other => key.extend([OTHER_SIGN, other]),
            }
        }
        key.push(END);
        let digits = leading_digits(&part[signs..]);
        push_number(key, digits);
        part = &part[signs + digits.len()..];
        if part.is_empty() {
            return key.push(END);
        }
    }
}
