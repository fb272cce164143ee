//! Changelogs in XML: Maven's `changes.xml`, and those that list releases and changes in the same way.

use roxmltree::{Node, ParsingOptions};

use super::Reading;
use super::body::Body;
use super::credits::{Habits, set_authors};
use super::date::{self, DayMonthOrder, WrittenDate};
use super::limits::{MAX_XML_NODES, check_xml_nesting};
use super::normalize::replaced;
use super::outline::{Block, BlockKind, Rich, Target};
use super::text::{collapsed, excerpt, is_number, is_one_of};
use super::title::Status;
use crate::error::{Error, Result};
use crate::model::{Entry, Kind, KindSource, Release};
use crate::version::{Scheme, Version};

const RELEASE_ELEMENTS: &[&str] = &["release", "changes"];
const ENTRY_ELEMENTS: &[&str] = &["action", "change"];
/// A file may use these from a DTD that is kept elsewhere, and never fetched.
const HTML_ENTITIES: &[(&str, &[&str])] =
    &[(" ", &["&nbsp;"]), ("—", &["&mdash;"]), ("–", &["&ndash;"]), ("…", &["&hellip;"]), ("©", &["&copy;"])];
/// The values of an entry's `type`. Maven's `update` is left to the text, since it is mostly one of a dependency.
const KINDS: &[(&str, Kind)] = &[
    ("add", Kind::Feature),
    ("feature", Kind::Feature),
    ("fix", Kind::Fix),
    ("bugfix", Kind::Fix),
    ("remove", Kind::Removal),
    ("change", Kind::Change),
    ("security", Kind::Security),
];

pub fn read(text: &str, file: &mut Reading) -> Result<()> {
    check_xml_nesting(text)?;
    let text = &*replaced(text, HTML_ENTITIES);
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_XML_NODES, ..ParsingOptions::default() };
    let tree = roxmltree::Document::parse_with_options(text, options).map_err(|error| {
        Error::failed(format!("this XML cannot be read: {error}")).on_line(error.pos().row as usize)
    })?;
    let listed: Vec<(Node, &str)> = tree.descendants().filter_map(|node| Some((node, version_of(node)?))).collect();
    if !listed.iter().any(|(node, _)| entries_of(*node).next().is_some()) {
        let root = tree.root_element().tag_name().name();
        let message = format!("this XML (`<{}>`) is not read; only the form of Maven's changes.xml is", excerpt(root));
        return Err(Error::failed(message));
    }
    let body = Body::new(text, Habits::default());
    let date_of =
        |release: Node| date::find(release.attribute("date")?).filter(|it| it.date != WrittenDate::Placeholder);
    let order = DayMonthOrder::of(listed.iter().filter_map(|&(node, _)| Some(date_of(node)?.date)));
    for (node, written) in listed {
        let line = body.line_at(node.range().start);
        let is_next = Status::in_text(written).is_pending || is_one_of(written, &["next", "snapshot"]);
        let Some(version) = Version::parse(written, Scheme::Semantic).or(is_next.then(Version::unreleased)) else {
            file.warn(line, format!("`{}` is no version; its entries were left out", excerpt(written)));
            continue;
        };
        let mut release = Release::new(version, line);
        // Words in a date's place, such as "in Git", say that the release is still to come.
        let is_forgotten = is_one_of(node.attribute("date").unwrap_or_default(), &["", "unknown"]);
        match date_of(node) {
            Some(date) => release.released_on = file.day_of(&date, &order, line),
            None => release.is_pending = !is_forgotten && !release.version.is_unreleased(),
        }
        release.summary = collapsed(node.attribute("description").unwrap_or_default());
        release.entries = entries_of(node).filter_map(|entry| entry_of(entry, &body)).collect();
        file.add(None, release);
    }
    Ok(())
}

fn version_of<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attribute("version").or(node.attribute("ver")).filter(|_| RELEASE_ELEMENTS.contains(&node.tag_name().name()))
}

fn entries_of<'a, 'b>(release: Node<'a, 'b>) -> impl Iterator<Item = Node<'a, 'b>> {
    release.children().filter(|node| ENTRY_ELEMENTS.contains(&node.tag_name().name()))
}

fn entry_of(node: Node, body: &Body) -> Option<Entry> {
    let is_english = |node: &Node| node.attribute("lang").is_none_or(|language| language.starts_with("en"));
    let texts = node.children().filter(is_english).flat_map(|child| child.descendants()).filter(Node::is_text);
    let mut rich = Rich::plain(&collapsed(&texts.filter_map(|text| text.text()).collect::<String>()));
    for issue in values(node, "issue", "fixes") {
        rich.text.push_str(" (");
        rich.push_link(&if is_number(issue) { format!("#{issue}") } else { issue.to_owned() }, Target::Issue);
        rich.text.push(')');
    }
    let mut entry = body.entry_of(&[Block::new(BlockKind::Paragraph, rich, node.range())])?;
    if let Some((_, kind)) = KINDS.iter().find(|(name, _)| node.attribute("type") == Some(name)) {
        (entry.kind, entry.kind_source) = (*kind, KindSource::Tag);
    }
    // `dev` committed the change, which is theirs only if it is `due-to` nobody else.
    let mut authors: Vec<String> = values(node, "due-to", "dueto").map(str::to_owned).collect();
    if authors.is_empty() && entry.authors.is_empty() {
        entry.credits_its_committer = true;
        authors.extend(values(node, "dev", "dev").map(str::to_owned));
    }
    authors.retain(|author| !entry.authors.contains(author));
    let authors = [entry.authors.clone(), authors].concat();
    set_authors(&mut entry, authors, "named in `due-to` or the text, else in `dev`");
    Some(entry)
}

/// The values that an entry lists in an attribute, and in elements within it.
fn values<'a>(node: Node<'a, '_>, attribute: &str, element: &str) -> impl Iterator<Item = &'a str> {
    let children = node.children().filter(move |child| child.tag_name().name() == element);
    let in_elements = children.filter_map(move |child| child.attribute(attribute).or(child.attribute("name")));
    let in_attribute = node.attribute(attribute).unwrap_or_default().split(',');
    in_attribute.chain(in_elements).map(str::trim).filter(|value| !value.is_empty())
}
