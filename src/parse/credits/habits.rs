//! What only a whole file shows: which repository is its own, and whether it signs entries with names.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::people::{closing_names, is_any_name, is_full_name};
use super::refs::locate;
use crate::model::RefKind;
use crate::parse::outline::Block;
use crate::parse::text::words;

#[derive(Debug, Clone, Default)]
pub struct Habits {
    /// The project's own repository, as its name and its URL.
    repo: Option<(String, String)>,
    pub closing_names: NameHabit,
}

/// Which words in brackets at an entry's end are people.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum NameHabit {
    #[default]
    None,
    FullNames,
    /// So many entries are signed that a lone `(jdoe)` is a person too.
    AnyName,
}

/// What a file's blocks show of its habits.
#[derive(Default)]
struct Evidence<'a> {
    /// Votes and URL by repository.
    repos: FxHashMap<&'a str, (usize, &'a str)>,
    last: Option<(&'a str, &'a str)>,
    items: usize,
    signed_in_full: usize,
    signed_anyhow: usize,
}

impl Habits {
    pub fn of(blocks: &[Block]) -> Self {
        let mut evidence = Evidence::default();
        blocks.iter().for_each(|block| evidence.add(block));
        let own = evidence.repos.into_iter().max_by_key(|&(name, (votes, _))| (votes, name));
        let percent = |count: usize| count * 100 / evidence.items.max(1);
        let is_nearly_all_signed = evidence.signed_anyhow >= 5 && percent(evidence.signed_anyhow) >= 50;
        let closing_names = match (evidence.signed_in_full, percent(evidence.signed_in_full)) {
            _ if is_nearly_all_signed => NameHabit::AnyName,
            (5.., 25..) => NameHabit::AnyName,
            (3.., 4..) | (_, 30..) => NameHabit::FullNames,
            _ => NameHabit::None,
        };
        Self { repo: own.map(|(name, (_, base))| (name.to_owned(), base.to_owned())), closing_names }
    }

    /// Takes the repository from the URL of one of its pages.
    pub fn at_page(self, url: Option<&str>) -> Self {
        let repo = url.and_then(locate).map(|page| (page.repo.to_owned(), page.base.to_owned()));
        Self { repo: repo.or(self.repo), ..self }
    }

    pub fn is_own_repo(&self, repo: &str) -> bool {
        self.repo
            .as_ref()
            .is_some_and(|(own, _)| own.eq_ignore_ascii_case(repo) || own.rsplit('/').next() == Some(repo))
    }

    pub fn url_of(&self, kind: RefKind, repo: Option<&str>, key: &str) -> Option<String> {
        let (own, base) = self.repo.as_ref()?;
        let base = match repo {
            Some(other) if other.contains('/') => format!("{}{other}", base.strip_suffix(own.as_str())?),
            Some(_) => return None,
            None => base.clone(),
        };
        let page = match kind {
            RefKind::Pr if base.contains("github.com") => "pull",
            RefKind::Pr if base.contains("gitlab") => return None,
            RefKind::Commit => "commit",
            _ => "issues",
        };
        Some(format!("{base}/{page}/{key}"))
    }
}

impl<'a> Evidence<'a> {
    fn add(&mut self, block: &'a Block) {
        if block.is_item() {
            self.items += usize::from(!block.children.iter().any(Block::is_item));
            if let Some((_, names)) = closing_names(without_last_refs(block.first_leaf().text())) {
                self.signed_in_full += usize::from(names.iter().all(|name| is_full_name(name)));
                self.signed_anyhow += usize::from(names.iter().all(|name| is_any_name(name)));
            }
            return block.children.iter().for_each(|child| self.add(child));
        }
        // Other repositories are linked too, but seldom as a bare `#12`, from a heading or from a credit.
        for link in &block.rich.links {
            let label = &block.rich.text[link.range.clone()];
            let is_id = label.starts_with(['#', '!']) || label.starts_with("GH-") || super::refs::is_hash(label);
            if block.heading_level().is_some() || (is_id && !is_within_a_sentence(&block.rich.text, &link.range)) {
                self.vote(link.url().unwrap_or_default());
            }
        }
        if let Some((before, url)) = block.text().rsplit_once(' ').filter(|(_, url)| url.starts_with("https://"))
            && (before.ends_with(" in") || before.ends_with("Changelog:"))
        {
            self.vote(url);
        }
    }

    fn vote(&mut self, url: &'a str) {
        // Most links lead where the last one did.
        let is_like_the_last =
            |&(_, base): &(&str, &str)| url.strip_prefix(base).is_some_and(|page| page.starts_with("/pull/"));
        self.last = self.last.filter(is_like_the_last).or_else(|| locate(url).map(|page| (page.repo, page.base)));
        if let Some((repo, base)) = self.last {
            self.repos.entry(repo).or_insert((0, base)).0 += 1;
        }
    }
}

/// As in "work around #77 in the parser", which is as likely to be a dependency's.
fn is_within_a_sentence(text: &str, link: &Range<usize>) -> bool {
    let next = text[link.end..].strip_prefix(' ').filter(|rest| rest.starts_with(char::is_lowercase));
    let runs_on =
        next.and_then(|rest| words(rest).next()).is_some_and(|word| !["by", "from", "and", "thanks"].contains(&word));
    runs_on && text[..link.start].trim_end().ends_with(char::is_alphabetic)
}

/// `text (Jo Doe)` for `text (Jo Doe) #12` and `text (Jo Doe) (#12)`.
fn without_last_refs(mut text: &str) -> &str {
    while let Some((before, last)) = text.rsplit_once(char::is_whitespace)
        && last.contains('#')
        && last.contains(['(', '[']) == last.contains([')', ']'])
    {
        text = before;
    }
    text
}
