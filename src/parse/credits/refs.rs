//! References to pull requests, issues and commits.

use super::Habits;
use crate::model::{Ref, RefKind};
use crate::parse::text::is_number;
use crate::parse::vocabulary::{LOWER_CASE_TRACKERS, NOT_TRACKERS};

/// Where a reference stands, the most telling place last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Mentioned,
    /// In brackets within the text, or behind linked words.
    Aside,
    /// In a credit at the start or the end of a block.
    Credit,
    /// In brackets together with an author: `(#1, @a)`.
    Signature,
}

/// A reference as one block writes it. The whole entry decides whether it is the entry's own.
#[derive(Debug, Clone)]
pub struct Citation {
    /// None for `#12`, which may be a pull request or an issue.
    pub kind: Option<RefKind>,
    pub repo: Option<String>,
    pub key: String,
    pub url: Option<String>,
    pub place: Place,
}

impl Citation {
    pub fn new(kind: Option<RefKind>, repo: Option<&str>, key: &str) -> Self {
        Self { kind, repo: repo.map(str::to_owned), key: key.to_owned(), url: None, place: Place::Mentioned }
    }

    pub fn is_ticket(&self) -> bool {
        self.kind == Some(RefKind::Issue) && !is_number(&self.key)
    }

    pub fn resolve(&self, habits: &Habits, is_own: bool) -> Ref {
        let kind = self.kind.unwrap_or(if is_own { RefKind::Pr } else { RefKind::Issue });
        let repo = self.repo.clone().filter(|repo| !habits.repository.as_ref().is_some_and(|own| own.is_called(repo)));
        let own = habits.repository.as_ref().filter(|_| !self.is_ticket());
        let url = self.url.clone().or_else(|| own?.address_of(repo.as_deref(), kind, &self.key));
        Ref { kind, repo, key: self.key.clone(), url, is_own }
    }
}

pub fn is_hash(word: &str) -> bool {
    (7..=40).contains(&word.len()) && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// `KT-55528`, `bpo-1234`.
pub fn is_ticket(word: &str) -> bool {
    let Some((tracker, number)) = word.split_once('-').filter(|_| word.ends_with(|c: char| c.is_ascii_digit())) else {
        return false;
    };
    let is_capitals = tracker.starts_with(|c: char| c.is_ascii_uppercase())
        && tracker.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit());
    is_number(number)
        && (LOWER_CASE_TRACKERS.contains(&tracker)
            || (is_capitals && (2..=12).contains(&tracker.len()) && !NOT_TRACKERS.contains(&tracker)))
}
