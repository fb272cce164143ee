//! A section headed by the id of a security advisory, which is one entry.

use super::Body;
use super::section::Section;
use crate::model::{Entry, Kind, KindSource};
use crate::parse::credits::advisories_in;
use crate::parse::outline::Block;
use crate::parse::text::starts_with_one_of;
use crate::parse::version_text::versions_in;
use crate::parse::vocabulary::FIXED_VERSION_LABELS;

/// `blocks` starts at a heading. Gives the entry and the number of blocks that it takes.
pub fn read(body: &Body, blocks: &[&Block], section: &Section) -> Option<(Entry, usize)> {
    let (heading, level) = (blocks[0], blocks[0].heading_level()?);
    let own_ids = advisories_in(heading.text());
    if own_ids.is_empty() || !(starts_with_an_id(heading) || section.is_within_security) {
        return None;
    }
    // Within a security section, "Am I vulnerable?" belongs to the advisory even at its own level.
    let ends_it = |block: &Block, own: u8| {
        own < level || starts_with_an_id(block) || (own == level && !section.is_within_security)
    };
    let taken = 1 + blocks[1..].iter().take_while(|it| !it.heading_level().is_some_and(|own| ends_it(it, own))).count();

    let mut entry = body.entry(&body.nodes(&blocks[..taken]), section)?;
    (entry.kind, entry.kind_source, entry.component) = (Kind::Security, KindSource::Section, None);
    entry.raw = body.source[heading.range.start..blocks[taken - 1].range.end].trim().to_owned();
    let lists = blocks[..taken].chunk_by(|_, next| next.is_item());
    let fixed = lists.filter(|list| starts_with_one_of(list[0].text(), FIXED_VERSION_LABELS)).flatten();
    entry.fixed_versions = fixed.flat_map(|block| versions_in(block.first_leaf().text())).collect();
    for found in entry.refs.iter_mut().filter(|found| found.kind.is_advisory()) {
        found.is_own = own_ids.iter().any(|own| own.key == found.key);
    }
    Some((entry, taken))
}

fn starts_with_an_id(heading: &Block) -> bool {
    let text = heading.text().trim_start_matches(['[', '(']);
    advisories_in(text).first().is_some_and(|first| starts_with_one_of(text, &[&first.key]))
}
