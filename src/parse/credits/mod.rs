//! Reads who made an entry, what it refers to and which SIGs own it.
//!
//! A *credit* is the run of references and people that starts or ends a block, such as `#12:` or `by @a in #12`.
//! It is taken out of the text. A *signature* is a credit in brackets with both: `(#12, @a)`. A *cue* is a phrase
//! that announces a name, such as "thanks to" or "reported by".

mod advisories;
mod bounds;
mod cues;
mod habits;
mod links;
mod names;
mod passage;
mod refs;
mod repository;
mod roles;
mod signing;
mod spelling;
mod tokens;
mod urls;

use rustc_hash::FxHashSet;

pub use self::advisories::advisories_in;
pub use self::habits::Habits;
pub use self::names::{is_any_name, is_full_name};
pub use self::passage::{Passage, read_passage};
use self::refs::Place;
pub use self::refs::is_hash;
use super::outline::Rich;
use crate::model::{Entry, RefKind};

/// One block of an entry.
pub struct Part<'a> {
    pub passage: &'a Passage,
    /// How deep the sub-bullet is that this block starts; 0 if it starts none.
    pub bullet_depth: usize,
}

/// Joins the blocks of one entry into its text, authors, SIGs and references.
pub fn entry(parts: &[Part], habits: &Habits) -> Entry {
    let passages = || parts.iter().map(|part| part.passage);
    let mut authors = gather(parts, |passage| &passage.authors, String::clone);
    if authors.is_empty() && passages().all(|passage| passage.ticket.is_none()) {
        authors = gather(parts, |passage| &passage.implied, String::clone);
    }
    keep_first(&mut authors, |name| name.to_ascii_lowercase());
    let mut reporters = gather(parts, |passage| &passage.reporters, String::clone);
    keep_first(&mut reporters, |name| name.to_ascii_lowercase());
    if !reporters.is_empty() {
        let known: FxHashSet<String> = authors.iter().map(|name| name.to_ascii_lowercase()).collect();
        reporters.retain(|name| !known.contains(&name.to_ascii_lowercase()));
    }
    let mut sigs = gather(parts, |passage| &passage.sigs, String::clone);
    keep_first(&mut sigs, String::clone);

    let text = text_of(parts);
    // Only the references that stand in the most telling place name the entry.
    let own = passages()
        .flat_map(|passage| &passage.refs)
        .map(|found| found.place)
        .max()
        .filter(|&best| best > Place::Mentioned);
    let mut refs = gather(parts, |passage| &passage.refs, |found| found.resolve(habits, Some(found.place) == own));
    refs.extend(advisories_in(&text));
    refs.sort_by_key(|found| !found.is_own);
    keep_first(&mut refs, |found| (found.kind == RefKind::Commit, found.repo.clone(), found.key.clone()));
    let ticket = passages().next().and_then(|first| first.ticket.clone());
    Entry { text, authors, reporters, sigs, refs, ticket, ..Entry::default() }
}

/// One list of all the parts. It has no spare room, which would be most of an entry's memory.
fn gather<T, U>(parts: &[Part], list_of: impl Fn(&Passage) -> &Vec<T>, convert: impl Fn(&T) -> U) -> Vec<U> {
    let mut all = Vec::with_capacity(parts.iter().map(|part| list_of(part.passage).len()).sum());
    all.extend(parts.iter().flat_map(|part| list_of(part.passage)).map(convert));
    all
}

fn text_of(parts: &[Part]) -> String {
    let mut text = String::new();
    for part in parts.iter().filter(|part| !part.passage.prose.is_empty()) {
        if !text.is_empty() {
            text.push('\n');
            if part.bullet_depth > 0 {
                text.extend(std::iter::repeat_n("  ", part.bullet_depth - 1).chain(["- "]));
            }
        }
        text.push_str(&part.passage.prose);
    }
    // An entry such as "Fixes #12" is all credit, and still has to say something.
    if text.is_empty() {
        text = parts.iter().find_map(|part| part.passage.whole_text.clone()).unwrap_or_default();
    }
    text
}

fn keep_first<T, K: std::hash::Hash + Eq>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    if items.len() > 1 {
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert(key(item)));
    }
}

/// Every `@handle` and link to a profile.
pub fn handles_in(rich: &Rich) -> Vec<String> {
    tokens::Tokens::of(rich).people.into_iter().map(|person| person.name).collect()
}

#[cfg(test)]
mod tests;
