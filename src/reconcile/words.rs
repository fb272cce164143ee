//! How alike two texts are, by the words that they share.

use xxhash_rust::xxh3::xxh3_64;

/// The likeness from which one text counts as a rewording of another.
pub const REWORDED: usize = 50;

/// Only this many words of a text are compared.
const MAX_WORDS: usize = 200;
/// Words that start with the same letters, so many, are forms of one word.
const STEM_LENGTH: usize = 5;
/// These say nothing of what a change is about.
const COMMON_WORDS: &[&str] = &[
    "add", "added", "adds", "all", "allow", "and", "are", "bug", "can", "chore", "feat", "fix", "fixed", "fixes",
    "for", "from", "has", "have", "into", "issue", "make", "new", "not", "now", "support", "that", "the", "this",
    "update", "updated", "use", "was", "when", "which", "will", "with",
];

/// Hashes, sorted and each once.
pub struct Words(Vec<u64>);

impl Words {
    pub fn of(text: &str) -> Self {
        Self::hashed(split(text))
    }

    /// The stems of the words that tell what the text is about.
    pub fn of_subject(text: &str) -> Self {
        let telling = split(text).filter(|word| word.len() > 2 && !COMMON_WORDS.contains(&word.as_str()));
        Self::hashed(telling.map(|word| word.chars().take(STEM_LENGTH).collect()))
    }

    fn hashed(words: impl Iterator<Item = String>) -> Self {
        let mut hashes: Vec<u64> = words.map(|word| xxh3_64(word.as_bytes())).collect();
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

    fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().filter(|word| other.0.binary_search(word).is_ok()).count()
    }
}

fn split(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(MAX_WORDS).map(str::to_lowercase)
}
