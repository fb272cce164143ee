//! What the words beside a version say of its release: `[YANKED]`, `(not yet released)`, `TRIAL`.

use super::vocabulary::*;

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
        for phrase in text.to_lowercase().split(|c: char| !c.is_alphabetic() && c != ' ').filter(|it| !it.is_empty()) {
            let words: Vec<&str> = phrase.split_whitespace().collect();
            let is_all_plain = |text: &str| text.split_whitespace().all(is_plain);
            let mut around_a_phrase =
                PENDING_PHRASES.iter().filter(|it| phrase.contains(**it)).filter_map(|it| phrase.split_once(it));
            status.is_yanked |= stands_apart(&words, YANKED_WORDS);
            status.is_trial |= stands_apart(&words, &["trial"]);
            status.is_pending |= stands_apart(&words, PENDING_STATUSES)
                || around_a_phrase.any(|(before, after)| is_all_plain(before) && is_all_plain(after));
        }
        status
    }
}

/// Whether a word in lower case is neither a name nor a remark.
pub fn is_plain(word: &str) -> bool {
    let is_a_blank = word.len() > 1 && word.bytes().all(|byte| byte == b'x');
    RELEASE_WORDS.contains(&word) || STATUS_WORDS.contains(&word) || is_a_blank
}

fn stands_apart(words: &[&str], statuses: &[&str]) -> bool {
    let is_ordinary = |word: &&str| !(is_plain(word) || STATUS_LINKS.contains(word) || statuses.contains(word));
    let has_no_ordinary_neighbour = |at: usize| !words.iter().take(at + 2).skip(at.saturating_sub(1)).any(is_ordinary);
    (0..words.len()).any(|at| statuses.contains(&words[at]) && has_no_ordinary_neighbour(at))
}
