//! Migration guides, read as further notes of the releases that they lead to.

mod name;
mod steps;
mod target;

pub use self::name::{is_guide, product_of_guide};
pub use self::steps::add_steps;
use self::target::Target;
use super::body::Body;
use super::credits::Habits;
use super::format::Format;
use super::front_matter::FrontMatter;
use super::headings::TitleClues;
use super::options::Options;
use super::outline::{self, Block};
use super::tables::every_row_as_item;
use crate::error::Result;
use crate::model::{Document, Release};
use crate::version::{Scheme, Version};

/// Where the steps to one version start.
struct Start {
    block: usize,
    /// None where they lead to a version that is not named.
    version: Option<Version>,
    /// That of its heading; 0 for the whole file.
    level: u8,
}

pub fn read(text: &str, front_matter: &FrontMatter, format: Format, options: &Options) -> Result<Vec<Document>> {
    let mut outline = outline::read(text, format.markup(), &TitleClues::default())?;
    every_row_as_item(&mut outline.blocks);
    let (blocks, body) = (&outline.blocks, Body::new(&outline.source, Habits::of(&outline.blocks)));
    let in_title = || Target::of_heading(front_matter.value(&["title"])?)?.version;
    let whole = options.named_release().or_else(in_title).or_else(|| target::in_file_name(options.file_name));

    let starts = starts(blocks, whole);
    let ends = starts.iter().skip(1).map(|next| next.block).chain([blocks.len()]);
    let release = |(start, end): (&Start, usize)| {
        let first = blocks.get(start.block).filter(|_| start.block < end)?;
        let mut release = Release::new(start.version.clone()?, body.line_at(first.range.start));
        let opens_with_a_welcome = start.level == 0 && blocks[1..].iter().any(|block| block.heading_level().is_some());
        add_steps(&mut release, &blocks[start.block..end], opens_with_a_welcome, &body);
        (!release.entries.is_empty()).then_some(release)
    };
    let releases = starts.iter().zip(ends).filter_map(release).collect();
    Ok(vec![Document { package: None, scheme: Scheme::Semantic, releases }])
}

/// `whole` is the version that the whole file leads to, as far as its name tells.
fn starts(blocks: &[Block], whole: Option<Version>) -> Vec<Start> {
    let mut starts = vec![Start { block: 0, version: whole, level: 0 }];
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
            Some(Target { version, .. }) => starts.push(Start { block, version, level }),
            None if level < open.level => starts.push(Start { block, version: None, level }),
            None => {}
        }
    }
    starts
}

fn is_title(blocks: &[Block], file: &Start) -> bool {
    let is_a_peer = |block: &Block| {
        block.heading_level().is_some_and(|level| Some(level) <= blocks[0].heading_level())
            && Target::of_heading(block.text()).is_some()
    };
    file.version.is_some() || !blocks[1..].iter().any(is_a_peer)
}
