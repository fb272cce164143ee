//! What the spelling of a name shows. Likeness only confirms other evidence, and never joins people by itself.

use unicode_normalization::UnicodeNormalization;

use crate::names::{is_no_name, squeezed};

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

/// The same with and without accents.
pub fn letters_of(name: &str) -> String {
    squeezed(&String::from_iter(name.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c))))
}

/// What may be meant by `Alpha, Dev`, `Dev Alpha dalpha` and `DevAlpha30`. Any other name means itself.
pub fn plainer_forms(name: &str) -> impl Iterator<Item = String> {
    let turned = name.split_once(", ").map(|(last, first)| format!("{first} {last}"));
    let is_a_handle = |word: &str| name.starts_with(char::is_uppercase) && word.starts_with(char::is_lowercase);
    let without_handle = name.rsplit_once(' ').filter(|(rest, word)| rest.contains(' ') && is_a_handle(word));
    let without_number = name.trim_end_matches(|c: char| c.is_ascii_digit() && !name.contains(' '));
    [turned, without_handle.map(|(rest, _)| rest.to_owned()), Some(without_number.to_owned())].into_iter().flatten()
}

/// In lower case.
pub fn words_of(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Whether a handle, or a short name, looks made of this name: `dalpha`, `devally7` or `da` for Dev Alpha.
pub fn is_made_of(handle: &str, name: &str) -> bool {
    let handle = squeezed(handle);
    let letters = handle.trim_end_matches(|c: char| c.is_ascii_digit());
    let has_word = |word: String| match word.char_indices().nth(TELLING_LETTERS - 1) {
        Some((at, last)) => handle.contains(&word[..at + last.len_utf8()]),
        None => word.len() > 2 && (letters.starts_with(&word) || letters.ends_with(&word)),
    };
    let initials = || words_of(name).filter_map(|word| word.chars().next());
    !is_no_name(name)
        && (handle == squeezed(name)
            || words_of(name).any(has_word)
            || (letters.len() > 1 && initials().eq(letters.chars())))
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
