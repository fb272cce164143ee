//! The one list that Sphinx's `releases` extension reads, with ``:release:`1.2.0 <2031-03-05>` `` among its items.
//!
//! An item does not simply belong to the release above it. A feature waits for the next `x.y.0`, and a bug goes into
//! the next patch release of each series.

use std::collections::{BTreeMap, BTreeSet};

use crate::parse::outline::{Block, BlockKind, Rich};
use crate::parse::version_text::versions_in;
use crate::version::{Scheme, UNRELEASED, Version};

/// No project patches more series than this at a time, and a bug is repeated in each.
const MAX_OPEN_SERIES: usize = 6;
/// Below any heading of the file's own.
const RELEASE_LEVEL: u8 = 100;

#[derive(Default)]
struct Waiting {
    /// The places of items, for the next `x.y.0`.
    for_feature_release: Vec<usize>,
    /// The same for the next patch release, by the key of the series.
    for_patch_release: BTreeMap<String, Vec<usize>>,
    /// Bugs that no release has taken yet.
    unreleased_bugs: BTreeSet<usize>,
}

/// Makes a heading of each release's item, with the items that it holds under it.
pub fn arrange(blocks: &mut Vec<Block>, source: &str) {
    let roles: Vec<Option<(&str, &str)>> = blocks.iter().map(|block| role_of(block, source)).collect();
    if !roles.iter().flatten().any(|(role, _)| *role == "release") {
        return;
    }
    let mut waiting = Waiting::default();
    // Each release's heading and the places of its items, the oldest first.
    let mut releases: Vec<(Block, Vec<usize>)> = Vec::new();
    for (place, block) in blocks.iter().enumerate().rev().filter(|(_, block)| block.is_item()) {
        match roles[place].unwrap_or_default() {
            ("release", argument) => {
                let title = argument.replace(['<', '>'], " ");
                releases.push((heading(RELEASE_LEVEL, &title, block), waiting.take_for(&title)));
            }
            (role, argument) => waiting.add(place, role, argument),
        }
    }
    let unreleased = [waiting.for_feature_release, Vec::from_iter(waiting.unreleased_bugs)].concat();
    if let Some(&first) = unreleased.iter().min() {
        releases.push((heading(RELEASE_LEVEL, UNRELEASED, &blocks[first]), unreleased));
    }
    let mut arranged = Vec::new();
    for (title, mut places) in releases.into_iter().rev() {
        places.sort_unstable();
        places.dedup();
        arranged.push(title);
        for place in places {
            let section = match roles[place] {
                Some(("bug", _)) => "Bug fixes",
                Some(("feature", _)) => "Features",
                _ => "Other",
            };
            arranged.extend([heading(RELEASE_LEVEL + 1, section, &blocks[place]), blocks[place].clone()]);
        }
    }
    *blocks = arranged;
}

impl Waiting {
    /// `argument` is as in ``:bug:`12 major` `` or ``:bug:`- (2.10+)` ``.
    fn add(&mut self, place: usize, role: &str, argument: &str) {
        let is_feature = ["feature", "support"].contains(&role) || argument.contains("major");
        if is_feature {
            self.for_feature_release.push(place);
        } else {
            self.unreleased_bugs.insert(place);
        }
        if !is_feature || argument.contains("backported") {
            let oldest = series_key(argument).unwrap_or_default();
            self.for_patch_release.range_mut(oldest..).for_each(|(_, places)| places.push(place));
        }
    }

    fn take_for(&mut self, title: &str) -> Vec<usize> {
        let Some(series) = series_key(title) else { return Vec::new() };
        let is_patch = versions_in(title).next().is_some_and(|version| version.is_patch);
        let for_this_series = self.for_patch_release.insert(series, Vec::new());
        if self.for_patch_release.len() > MAX_OPEN_SERIES {
            self.for_patch_release.pop_first();
        }
        let mut places = match for_this_series {
            Some(places) if is_patch => places,
            _ => std::mem::take(&mut self.unreleased_bugs).into_iter().collect(),
        };
        for place in &places {
            self.unreleased_bugs.remove(place);
        }
        if !is_patch {
            places.append(&mut self.for_feature_release);
        }
        places
    }
}

fn series_key(text: &str) -> Option<String> {
    Some(Version::parse(&versions_in(text).next()?.series?, Scheme::Semantic)?.sort_key)
}

/// The role that an item starts with, and its argument.
fn role_of<'a>(block: &Block, source: &'a str) -> Option<(&'a str, &'a str)> {
    let written = source.get(block.range.clone()).filter(|_| block.is_item())?;
    let (role, rest) = written.trim_start_matches(['-', '*', ' ']).strip_prefix(':')?.split_once(":`")?;
    Some((role, rest.split_once('`')?.0))
}

fn heading(level: u8, text: &str, item: &Block) -> Block {
    Block::new(BlockKind::Heading(level), Rich::plain(text), item.range.clone())
}
