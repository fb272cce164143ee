//! Reads who made an entry, what it refers to and which SIGs own it.
//!
//! A block is cut into `tokens`. A *credit* is a run of references and people that starts or ends it, such as `#12:` or
//! `by @a in #12`, and is taken out of the text; `bounds` finds it. A *byline* is a credit in brackets with both:
//! `(#12, @a)`. A plain name is a person's only after a *cue*, such as "thanks to", or where the file has a
//! habit of `signing` so. `roles` then tells authors from reporters, and `refs` the entry's own references from others.

mod bounds;
mod lexer;
mod names;
mod passage;
mod refs;
mod roles;
mod signing;
mod spelling;
mod tokens;
mod urls;

use rustc_hash::FxHashSet;

pub use self::names::{is_any_name, is_full_name};
pub use self::passage::Passage;
use self::refs::Place;
use self::roles::Role;
use self::signing::Signing;
pub use self::spelling::{advisories_in, is_hash};
use self::urls::Repository;
use super::outline::{Block, Rich};
use crate::model::{Entry, Fact, RefKind};

/// What only a whole file shows: which repository is its own, and how it signs its entries.
#[derive(Default)]
pub struct Habits {
    repository: Option<Repository>,
    signing: Signing,
}

impl Habits {
    pub fn of(blocks: &[Block]) -> Self {
        let mut all = Vec::new();
        blocks.iter().for_each(|block| block.flatten_into(&mut all));
        let notes = all.iter().filter(|block| block.is_item() && !block.children.iter().any(Block::is_item)).count();
        Self { repository: Repository::linked_from(&all, notes), signing: Signing::of(&all, notes) }
    }

    /// Takes the repository from the URL of one of its pages.
    pub fn at_page(self, url: Option<&str>) -> Self {
        Self { repository: url.and_then(Repository::at).or(self.repository), ..self }
    }

    fn is_own_repository(&self, name: &str) -> bool {
        self.repository.as_ref().is_some_and(|own| own.is_called(name))
    }
}

/// The entry that has this text, with the people, SIGs and references of its passages.
pub fn entry(text: String, passages: &[&Passage], habits: &Habits) -> Entry {
    let ticket = passages.first().and_then(|first| first.ticket.clone());
    let mut entry = Entry { text, ticket, ..Entry::default() };
    add_people(&mut entry, passages);
    for list in passages.iter().flat_map(|passage| &passage.sig_lists) {
        entry.sigs.extend(names::sigs_in(list));
        entry.reasons.add(Fact::Sigs, "listed after the note", list);
    }
    keep_first(&mut entry.sigs, String::clone);

    // Only the references that stand in the most telling place name the entry.
    let citations = || passages.iter().flat_map(|passage| &passage.refs);
    let own_place = citations().map(|found| found.place).max().filter(|&best| best > Place::Mentioned);
    entry.refs.reserve_exact(citations().count());
    entry.refs.extend(citations().map(|found| found.resolve(habits, Some(found.place) == own_place)));
    entry.refs.extend(advisories_in(&entry.text));
    entry.refs.extend(passages.iter().flat_map(|passage| passage.linked_advisories.iter().cloned()));
    entry.refs.sort_by_key(|found| !found.is_own);
    keep_first(&mut entry.refs, |found| (found.kind == RefKind::Commit, found.repo.clone(), found.key.clone()));
    entry
}

fn add_people(entry: &mut Entry, passages: &[&Passage]) {
    let mentions = |role| passages.iter().flat_map(|passage| &passage.mentions).filter(move |found| found.role == role);
    // The title of a tracker's issue speaks of annotations and users, and never of who did the work.
    let takes_hints = mentions(Role::Author).next().is_none() && passages.iter().all(|own| own.ticket.is_none());
    let mut seen = FxHashSet::default();
    for mention in mentions(if takes_hints { Role::LikelyAuthor } else { Role::Author }).chain(mentions(Role::Reporter))
    {
        let names = if mention.role == Role::Reporter { &mut entry.reporters } else { &mut entry.authors };
        names.extend(mention.names.iter().filter(|name| seen.insert(name.to_ascii_lowercase())).cloned());
        entry.reasons.add(Fact::Authors, mention.rule, &mention.evidence);
    }
}

/// For a format that names the authors outside the note's text.
pub fn set_authors(entry: &mut Entry, authors: Vec<String>, rule: &'static str) {
    if !authors.is_empty() {
        entry.reasons.add(Fact::Authors, rule, authors.join(", "));
    }
    entry.reporters.retain(|reporter| !authors.contains(reporter));
    entry.authors = authors;
}

pub fn keep_first<T, K: std::hash::Hash + Eq>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    if items.len() > 1 {
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert(key(item)));
    }
}

/// Every `@handle` and link to a profile.
pub fn handles_in(rich: &Rich) -> Vec<String> {
    let tokens = lexer::read(rich, 0..rich.text.len());
    tokens.all().filter(|token| token.is_person()).flat_map(|token| names::spelled_in(token.text())).collect()
}

#[cfg(test)]
mod tests;
