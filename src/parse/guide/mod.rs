//! Migration guides, read as further notes of the releases that they lead to.

mod name;
mod steps;

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::name::Target;
pub use self::name::{is_guide, product_of_guide};
pub use self::steps::add_steps;
use super::body::Body;
use super::credits::Habits;
use super::outline::{self, Block, BlockKind, Titles};
use super::text::Pattern;
use super::{Format, Reading};
use crate::error::Result;
use crate::model::Release;
use crate::version::Version;

/// A line that leads to a version where no markup says so: `v1.0 -> v1.1 Breaking Changes`, `Upgrading to 2.0`.
static TITLE: Pattern = Pattern::new(
    r"(?i)^(?:v?[0-9][0-9.x]* *(?:->|→|=>|to) *|(?:upgrading|migrating) [a-z0-9. ]*to |version )?v?[0-9]+\.[0-9x][0-9.x]*[a-z :]{0,20}$",
);

/// Where the steps to one version start.
struct Start {
    block: usize,
    /// None where they lead to a version that is not named.
    version: Option<Version>,
    product: Option<String>,
    /// That of its heading; 0 for the whole file.
    level: u8,
}

pub fn read(text: &str, file: &mut Reading) -> Result<()> {
    let mut outline = outline::read(text, file.format, Titles::Matching(&TITLE))?;
    for block in &mut outline.blocks {
        // Any table in a guide lists steps.
        if block.is_table_row {
            block.kind = BlockKind::Item;
        } else if file.format == Format::Text && block.kind == BlockKind::Paragraph && TITLE.is_match(block.text()) {
            block.kind = BlockKind::Heading(1);
        }
    }
    let (blocks, body) = (&outline.blocks, Body::new(&outline.source, Habits::of(&outline.blocks)));
    let in_title = || Target::of_heading(file.front_matter.value(&["title"])?)?.version;
    let whole = file.named_release().or_else(in_title).or_else(|| name::in_file_name(file.options.file_name));

    let starts = starts(blocks, whole);
    let others = other_products(&starts);
    for (start, end) in starts.iter().zip(starts.iter().skip(1).map(|next| next.block).chain([blocks.len()])) {
        let (Some(version), steps @ [first, ..]) = (&start.version, &blocks[start.block..end]) else { continue };
        let mut release = Release::new(version.clone(), body.line_at(first.range.start));
        let opens_with_a_welcome = start.level == 0 && blocks[1..].iter().any(|block| block.heading_level().is_some());
        add_steps(&mut release, steps, opens_with_a_welcome, &body);
        if !release.entries.is_empty() {
            file.add(start.product.as_deref().filter(|product| others.contains(product)), release);
        }
    }
    Ok(())
}

/// `whole` is the version that the whole file leads to, as far as its name tells.
fn starts(blocks: &[Block], whole: Option<Version>) -> Vec<Start> {
    let mut starts = vec![Start { block: 0, version: whole, product: None, level: 0 }];
    for (block, heading) in blocks.iter().enumerate() {
        let (Some(level), Some(open)) = (heading.heading_level(), starts.last()) else { continue };
        let is_within = open.version.is_some() && level > open.level;
        match Target::of_heading(heading.text()) {
            // The title knows better than the file's name, unless it is the first of several such headings.
            Some(Target { version: Some(version), .. }) if block == 0 && is_title(blocks, open) => {
                starts[0].version = Some(version);
            }
            // "Ruby 3.0" and "Moving to Rack 3" are steps on the way to another version.
            Some(target) if is_within && !open.version.as_ref().is_some_and(|outer| target.is_beside(outer)) => {}
            Some(Target { version, product, .. }) => starts.push(Start { block, version, product, level }),
            None if level < open.level => starts.push(Start { block, version: None, product: None, level }),
            None => {}
        }
    }
    starts
}

/// A guide is about the product that it names most often, or else first. Another name may be a former one, but not if
/// both lead to the same version.
fn other_products(starts: &[Start]) -> FxHashSet<&str> {
    let named =
        || starts.iter().filter_map(|it| Some((it.product.as_deref()?, it.version.as_ref()?.sort_key.as_str())));
    let counts = named().counts_by(|(product, _)| product);
    let main = named().map(|(product, _)| product).min_by_key(|product| Reverse(counts[product]));
    let (own, others): (FxHashSet<_>, FxHashSet<_>) = named().partition(|&(product, _)| Some(product) == main);
    let is_taken = |version| main.is_some_and(|main| own.contains(&(main, version)));
    others.into_iter().filter(|&(_, version)| is_taken(version)).map(|(product, _)| product).collect()
}

fn is_title(blocks: &[Block], file: &Start) -> bool {
    let is_a_peer = |block: &Block| {
        block.heading_level().is_some_and(|level| Some(level) <= blocks[0].heading_level())
            && Target::of_heading(block.text()).is_some()
    };
    file.version.is_some() || !blocks[1..].iter().any(is_a_peer)
}
