//! How alike two texts are, by the words that they share.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::parse::text::{is_one_of, starts_with_one_of, words};

/// The likeness from which one text counts as a rewording of another.
pub const REWORDED: usize = 50;
/// The same, where little else ties the two together.
pub const CLOSELY_REWORDED: usize = 60;

/// Only this many words of a text are compared.
const MAX_WORDS: usize = 200;
/// Words that start with the same letters, so many, are forms of one word.
const STEM_LENGTH: usize = 5;
/// Texts seldom open with so many like words by chance.
const OPENING_WORDS: usize = 5;
/// These say nothing of what a change is about.
const COMMON_WORDS: &[&str] = &[
    "add", "added", "adds", "all", "allow", "and", "are", "bug", "can", "chore", "feat", "fix", "fixed", "fixes",
    "for", "from", "has", "have", "into", "issue", "make", "new", "not", "now", "support", "that", "the", "this",
    "update", "updated", "use", "was", "when", "which", "will", "with",
];
/// The starts of words by which a note undoes earlier work, or goes on with it.
const FOLLOW_UP_WORDS: &[&str] =
    &["again", "another", "drop", "follow", "further", "reintroduc", "remov", "replac", "restor", "revert", "undo"];

/// Hashes, sorted and each once.
pub struct Words(Vec<u64>);

impl Words {
    pub fn of(text: &str) -> Self {
        Self::sorted(split(text).map(|word| hash(word.chars())))
    }

    /// The stems of the words that tell what the text is about.
    pub fn of_subject(text: &str) -> Self {
        Self::sorted(stems(text))
    }

    fn sorted(hashes: impl Iterator<Item = u64>) -> Self {
        let mut hashes: Vec<u64> = hashes.collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    pub fn hashes(&self) -> &[u64] {
        &self.0
    }

    /// The percentage of their words that the two share.
    pub fn likeness(&self, other: &Self) -> usize {
        200 * self.shared_with(other) / (self.0.len() + other.0.len()).max(1)
    }

    /// Whether the two may tell of one thing, each in its own way. This confirms other evidence, and is none alone.
    pub fn fit(&self, other: &Self) -> bool {
        let (shared, fewer) = (self.shared_with(other), self.0.len().min(other.0.len()));
        shared >= 2 || (shared == 1 && fewer <= 3) || self.0 == other.0
    }

    pub fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().filter(|word| other.0.binary_search(word).is_ok()).count()
    }
}

/// Whether a text that cites earlier work tells of something new: its first line has such a word, and the other's not.
pub fn follows_up(later: &str, earlier: &str) -> bool {
    let has = |text: &str, start: &str| {
        split(text.lines().next().unwrap_or_default()).any(|word| starts_with_one_of(word, &[start]))
    };
    FOLLOW_UP_WORDS.iter().any(|start| has(later, start) && !has(earlier, start))
}

/// The same for texts whose first few telling words have the same stems. None for a shorter text.
pub fn opening_of(text: &str) -> Option<u64> {
    let mut stems = stems(text);
    (0..OPENING_WORDS).try_fold(0_u64, |key, _| Some(key.rotate_left(7) ^ stems.next()?))
}

/// What stands before any of `ends`.
pub fn up_to<'a>(text: &'a str, ends: &[&str]) -> &'a str {
    ends.iter().fold(text, |head, end| head.split(end).next().unwrap_or(head))
}

fn stems(text: &str) -> impl Iterator<Item = u64> {
    let telling = split(text).filter(|word| word.len() > 2 && !is_one_of(word, COMMON_WORDS));
    telling.map(|word| hash(word.chars().take(STEM_LENGTH)))
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    words(text).take(MAX_WORDS)
}

/// The same in any case.
fn hash(letters: impl Iterator<Item = char>) -> u64 {
    let mut hasher = FxHasher::default();
    letters.flat_map(char::to_lowercase).for_each(|letter| hasher.write_u32(letter.into()));
    hasher.finish()
}
