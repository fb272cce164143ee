//! Tells a guide's steps from its praise and its links.

use crate::model::{Entry, Fact, Kind, Origin, Release};
use crate::parse::body::{Body, details, is_long_code, is_navigation, is_pointer};
use crate::parse::outline::{Block, BlockKind};
use crate::parse::section_name::{Meaning, bare, is_breaking, is_title, meaning};
use crate::parse::text::{Pattern, collapsed, has_phrase, has_word, is_one_of, starts_with_phrase, words};
use crate::parse::vocabulary::*;

/// A shorter heading names a part of the project, whose list is of several steps.
const MIN_TITLE_WORDS: usize = 3;

/// What the text under a heading is.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Steps,
    /// What needs no action yet, as a deprecation.
    Notices,
    /// It is left out, but for what takes something away.
    Praise,
    Clutter,
}

/// `blocks` are those that lead to `release`, from their heading on.
pub fn add_steps(release: &mut Release, blocks: &[Block], opens_with_a_welcome: bool, body: &Body) {
    release.origin = Origin::Guide;
    let sections = sections(blocks);
    let has_more = sections.iter().skip(1).any(|section| section.len() > 1 || names_a_step(&section[0]));
    let mut open: Vec<(u8, Content)> = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        let level = section[0].heading_level();
        let (heading, under) = section.split_at(usize::from(level.is_some()));
        let heading = heading.first().filter(|_| index > 0);
        let mut content = Content::Steps;
        if let Some((heading, level)) = heading.zip(level) {
            open.retain(|&(outer, _)| outer < level);
            content = content_under(heading.text()).or(open.last().map(|outer| outer.1)).unwrap_or(content);
            open.push((level, content));
            // The steps themselves may stand in its subsections.
            content = if is_one_of(heading.text(), GUIDE_REMARKS) { Content::Praise } else { content };
        }
        let has_subsections = sections.get(index + 1).is_some_and(|next| next[0].heading_level() > level);
        let is_all_said = under.is_empty() && !has_subsections;
        let step = heading.filter(|heading| names_a_step(heading));
        let heading_alone = step.filter(|_| is_all_said).map(|heading| vec![heading]);
        let parts = under.chunk_by(|above, next| step.is_some() || !body.has_rule_between(above, next)).enumerate();
        let notes = parts.flat_map(|(place, part)| notes(heading.filter(|_| place == 0), part, body));
        for note in notes.chain(heading_alone) {
            let is_a_welcome = index == 0 && (opens_with_a_welcome || (has_more && !note[0].is_item()));
            let entry = entry_of(&note, if is_a_welcome { Content::Praise } else { content }, heading, body);
            release.entries.extend(entry);
        }
    }
    release.entries.sort_by_key(|entry| entry.line);
}

/// Cuts at each heading, but for "Example" or "Why?" under a step's own.
fn sections(blocks: &[Block]) -> Vec<&[Block]> {
    let (mut sections, mut start) = (Vec::new(), 0);
    for (index, heading) in blocks.iter().enumerate().skip(1).filter(|(_, block)| block.heading_level().is_some()) {
        let is_detail = heading.text().ends_with('?') || starts_with_phrase(heading.text(), STEP_DETAILS);
        let is_under_a_step = start > 0 && heading.heading_level() > blocks[start].heading_level();
        if !(is_detail && is_under_a_step && is_title(blocks[start].text())) {
            sections.push(&blocks[start..index]);
            start = index;
        }
    }
    sections.extend(Some(&blocks[start..]).filter(|rest| !rest.is_empty()));
    sections
}

fn content_under(heading: &str) -> Option<Content> {
    let name = bare(heading).to_lowercase();
    match meaning(&name) {
        _ if is_breaking(&name) => Some(Content::Steps),
        _ if starts_with_phrase(&name, GUIDE_CLUTTER) || has_word(&name, THANKS_WORDS) => Some(Content::Clutter),
        _ if has_phrase(&name, GUIDE_PRAISE) || has_phrase(&name, NOT_BREAKING_PHRASES) => Some(Content::Praise),
        Meaning::Kind(Kind::Feature | Kind::Fix | Kind::Performance | Kind::Docs) => Some(Content::Praise),
        Meaning::Kind(Kind::Deprecation | Kind::KnownIssue) => Some(Content::Notices),
        _ => has_phrase(&name, STEP_PHRASES).then_some(Content::Steps),
    }
}

fn names_a_step(heading: &Block) -> bool {
    is_title(heading.text()) && words(heading.text()).count() >= MIN_TITLE_WORDS && !heading.text().ends_with('?')
}

/// The blocks of each note. Prose is one note with its heading, and so is a list that details it.
fn notes<'a>(heading: Option<&'a Block>, under: &'a [Block], body: &Body) -> Vec<Vec<&'a Block>> {
    let under = Vec::from_iter(under);
    // What is listed under "Reason:" or "Workaround:" is no step of its own.
    let labels_details = |label: &Block| label.text().strip_suffix(':').is_some_and(|it| is_one_of(it, STEP_DETAILS));
    let first_list = under.iter().position(|block| block.is_item()).filter(|&at| at > 1);
    let is_one_step = (heading.is_some_and(names_a_step) || first_list.is_some_and(|at| labels_details(under[at - 1])))
        && under.first().is_some_and(|first| !first.is_item());
    let (mut prose, mut items) = (Vec::new(), Vec::new());
    for run in under.chunk_by(|_, next| next.is_item()).filter(|run| run[0].text() != "Evidence:") {
        let is_whole =
            is_one_step || (!run[0].is_table_row && !run[run.len() - 1].is_table_row && details(body, run, false) > 0);
        let only_introduces = |block: &Block| !is_whole && run.len() > 1 && block.text().ends_with(':');
        for &block in run.iter().filter(|block| says_something(block) && !only_introduces(block)) {
            if block.is_item() && !is_whole { items.push(vec![block]) } else { prose.push(block) }
        }
    }
    let has_prose =
        prose.iter().any(|block| !block.rich.is_only_code() && (items.is_empty() || !block.text().ends_with(':')));
    let title = heading.filter(|heading| is_title(heading.text()));
    has_prose.then(|| title.into_iter().chain(prose).collect()).into_iter().chain(items).collect()
}

fn says_something(block: &Block) -> bool {
    match block.kind {
        BlockKind::Verbatim => !is_long_code(block),
        BlockKind::Item => !is_navigation(block) && !block.first_leaf().rich.is_only_links(),
        _ => !block.rich.is_only_links() && !is_pointer(block.text()),
    }
}

fn entry_of(note: &[&Block], content: Content, heading: Option<&Block>, body: &Body) -> Option<Entry> {
    let Entry { text, raw, line, refs, .. } = body.entry_of(note.iter().copied())?;
    let mut entry = Entry { text, raw, line, refs, ..Entry::default() };
    let lower = entry.text.to_lowercase();
    static NO_ACTION: Pattern = Pattern::new(HARMLESS);
    let is_harmless = NO_ACTION.is_match(&lower) || starts_with_phrase(&lower, NEW_THINGS);
    match content {
        Content::Clutter => return None,
        Content::Praise if !has_phrase(&lower, LOSS_PHRASES) => return None,
        Content::Notices => {}
        Content::Steps if is_harmless => return Some(entry),
        Content::Steps | Content::Praise => {
            entry.is_breaking = true;
            entry.reasons.add(Fact::Breaking, "a step of a migration guide", heading.map_or("", Block::text));
        }
    }
    entry.section = heading.map(|heading| collapsed(bare(heading.text())));
    Some(entry)
}
