//! What the spelling of a name shows.

use unicode_normalization::UnicodeNormalization;

use crate::model::snapshot::Signature;
use crate::names::{is_no_name, likeness, squeezed};
use crate::parse::text::words;

/// So many letters of a name, found in a handle, are no chance.
const TELLING_LETTERS: usize = 4;
/// A longer word in small letters is more likely a handle than a first name.
const MAX_SHORT_NAME: usize = 5;

/// Several words, or a name in a script that writes them together.
pub fn is_full_name(name: &str) -> bool {
    let is_without_case = || name.chars().all(|c| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase());
    (name.contains(' ') || (name.chars().count() > 1 && is_without_case())) && !is_no_name(name)
}

/// `Ivo` and `ivo`, but not `IvoB`, `ivo7` or `ivobirch`.
pub fn is_first_name(name: &str) -> bool {
    let mut letters = name.chars();
    let starts_like_one = |first: char| first.is_uppercase() || name.chars().count() <= MAX_SHORT_NAME;
    letters.next().is_some_and(starts_like_one) && letters.all(char::is_lowercase)
}

/// Both of `Dev Alpha and Dev Beta`, as pairs sign their commits. None for the name of one person.
pub fn members_of(name: &str) -> Option<Vec<&str>> {
    let (others, last) =
        [" and ", " & ", " + "].iter().filter(|_| name.contains(' ')).find_map(|and| name.rsplit_once(and))?;
    let members = Vec::from_iter(others.split(", ").flat_map(|part| part.split(" and ")).chain([last]));
    members.iter().all(|member| is_full_name(member)).then_some(members)
}

/// It is no pair's, and `.mailmap` does not speak for it.
pub fn is_one_person(signature: &Signature) -> bool {
    signature.mapped_to.is_none() && members_of(&signature.name).is_none()
}

/// The `likeness` of a name without its accents, and without the ending of one that is written like a domain.
pub fn key_of(name: &str) -> u32 {
    let name = [".com", ".net", ".org"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
    likeness(&unaccented(name))
}

fn unaccented(name: &str) -> String {
    if name.is_ascii() {
        return name.to_owned();
    }
    name.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc().collect()
}

/// The keys of `Dev Älpha`, `dalpha` and `Dev B. Aelpha`, for `Dev B. Älpha`.
pub fn other_forms(name: &str) -> Vec<u32> {
    let words = Vec::from_iter(name.split([',', '(']).take(1).flat_map(str::split_whitespace));
    let [first, .., last] = words[..] else { return Vec::new() };
    let initial = first.chars().next().filter(|_| last.chars().count() >= TELLING_LETTERS);
    let without_umlauts = String::from_iter(name.nfd()).replace('\u{308}', "e");
    let forms = [format!("{first}{last}"), without_umlauts].into_iter().chain(initial.map(|it| format!("{it}{last}")));
    forms.map(|form| key_of(&form)).filter(|&key| key != key_of(name)).collect()
}

/// What may be meant by `Alpha, Dev`, `Dev Beta (Alpha)`, `Dev Alpha dalpha` and `DevAlpha30`. Any other name means itself.
pub fn plainer_forms(name: &str) -> impl Iterator<Item = String> {
    let turned = name.split_once(", ").map(|(last, first)| format!("{first} {last}"));
    let is_a_handle = |word: &str| name.starts_with(char::is_uppercase) && word.starts_with(char::is_lowercase);
    let without_handle = name.rsplit_once(' ').filter(|(rest, word)| rest.contains(' ') && is_a_handle(word));
    let without_number = name.trim_end_matches(|c: char| c.is_ascii_digit() && !name.contains(' '));
    let former = name
        .strip_suffix(')')
        .and_then(|it| it.split_once(" ("))
        .filter(|(_, last)| is_first_name(last) && last.starts_with(char::is_uppercase));
    let former = former.and_then(|(now, last)| Some(format!("{} {last}", now.split_once(' ')?.0)));
    [turned, former, without_handle.map(|(rest, _)| rest.to_owned()), Some(without_number.to_owned())]
        .into_iter()
        .flatten()
}

/// In lower case, and without accents.
pub fn words_of(name: &str) -> impl Iterator<Item = String> {
    words(name).map(|word| unaccented(word).to_lowercase())
}

/// Whether a handle, or a short name, looks made of this name: `dalpha`, `devally7` or `da` for Dev Alpha.
pub fn is_made_of(handle: &str, name: &str) -> bool {
    let handle = squeezed(&unaccented(handle));
    let letters = handle.trim_end_matches(|c: char| c.is_ascii_digit());
    let has_word = |word: String| match word.char_indices().nth(TELLING_LETTERS - 1) {
        Some((at, last)) => handle.contains(&word[..at + last.len_utf8()]),
        None => word.len() > 2 && (letters.starts_with(&word) || letters.ends_with(&word)),
    };
    let initials = || words_of(name).filter_map(|word| word.chars().next());
    !is_no_name(name)
        && (key_of(&handle) == key_of(name)
            || words_of(name).any(has_word)
            || (letters.len() > 1 && initials().eq(letters.chars())))
}

/// Or of the initials. Many who are not Dev Alpha have `dev` in their handle.
pub fn is_made_of_family_name(handle: &str, name: &str) -> bool {
    let (first, rest) = name.split_once(' ').unwrap_or((name, ""));
    is_made_of(handle, rest) || (is_made_of(handle, name) && !is_made_of(handle, first))
}

pub fn are_alike(a: &str, b: &str) -> bool {
    is_made_of(a, b) || is_made_of(b, a)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handle_is_made_of_a_name_by_a_word_or_the_initials() {
        assert!(
            ["dalpha", "Alph-42", "devally7", "da", "the-dev"].iter().all(|handle| is_made_of(handle, "Dev Alpha"))
        );
        assert!(!["acme", "d", "undeveloped", ""].iter().any(|handle| is_made_of(handle, "Dev Alpha")));
        assert!(!is_made_of("unknown7", "Unknown"));
    }
}
