//! Tells identifiers from ordinary words by how they are written.

use super::common::{is_common, is_file_or_host};

/// The signs between the parts of a qualified name.
const QUALIFIERS: [char; 5] = ['.', ':', '#', '/', '\\'];

/// Whether the token is an identifier wherever it stands.
pub fn is_identifier(token: &str) -> bool {
    let has_the_shape = if let Some(name) = token.strip_prefix('-') {
        is_flag_name(name)
    } else if token.contains('/') {
        is_api_name(token)
    } else if token.contains(QUALIFIERS) {
        is_qualified(token)
    } else {
        is_compound(token)
    };
    has_the_shape && !is_common(token)
}

/// Whether the token is an identifier where the note marks it as one, as with backticks.
pub fn could_be_identifier(token: &str) -> bool {
    let is_hash = token.len() >= 7 && token.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_dotted_badly = token.contains('.') && !token.contains('/') && !is_qualified(token);
    token.len() >= 3
        && starts_as_a_name(token)
        && !is_version(token)
        && !is_hash
        && !is_dotted_badly
        && !is_common(token)
}

/// The end of a qualified name, if code that has only so much of it most likely means the same thing.
///
/// That is its last part where that is a compound, as in `Lamp.flash_twice`, and else its last two parts.
pub fn distinctive_end(symbol: &str) -> Option<&str> {
    if symbol.starts_with('-') {
        return None;
    }
    let (owner, last) = symbol.rsplit_once(QUALIFIERS)?;
    if is_compound(last) && !is_common(last) {
        return Some(last);
    }
    let (outer, _) = owner.trim_end_matches(':').rsplit_once(QUALIFIERS).filter(|_| !symbol.contains('/'))?;
    Some(&symbol[outer.len() + 1..]).filter(|end| is_identifier(end))
}

fn starts_as_a_name(part: &str) -> bool {
    part.trim_start_matches('_').starts_with(|first: char| first.is_ascii_alphabetic())
}

/// What follows a flag's first dash. With one dash alone, a short name could be any program's or a stray bullet.
fn is_flag_name(name: &str) -> bool {
    match name.strip_prefix('-') {
        Some(long) => long.len() >= 2 && starts_as_a_name(long),
        None => starts_as_a_name(name) && (name.contains('-') || is_compound(name)),
    }
}

/// `v1`, `v2beta1` or `v1.2.3`.
fn is_version(part: &str) -> bool {
    matches!(part.as_bytes(), [b'v' | b'V', b'0'..=b'9', ..]) && !part.contains(['_', '/'])
}

/// A group with its version, `batch/v1`, or a name under a domain, `example.io/zone`.
fn is_api_name(token: &str) -> bool {
    token.split_once('/').is_some_and(|(group, name)| {
        let is_domain = group.contains('.') && !group.contains(|it: char| it == '_' || it.is_ascii_uppercase());
        let ends_as_a_domain =
            [".io", ".com", ".org", ".net", ".dev", ".sh", ".in"].iter().any(|it| group.ends_with(it));
        starts_as_a_name(group) && !is_version(group) && (is_version(name) || (is_domain && ends_as_a_domain))
    })
}

/// `Lamp.glow` or `sync::Mutex`, but neither `e.g`, `go1.20` nor `README.md`.
fn is_qualified(token: &str) -> bool {
    let parts = || token.split(QUALIFIERS).filter(|part| !part.is_empty());
    parts().all(starts_as_a_name) && parts().any(|part| part.len() > 2) && !is_file_or_host(token)
}

/// Several words in one: `max_size`, `LAMP_HOME`, `softWick` or `HTTPServer`, but neither `APIs` nor `IPv6`.
fn is_compound(word: &str) -> bool {
    let bytes = word.as_bytes();
    let is_camel_case = || {
        let has_hump = bytes.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        let ends_an_acronym = |run: &[u8]| {
            !run[0].is_ascii_lowercase() && run[1].is_ascii_uppercase() && run[2..].iter().all(u8::is_ascii_lowercase)
        };
        has_hump || bytes.windows(5).any(ends_an_acronym)
    };
    word.len() >= 4 && starts_as_a_name(word) && !word.contains('-') && (word.contains('_') || is_camel_case())
}
