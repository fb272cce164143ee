//! What a URL points at: a page of a repository, a ticket or a person. A file's links together show which repository
//! is the project's own.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::refs::Citation;
use super::spelling::{self, is_hash, is_ticket};
use crate::forge;
use crate::model::{Ref, RefKind};
use crate::parse::outline::Block;
use crate::parse::text::{is_number, is_one_of, starts_with_one_of, words};
use crate::parse::vocabulary::{API_PATHS, FORGE_HOSTS, GITHUB_ALIASES, REFERENCE_NOUNS, WORDS_AFTER_AN_ID};

/// A page of a repository on GitHub, GitLab, Gitea or Bitbucket.
struct RepositoryPage<'a> {
    /// Such as `https://github.com`, also where the URL leads there through the API or a redirect.
    site: &'a str,
    repo: &'a str,
    /// None for a page that is no reference, such as a comparison of tags.
    kind: Option<RefKind>,
    key: &'a str,
    is_from_api: bool,
}

/// The URL up to the end of its host, the host, and the path after it.
fn split(url: &str) -> Option<(&str, &str, &str)> {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))?;
    let (host, path) = rest.trim_start_matches('/').split_once(['/'])?;
    Some((&url[..url.len() - path.len() - 1], host, path))
}

fn page(url: &str) -> Option<RepositoryPage<'_>> {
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

/// Links behind ordinary words often lead to other projects. They count if at least one note in so many has one.
const NOTES_PER_WORDED_LINK: usize = 10;

pub struct Repository {
    url: String,
    /// `owner/name`, and then the same name under the owners that it has moved from or to.
    names: Vec<String>,
}

/// The links that lead to one repository.
#[derive(Default)]
struct Count<'a> {
    site: &'a str,
    /// From a heading, a credit or a bare `#12`, which seldom lead to another project.
    telling: usize,
    worded: usize,
}

impl Repository {
    /// The repository that has a page at `url`.
    pub fn at(url: &str) -> Option<Self> {
        page(url).map(|page| Self { url: [page.site, page.repo].join("/"), names: vec![page.repo.to_owned()] })
    }

    /// The repository that most links lead to, in a file with so many notes.
    pub fn linked_from(blocks: &[&Block], notes: usize) -> Option<Self> {
        let mut counts: FxHashMap<&str, Count> = FxHashMap::default();
        blocks.iter().flat_map(|block| links_in(block)).for_each(|(url, is_telling)| {
            if let Some(page) = page(url).filter(|page| is_telling || page.kind.is_some()) {
                let count = counts.entry(page.repo).or_insert(Count { site: page.site, ..Count::default() });
                *(if is_telling { &mut count.telling } else { &mut count.worded }) += 1;
            }
        });
        let votes = |count: &Count| {
            let is_a_habit = count.worded > 1 && count.worded * NOTES_PER_WORDED_LINK >= notes;
            count.telling + if is_a_habit { count.worded } else { 0 }
        };
        let candidates = counts.iter().filter(|(_, count)| votes(count) > 0);
        let (&own, count) = candidates.clone().max_by_key(|&(name, count)| (votes(count), name))?;
        let moved = candidates
            .filter(|&(&name, count)| name != own && without_owner(name) == without_owner(own) && votes(count) > 1);
        let names = [own].into_iter().chain(moved.map(|(&name, _)| name)).map(str::to_owned).collect();
        Some(Self { url: [count.site, own].join("/"), names })
    }

    /// `name` may lack its owner, as in `demo#12`.
    pub fn is_called(&self, name: &str) -> bool {
        self.names.iter().any(|own| own.eq_ignore_ascii_case(name) || without_owner(own).eq_ignore_ascii_case(name))
    }

    /// `written_kind` tells `!12` and `PR 12` from a bare `#12`, which GitLab takes for an issue.
    pub fn link(&self, reference: &Ref, written_kind: Option<RefKind>) -> Option<String> {
        match (written_kind, &reference.repo) {
            (Some(RefKind::Pr), None) => forge::address(&self.url, forge::Page::PullRequest, &reference.key),
            _ => forge::link(&self.url, reference),
        }
    }
}

/// Each link's URL and a bare one at either end, with whether it tells of the project's own repository.
fn links_in(block: &Block) -> impl Iterator<Item = (&str, bool)> {
    let text = &block.rich.text;
    let links = block.rich.links.iter().filter_map(move |link| {
        let label = &text[link.range.clone()];
        let is_id = starts_with_one_of(label, &["#", "!", "GH-", "PR-", "PR #"]) || is_hash(label) || is_number(label);
        Some((link.url()?, block.heading_level().is_some() || (is_id && !is_within_a_sentence(text, &link.range))))
    });
    let first = block.text().split_once(' ').filter(|(_, rest)| rest.starts_with('-')).map(|(first, _)| (first, true));
    links.chain(first).chain(block.text().rsplit_once([' ', '\n', '(']).map(|(before, last)| {
        (last.trim_end_matches([')', '.']), before.ends_with(" in") || before.ends_with("Changelog:"))
    }))
}

fn without_owner(repo: &str) -> &str {
    repo.rsplit('/').next().unwrap_or(repo)
}

/// As in "work around #77 in the parser", which is as likely to be a dependency's.
fn is_within_a_sentence(text: &str, link: &Range<usize>) -> bool {
    let next = text[link.end..].strip_prefix(' ').filter(|rest| rest.starts_with(char::is_lowercase));
    let runs_on = next.and_then(|rest| words(rest).next()).is_some_and(|word| !WORDS_AFTER_AN_ID.contains(&word));
    runs_on && text[..link.start].trim_end().ends_with(char::is_alphabetic)
}
