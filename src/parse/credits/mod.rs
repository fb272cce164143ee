//! Reads what an entry's text says about itself: who made it, its references and its SIGs.

mod advisories;
mod bounds;
mod credit;
mod habits;
mod people;
mod refs;
mod spelling;
mod tokens;

use rustc_hash::FxHashSet;

pub use self::advisories::advisories_in;
pub use self::credit::{Scan, scan};
pub use self::habits::Habits;
pub use self::people::{is_any_name, is_full_name};
use self::refs::Standing;
pub use self::refs::is_hash;
use super::outline::Rich;
use crate::model::{Entry, Ref, RefKind};

/// One block of an entry.
pub struct Leaf<'a> {
    pub scan: &'a Scan,
    /// How deep the sub-bullet is that this block starts; 0 if it starts none.
    pub bullet_depth: usize,
}

/// Joins the blocks of one entry into its text, authors, SIGs and references.
pub fn entry(leaves: &[Leaf], habits: &Habits) -> Entry {
    let scans = || leaves.iter().map(|leaf| leaf.scan);
    let mut authors: Vec<String> = scans().flat_map(|scan| &scan.credited).cloned().collect();
    if authors.is_empty() && scans().all(|scan| scan.ticket.is_none()) {
        authors = scans().flat_map(|scan| &scan.mentioned).cloned().collect();
    }
    keep_first(&mut authors, |name| name.to_ascii_lowercase());
    let mut sigs: Vec<String> = scans().flat_map(|scan| &scan.sigs).cloned().collect();
    keep_first(&mut sigs, String::clone);

    let text = text_of(leaves);
    let found = || scans().flat_map(|scan| &scan.refs);
    // Only the references that stand in the most telling place name the entry.
    let own = found().map(|found| found.standing).max().filter(|&best| best > Standing::Mentioned);
    let mut refs: Vec<Ref> = found().map(|found| found.resolve(habits, Some(found.standing) == own)).collect();
    refs.extend(advisories_in(&text));
    refs.sort_by_key(|found| !found.is_own);
    keep_first(&mut refs, |found| (found.kind == RefKind::Commit, found.repo.clone(), found.key.clone()));
    let ticket = scans().next().and_then(|first| first.ticket.clone());
    Entry { text, authors, sigs, refs, ticket, ..Entry::default() }
}

fn text_of(leaves: &[Leaf]) -> String {
    let mut text = String::new();
    for leaf in leaves.iter().filter(|leaf| !leaf.scan.prose.is_empty()) {
        if !text.is_empty() {
            text.push('\n');
            if leaf.bullet_depth > 0 {
                text.extend(std::iter::repeat_n("  ", leaf.bullet_depth - 1).chain(["- "]));
            }
        }
        text.push_str(&leaf.scan.prose);
    }
    // An entry such as "Fixes #12" is all credit, and still has to say something.
    if text.is_empty() {
        text = leaves.iter().find_map(|leaf| leaf.scan.whole_text.clone()).unwrap_or_default();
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
