//! Which repository is the project's own, judged by where a file's links lead.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::spelling::is_hash;
use super::urls;
use crate::forge;
use crate::model::{Ref, RefKind};
use crate::parse::outline::Block;
use crate::parse::text::{is_number, starts_with_one_of, words};
use crate::parse::vocabulary::WORDS_AFTER_AN_ID;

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
        urls::page(url).map(|page| Self { url: [page.site, page.repo].join("/"), names: vec![page.repo.to_owned()] })
    }

    /// The repository that most links lead to, in a file with so many notes.
    pub fn linked_from(blocks: &[&Block], notes: usize) -> Option<Self> {
        let mut counts: FxHashMap<&str, Count> = FxHashMap::default();
        blocks.iter().flat_map(|block| links_in(block)).for_each(|(url, is_telling)| {
            if let Some(page) = urls::page(url).filter(|page| is_telling || page.kind.is_some()) {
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
