//! References to pull requests, issues and commits, as text and as URLs.

use super::Habits;
use crate::model::{Ref, RefKind};
use crate::parse::text::{is_number, is_one_of};
use crate::parse::vocabulary::NOT_TRACKERS;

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
        let repo = self.repo.clone().filter(|repo| !habits.is_own_repo(repo));
        let url =
            self.url.clone().or_else(|| habits.url_of(kind, repo.as_deref(), &self.key).filter(|_| !self.is_ticket()));
        Ref { kind, repo, key: self.key.clone(), url, is_own }
    }
}

/// A page of a repository on GitHub, GitLab, Gitea or Bitbucket.
pub struct Location<'a> {
    /// The URL up to the end of the repository's name.
    pub base: &'a str,
    pub repo: &'a str,
    /// None for a page that is no reference, such as a comparison of tags.
    pub kind: Option<RefKind>,
    pub key: &'a str,
}

fn host_and_path(url: &str) -> Option<(&str, &str)> {
    url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))?.split_once('/')
}

pub fn locate(url: &str) -> Option<Location<'_>> {
    let (_, path) = host_and_path(url)?;
    let mut segments = path.split(['/']);
    let mut repo_length = segments.next()?.len() + 1 + segments.next()?.len();
    while let Some(segment) = segments.next() {
        let kind = match segment {
            "pull" | "pulls" | "merge_requests" | "pull-requests" => Some(RefKind::Pr),
            "issues" | "issue" => Some(RefKind::Issue),
            "commit" | "commits" => Some(RefKind::Commit),
            "compare" | "releases" => None,
            "blob" | "tree" | "wiki" => return None,
            _ => {
                repo_length += 1 + segment.len();
                continue;
            }
        };
        let key = segments.next()?.split(['#', '?']).next()?;
        let repo = path[..repo_length].trim_end_matches("/-");
        let is_valid = kind
            .is_none_or(|kind| if kind == RefKind::Commit { is_hash(key) || key.len() == 40 } else { is_number(key) });
        return is_valid.then(|| Location { base: &url[..url.len() - path.len() + repo.len()], repo, kind, key });
    }
    None
}

pub fn from_url(url: &str) -> Option<Citation> {
    let location = locate(url).filter(|location| location.kind.is_some());
    let found = match location {
        Some(location) => Citation::new(location.kind, Some(location.repo), location.key),
        None => Citation::new(Some(RefKind::Issue), None, url.rsplit('/').next().filter(|last| is_ticket(last))?),
    };
    Some(Citation { url: Some(url.to_owned()), ..found })
}

/// The login in `https://github.com/login`.
pub fn profile(url: &str) -> Option<&str> {
    let (host, path) = host_and_path(url)?;
    let login = path.trim_end_matches('/');
    let login = login.strip_prefix("apps/").unwrap_or(login);
    let is_forge = is_one_of(host.trim_start_matches("www."), &["github.com", "gitlab.com", "codeberg.org"]);
    (is_forge && !login.is_empty() && !login.contains('/')).then_some(login)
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
        && (tracker == "bpo" || (is_capitals && (2..=12).contains(&tracker.len()) && !NOT_TRACKERS.contains(&tracker)))
}
