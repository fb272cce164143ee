//! What a URL points at: a page of a repository, a ticket or a person.

use super::refs::Citation;
use super::spelling::{self, is_hash, is_ticket};
use crate::forge;
use crate::model::{Ref, RefKind};
use crate::parse::text::{is_number, is_one_of};
use crate::parse::vocabulary::{API_PATHS, FORGE_HOSTS, GITHUB_ALIASES, REFERENCE_NOUNS};

/// A page of a repository on GitHub, GitLab, Gitea or Bitbucket.
pub struct RepositoryPage<'a> {
    /// Such as `https://github.com`, also where the URL leads there through the API or a redirect.
    pub site: &'a str,
    pub repo: &'a str,
    /// None for a page that is no reference, such as a comparison of tags.
    pub kind: Option<RefKind>,
    pub key: &'a str,
    is_from_api: bool,
}

/// The URL up to the end of its host, the host, and the path after it.
fn split(url: &str) -> Option<(&str, &str, &str)> {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))?;
    let (host, path) = rest.trim_start_matches('/').split_once(['/'])?;
    Some((&url[..url.len() - path.len() - 1], host, path))
}

pub fn page(url: &str) -> Option<RepositoryPage<'_>> {
    let (site, host, path) = split(url)?;
    let api_path = match host {
        "api.github.com" => path.strip_prefix("repos/"),
        _ => API_PATHS.iter().find_map(|prefix| path.strip_prefix(prefix)),
    };
    let site = if GITHUB_ALIASES.contains(&host) { "https://github.com" } else { site };
    let path = api_path.unwrap_or(path);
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
        let is_valid = match kind {
            Some(RefKind::Commit) => is_hash(&key.to_ascii_lowercase()),
            Some(_) => is_number(key),
            None => true,
        };
        let repo = path[..repo_length].strip_suffix("/-").unwrap_or(&path[..repo_length]);
        return is_valid.then_some(RepositoryPage { site, repo, kind, key, is_from_api: api_path.is_some() });
    }
    None
}

pub fn citation(url: &str) -> Option<Citation> {
    let Some(RepositoryPage { site, repo, kind: Some(kind), key, is_from_api }) = page(url) else {
        let ticket = url.rsplit('/').next().filter(|last| is_ticket(last))?;
        return Some(Citation { url: Some(url.to_owned()), ..Citation::new(Some(RefKind::Issue), None, ticket) });
    };
    let bare = || Ref { kind, repo: None, key: key.to_owned(), url: None, is_own: true };
    let url = if is_from_api { forge::link(&format!("{site}/{repo}"), &bare()) } else { Some(url.to_owned()) };
    Some(Citation { url, ..Citation::new(Some(kind), Some(repo), key) })
}

/// What a link cites whose label is an id. Where the two disagree the URL is right, since labels are typed by hand,
/// and the label's number comes second.
pub fn linked_id(label: &str, url: &str) -> Option<(Citation, Option<Citation>)> {
    let id = label.trim_matches(['(', ')', '[', ']']).rsplit(' ').next().filter(|_| label.split(' ').count() <= 3)?;
    let spelled = spelling::id(id);
    let after_a_mark = id.rsplit(['#', '!']).next().and_then(|rest| rest.split('-').next());
    let number =
        [spelled.as_ref().map(|found| found.key.as_str()), after_a_mark].into_iter().flatten().find(|it| is_number(it));
    let ticket = spelled.as_ref().filter(|found| found.is_ticket());
    let is_id =
        number.is_some() || ticket.is_some() || is_hash(id) || label == url || is_one_of(label, REFERENCE_NOUNS);
    let found = match (citation(url).filter(|_| is_id), ticket) {
        (Some(found), Some(ticket)) => Citation { url: found.url, ..ticket.clone() },
        (Some(found), None) => found,
        (None, _) => {
            let key =
                number.filter(|_| id.contains('#') || url.ends_with(id)).or(Some(id).filter(|id| is_ticket(id)))?;
            let kind = (!url.contains("/pr") && !url.contains("/pull") && !url.is_empty()).then_some(RefKind::Issue);
            Citation { url: url.contains("://").then(|| url.to_owned()), ..Citation::new(kind, None, key) }
        }
    };
    let other = number.filter(|number| is_number(&found.key) && !found.key.starts_with(number) && id.contains('#'));
    let as_labelled = other.map(|number| Citation::new(None, found.repo.as_deref(), number));
    Some((found, as_labelled))
}

/// As `https://github.com/login` is.
pub fn is_profile(url: &str) -> bool {
    split(url).is_some_and(|(_, host, path)| {
        let login = path.trim_end_matches('/');
        let login = login.strip_prefix("apps/").unwrap_or(login);
        is_one_of(host.trim_start_matches("www."), FORGE_HOSTS) && !login.is_empty() && !login.contains('/')
    })
}
