//! Tells the packages of one changelog apart by the names in its titles.
//!
//! Another name is not always another package: a project may have been renamed, and "Hotfix 1.2.1" names nothing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::chapter::Chapter;
use crate::parse::text::words;
use crate::parse::title::Title;

/// The package of each chapter; None for the file's main one.
pub fn of_each(chapters: &[Chapter]) -> Vec<Option<String>> {
    let titles: Vec<&Title> = chapters.iter().map(|chapter| &chapter.title).collect();
    let mut places: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (place, title) in titles.iter().enumerate().filter(|(_, title)| !title.version.is_unreleased()) {
        places.entry(if title.package.is_empty() { "" } else { &title.name }).or_default().push(place);
    }
    let mut packages = vec![None; chapters.len()];
    let Some(main) = MainPackage::among(&places, &titles) else { return packages };
    for (_, own) in places.iter().filter(|(name, own)| main.is_apart_from(name, own)) {
        own.iter().for_each(|&place| packages[place] = Some(titles[own[0]].package.clone()));
    }
    packages
}

struct MainPackage<'a> {
    name: &'a str,
    /// Where its releases stand among `titles`.
    places: &'a [usize],
    keys: FxHashSet<&'a str>,
    titles: &'a [&'a Title],
}

impl<'a> MainPackage<'a> {
    /// The name with the most releases, or `lamp` if that is `lamp_core`.
    fn among(places: &'a BTreeMap<&'a str, Vec<usize>>, titles: &'a [&'a Title]) -> Option<Self> {
        let (commonest, _) = places.iter().max_by_key(|(_, own)| (own.len(), Reverse(own[0])))?;
        let (name, places) = places.iter().find(|(name, _)| *name == commonest || extends(commonest, name))?;
        let keys = places.iter().map(|&place| titles[place].version.sort_key.as_str()).collect();
        Some(Self { name, places, keys, titles })
    }

    fn is_apart_from(&self, name: &str, places: &[usize]) -> bool {
        let title = self.titles[places[0]];
        if name.is_empty() || name == self.name || title.has_topic() {
            return false;
        }
        let misfits = places.iter().filter(|&&place| !self.has_room_at(place)).count();
        let (first, last) = (self.places[0], self.places[self.places.len() - 1]);
        let is_interleaved = places.iter().any(|place| (first..last).contains(place))
            || (places[0]..places[places.len() - 1]).contains(&first);
        let is_kin =
            !self.name.is_empty() && (misfits > 0 || words(name).any(|word| words(self.name).any(|own| own == word)));
        match title.has_package_name() {
            true => misfits * 2 >= places.len() || (is_interleaved && is_kin) || extends(name, self.name),
            // An ordinary word needs more: several releases, most of which do not fit in.
            false => misfits * 2 > places.len() && (places.len() > 1 || !self.name.is_empty()),
        }
    }

    /// Whether the version at this place could be the main package's: it is new, and in order with its neighbours.
    fn has_room_at(&self, place: usize) -> bool {
        let key = |place: usize| self.titles[place].version.sort_key.as_str();
        let next = self.places.partition_point(|&own| own < place);
        let (above, below) = (next.checked_sub(1).map(|at| self.places[at]), self.places.get(next).copied());
        let keys: Vec<&str> = above.into_iter().chain([place]).chain(below).map(key).collect();
        let is_oldest_first = key(self.places[0]) < key(self.places[self.places.len() - 1]);
        let is_in_order = if is_oldest_first { keys.is_sorted() } else { keys.iter().rev().is_sorted() };
        is_in_order && !self.keys.contains(key(place))
    }
}

/// Whether a name is another's with more words after it.
fn extends(name: &str, other: &str) -> bool {
    !other.is_empty() && name.strip_prefix(other).is_some_and(|rest| rest.starts_with(' '))
}
