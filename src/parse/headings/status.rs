//! What the words beside a version say of its release: `[YANKED]`, `(not yet released)`, `TRIAL`.

use std::ops::BitOrAssign;

use crate::parse::vocabulary::{
    PENDING_PHRASES, PENDING_STATUSES, RELEASE_WORDS, STATUS_LINKS, STATUS_WORDS, YANKED_WORDS,
};

#[derive(Debug, Clone, Copy, Default)]
pub struct Status {
    pub is_yanked: bool,
    pub is_pending: bool,
    /// CPAN's mark of a pre-release.
    pub is_trial: bool,
}

impl Status {
    /// A word counts only where it stands apart, and not in a phrase such as "reject revoked keys".
    pub fn in_text(text: &str) -> Self {
        let mut status = Self::default();
        for phrase in text.to_lowercase().split(|c: char| !c.is_alphabetic() && c != ' ') {
            let words: Vec<&str> = phrase.split_whitespace().collect();
            if words.is_empty() {
                continue;
            }
            let is_all_plain = |text: &str| text.split_whitespace().all(is_plain);
            let is_pending_phrase = |pending: &&str| {
                phrase.contains(pending)
                    && phrase
                        .split_once(pending)
                        .is_some_and(|(before, after)| is_all_plain(before) && is_all_plain(after))
            };
            status |= Self {
                is_yanked: stands_apart(&words, YANKED_WORDS),
                is_pending: stands_apart(&words, PENDING_STATUSES) || PENDING_PHRASES.iter().any(is_pending_phrase),
                is_trial: stands_apart(&words, &["trial"]),
            };
        }
        status
    }
}

impl BitOrAssign for Status {
    fn bitor_assign(&mut self, other: Self) {
        self.is_yanked |= other.is_yanked;
        self.is_pending |= other.is_pending;
        self.is_trial |= other.is_trial;
    }
}

/// Whether a word in lower case is neither a name nor a remark.
pub fn is_plain(word: &str) -> bool {
    RELEASE_WORDS.contains(&word)
        || STATUS_WORDS.contains(&word)
        || word.len() > 1 && word.bytes().all(|byte| byte == b'x')
}

fn stands_apart(words: &[&str], statuses: &[&str]) -> bool {
    let is_ordinary = |word: &&str| !(is_plain(word) || STATUS_LINKS.contains(word) || statuses.contains(word));
    let has_no_ordinary_neighbour = |at: usize| !words.iter().take(at + 2).skip(at.saturating_sub(1)).any(is_ordinary);
    (0..words.len()).any(|at| statuses.contains(&words[at]) && has_no_ordinary_neighbour(at))
}
