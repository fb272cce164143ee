//! Which repository is the project's own, judged by where a file's links lead.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::refs::is_hash;
use super::urls;
use crate::model::RefKind;
use crate::parse::outline::Block;
use crate::parse::text::words;
use crate::parse::vocabulary::WORDS_AFTER_AN_ID;

/// Links behind ordinary words often lead to other projects. They count if at least one item in so many has one.
const ITEMS_PER_WORDED_LINK: usize = 10;

#[derive(Debug, Clone)]
pub struct Repository {
    site: String,
    /// `owner/name`, and then the same name under the owners that it has moved from or to.
    names: Vec<String>,
}

impl Repository {
    /// The repository that has a page at `url`.
    pub fn at(url: &str) -> Option<Self> {
        urls::page(url).map(|page| Self { site: page.site.to_owned(), names: vec![page.repo.to_owned()] })
    }

    /// `name` may lack its owner, as in `demo#12`.
    pub fn is_called(&self, name: &str) -> bool {
        self.names.iter().any(|own| own.eq_ignore_ascii_case(name) || without_owner(own) == name)
    }

    /// `other` names another repository, which is taken to be on the same site.
    pub fn address_of(&self, other: Option<&str>, kind: RefKind, key: &str) -> Option<String> {
        let repo = other.or(self.names.first().map(String::as_str)).filter(|repo| repo.contains('/'))?;
        urls::address(&self.site, repo, kind, key)
    }
}

/// The links of a file, by the repository that they lead to.
#[derive(Default)]
pub struct Links<'a> {
    counts: FxHashMap<&'a str, Count<'a>>,
}

#[derive(Default)]
struct Count<'a> {
    site: &'a str,
    /// From a heading, a credit or a bare `#12`, which seldom lead to another project.
    telling: usize,
    worded: usize,
}

impl<'a> Links<'a> {
    pub fn add(&mut self, block: &'a Block) {
        let text = &block.rich.text;
        for link in &block.rich.links {
            let label = &text[link.range.clone()];
            let is_id = label.starts_with(['#', '!']) || label.starts_with("GH-") || is_hash(label);
            let is_telling = block.heading_level().is_some() || (is_id && !is_within_a_sentence(text, &link.range));
            self.count(link.url().unwrap_or_default(), is_telling);
        }
        if let Some((before, last)) = block.text().rsplit_once([' ', '\n', '(']) {
            self.count(last.trim_end_matches([')', '.']), before.ends_with(" in") || before.ends_with("Changelog:"));
        }
    }

    fn count(&mut self, url: &'a str, is_telling: bool) {
        if let Some(page) = urls::page(url).filter(|page| is_telling || page.kind.is_some()) {
            let count = self.counts.entry(page.repo).or_insert(Count { site: page.site, ..Count::default() });
            *(if is_telling { &mut count.telling } else { &mut count.worded }) += 1;
        }
    }

    /// The repository that most links lead to, in a file with so many list items.
    pub fn own_repository(&self, items: usize) -> Option<Repository> {
        let votes = |count: &Count| {
            let is_a_habit = count.worded > 1 && count.worded * ITEMS_PER_WORDED_LINK >= items;
            count.telling + if is_a_habit { count.worded } else { 0 }
        };
        let candidates = self.counts.iter().filter(|(_, count)| votes(count) > 0);
        let (&own, count) = candidates.clone().max_by_key(|&(name, count)| (votes(count), name))?;
        let moved = candidates
            .filter(|&(&name, count)| name != own && without_owner(name) == without_owner(own) && votes(count) > 1);
        let names = [own].into_iter().chain(moved.map(|(&name, _)| name)).map(str::to_owned).collect();
        Some(Repository { site: count.site.to_owned(), names })
    }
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
