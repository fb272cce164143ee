//! A section headed by the id of a security advisory, which is one entry.

use super::Body;
use super::node::Node;
use super::section::Sections;
use crate::model::{Entry, Kind, KindSource};
use crate::parse::credits::advisories_in;
use crate::parse::outline::Block;
use crate::parse::text::starts_with_one_of;
use crate::parse::version_text::dotted_number;
use crate::parse::vocabulary::FIXED_VERSION_LABELS;
use crate::version::{Scheme, Version};

/// `blocks` starts at a heading. Gives the entry and the number of blocks that it takes.
pub fn read(body: &Body, blocks: &[&Block], sections: &Sections) -> Option<(Entry, usize)> {
    let (heading, level) = (blocks[0], blocks[0].heading_level()?);
    let own_ids = advisories_in(heading.text());
    if own_ids.is_empty() || !(starts_with_an_id(heading) || sections.is_within_security()) {
        return None;
    }
    // Within a security section, "Am I vulnerable?" belongs to the advisory even at its own level.
    let ends_it = |block: &Block| {
        block.heading_level().is_some_and(|own| {
            own < level || starts_with_an_id(block) || (own == level && !sections.is_within_security())
        })
    };
    let taken = 1 + blocks[1..].iter().take_while(|block| !ends_it(block)).count();

    let (mut nodes, mut fixed_versions, mut lists_fixes) = (Vec::new(), Vec::new(), false);
    for block in &blocks[..taken] {
        if !block.is_item() {
            lists_fixes = starts_with_one_of(block.text(), FIXED_VERSION_LABELS);
        }
        if lists_fixes {
            fixed_versions.extend(versions_in(block.first_leaf().text()));
        }
        nodes.push(Node::new(block, &body.habits));
    }
    let mut entry = body.entry(&nodes, sections)?;
    entry.raw = body.source[heading.range.start..blocks[taken - 1].range.end].trim().to_owned();
    for found in entry.refs.iter_mut().filter(|found| found.kind.is_advisory()) {
        found.is_own = own_ids.iter().any(|own| own.key == found.key);
    }
    Some((
        Entry { kind: Kind::Security, kind_source: KindSource::Section, component: None, fixed_versions, ..entry },
        taken,
    ))
}

fn starts_with_an_id(heading: &Block) -> bool {
    let text = heading.text().trim_start_matches(['[', '(']);
    advisories_in(text).first().is_some_and(|first| starts_with_one_of(text, &[&first.key]))
}

fn versions_in(text: &str) -> impl Iterator<Item = Version> {
    let ranges = std::iter::successors(dotted_number(text, 0), |last| dotted_number(text, last.end));
    ranges.filter_map(|range| Version::parse(&text[range], Scheme::Semantic))
}
