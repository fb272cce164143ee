//! The conventions of the tool Changesets, whose sections are named after the step in the version number.

use super::Body;
use super::node::Node;
use crate::model::{Entry, Fact, Kind, KindSource, RefKind, Release};
use crate::parse::outline::Block;

const MAJOR_SECTION: &str = "Major Changes";
const PATCH_SECTION: &str = "Patch Changes";
const DEPENDENCIES: &str = "Updated dependencies";

/// Elsewhere "Major Changes" are only the large ones.
pub fn has_written(source: &str) -> bool {
    source.contains(&format!("# {PATCH_SECTION}\n"))
}

/// A note that starts with a heading is written at the margin, under an item that has only its credit. Gives its
/// blocks, up to the next credited item or the end of the section of this level.
pub fn note_under<'b>(body: &Body, item: &Node, following: &[&'b Block], level: u8) -> Option<Vec<Node<'b>>> {
    let is_subheading = following.first()?.heading_level()? > level;
    let nodes = following.iter().take_while(|it| it.heading_level().is_none_or(|own| own > level));
    let nodes = nodes.map(|it| body.node(it)).take_while(|it| !(it.block.is_item() && it.has_credit()));
    (body.is_by_changesets && is_subheading && item.has_credit() && !item.has_words()).then(|| nodes.collect())
}

pub fn tidy(release: &mut Release, is_by_changesets: bool) {
    let is_under = |entry: &Entry, name: &str| entry.section.as_ref().is_some_and(|section| section.starts_with(name));
    for entry in release.entries.iter_mut().filter(|entry| is_under(entry, MAJOR_SECTION)) {
        if is_by_changesets || entry.refs.iter().any(|found| found.is_own && found.kind == RefKind::Commit) {
            entry.is_breaking = true;
            entry.reasons.add(Fact::Breaking, "Changesets lists it as a major change", MAJOR_SECTION);
        }
    }

    // There is one such line for each change to another package, and the commit that it cites is that package's.
    let is_a_bump = |entry: &Entry| {
        let is_only_a_package = !entry.text.contains(' ') && entry.text.rfind('@').is_some_and(|at| at > 0);
        is_under(entry, PATCH_SECTION)
            && (is_only_a_package || entry.text.lines().next().is_some_and(is_dependencies_line))
    };
    let Some(place) = release.entries.iter().position(is_a_bump) else { return };
    let bumps: Vec<Entry> = release.entries.extract_if(.., |entry| is_a_bump(entry)).collect();
    let packages = bumps.iter().flat_map(|bump| bump.text.lines()).filter(|line| !is_dependencies_line(line));
    let mut entry = Entry {
        text: packages.fold(DEPENDENCIES.to_owned(), |text, line| text + "\n- " + line.trim_start_matches(['-', ' '])),
        raw: bumps.iter().map(|bump| bump.raw.as_str()).collect::<Vec<_>>().join("\n"),
        section: Some(PATCH_SECTION.to_owned()),
        line: bumps[0].line,
        kind: Kind::Dependency,
        kind_source: KindSource::Tag,
        ..Entry::default()
    };
    entry.reasons.add(Fact::Kind, "Changesets' list of updated dependencies", DEPENDENCIES);
    release.entries.insert(place, entry);
}

fn is_dependencies_line(line: &str) -> bool {
    line.strip_prefix(DEPENDENCIES).is_some_and(|rest| rest.is_empty() || rest.starts_with(" ["))
}
