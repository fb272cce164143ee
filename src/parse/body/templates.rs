//! Notes that a template or a tool writes in a fixed form: security advisories, lists of modules, and Changesets.

use super::section::Section;
use super::{Body, Node};
use crate::model::{DependencyAction, DependencyChange, Entry, Fact, Kind, KindSource, RefKind, Release};
use crate::parse::credits::{advisories_in, is_hash};
use crate::parse::outline::Block;
use crate::parse::text::{has_a_digit, starts_with_one_of};
use crate::parse::version_text::versions_in;
use crate::parse::vocabulary::FIXED_VERSION_LABELS;

/// A section headed by an advisory's id is one entry. `blocks` starts at a heading.
/// Gives the entry and the number of blocks that it takes.
pub fn advisory(body: &Body, blocks: &[&Block], section: &Section) -> Option<(Entry, usize)> {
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

/// Reads `example.org/lib: v1.1.4 → v1.1.7`.
/// None if the item is no line of a module list; `Some(None)` if it lists a module as unchanged.
pub fn module_change(item: &Block, section: &Section) -> Option<Option<DependencyChange>> {
    let [line] = &item.children[..] else { return None };
    let (label, versions) = section.is_about_dependencies.then(|| line.text().split_once(' '))??;
    let module = label.strip_suffix(':')?;
    let is_version = |text: &&str| !text.contains(' ') && (has_a_digit(text) || is_hash(text));
    let (action, old, new) = match versions.split_once(" → ").or_else(|| versions.split_once(" -> ")) {
        Some((old, new)) => (DependencyAction::Changed, Some(old), Some(new)),
        None => match section.name.to_lowercase().as_str() {
            "added" => (DependencyAction::Added, None, Some(versions)),
            "removed" => (DependencyAction::Removed, Some(versions), None),
            "changed" => (DependencyAction::Changed, None, Some(versions)),
            "unchanged" => return is_version(&versions).then_some(None),
            _ => return None,
        },
    };
    let (old_version, new_version) = (old.map(str::to_owned), new.map(str::to_owned));
    let change = DependencyChange { module: module.to_owned(), action, old_version, new_version };
    old.iter().chain(&new).all(is_version).then_some(Some(change))
}

// The tool Changesets names its sections after the step in the version number.
const MAJOR_SECTION: &str = "Major Changes";
const PATCH_SECTION: &str = "Patch Changes";
const DEPENDENCIES: &str = "Updated dependencies";

/// Elsewhere "Major Changes" are only the large ones.
pub fn is_by_changesets(source: &str) -> bool {
    source.contains(&format!("# {PATCH_SECTION}\n"))
}

/// A note that starts with a heading is written at the margin, under an item that has only its credit. Gives its
/// blocks, up to the next credited item or the end of the section of this level.
pub fn changeset_under<'b>(body: &Body, item: &Node, following: &[&'b Block], level: u8) -> Option<Vec<Node<'b>>> {
    let is_subheading = following.first()?.heading_level()? > level;
    let nodes = following.iter().take_while(|it| it.heading_level().is_none_or(|own| own > level));
    let nodes = nodes.map(|it| body.node(it)).take_while(|it| !(it.block.is_item() && it.has_credit()));
    (body.is_by_changesets && is_subheading && item.has_credit() && !item.has_words()).then(|| nodes.collect())
}

pub fn tidy_changesets(release: &mut Release, is_by_changesets: bool) {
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
