//! Which paragraphs are entries, in a release that also has lists or a summary.

use super::Body;
use super::node::Node;
use super::section::Section;
use crate::parse::credits::advisories_in;
use crate::parse::outline::{Block, BlockKind};
use crate::parse::section_name::{is_breaking, is_title};
use crate::parse::text::{has_word, starts_with_phrase, words};
use crate::parse::vocabulary::*;

/// In bytes. A longer paragraph is more than a credit.
const MAX_CREDIT_LENGTH: usize = 400;
/// How many paragraphs with no heading a credit below them may be for.
const MAX_CREDITED_PARAGRAPHS: usize = 8;
/// A shorter heading names a part of the project, unless a credit shows that it is one change's title.
const MIN_TITLE_WORDS: usize = 3;
/// How many words before a phrase may deny it.
const DENIAL_REACH: usize = 3;

/// How many blocks, from the heading that starts `blocks`, tell of one change. `section` is the heading's own.
pub fn titled_change(body: &Body, blocks: &[&Block], section: &Section) -> Option<usize> {
    let (heading, level) = (blocks[0], blocks[0].heading_level()?);
    let length = 1 + blocks[1..].iter().take_while(|block| block.heading_level().is_none()).count();
    let under = &blocks[1..length];
    if !under.iter().any(|block| block.kind == BlockKind::Paragraph) || !is_title(heading.text()) {
        return None;
    }
    let has_credit = |block: &&Block| Node::new(block, &body.habits).has_credit_anywhere();
    if let Some(credit) = position_of_credit(body, under) {
        let is_a_list_of_changes = under[..credit].iter().filter(|block| block.is_item()).any(has_credit);
        return (!is_a_list_of_changes).then_some(credit + 2);
    }
    let has_subsections = blocks.get(length).is_some_and(|next| next.heading_level() > Some(level));
    if has_subsections || under.iter().any(|block| block.is_item()) || words(heading.text()).count() < MIN_TITLE_WORDS {
        return None;
    }
    let (last, others) = under.split_last()?;
    (!others.iter().any(has_credit) && (section.names_a_kind() || has_credit(last))).then_some(length)
}

/// How many blocks, from the paragraph that starts `blocks`, end in a paragraph that credits them.
pub fn credited_paragraphs(body: &Body, blocks: &[&Block]) -> Option<usize> {
    let is_prose = |block: &&&Block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Verbatim);
    let count = blocks[1..].iter().take(MAX_CREDITED_PARAGRAPHS).take_while(is_prose).count();
    let credit = 1 + position_of_credit(body, &blocks[1..=count])?;
    blocks[1..credit].iter().all(|block| !Node::new(block, &body.habits).has_credit()).then_some(credit + 1)
}

fn position_of_credit(body: &Body, blocks: &[&Block]) -> Option<usize> {
    let is_short = |block: &Block| block.kind == BlockKind::Paragraph && block.text().len() <= MAX_CREDIT_LENGTH;
    blocks.iter().position(|block| is_short(block) && credits_what_is_above(&Node::new(block, &body.habits)))
}

/// "Thanks to @a and @b!" is for the whole release instead.
pub fn credits_what_is_above(node: &Node) -> bool {
    node.is_only_a_credit() && !starts_with_phrase(node.block.text(), THANKS_OPENINGS)
}

/// Whether those who upgrade must see this paragraph. `reconcile` works out what exactly it warns of.
pub fn warns(text: &str) -> bool {
    let lower = text.to_lowercase();
    let is_denied = |at: usize| words(&lower[..at]).rev().take(DENIAL_REACH).any(|word| DENIALS.contains(&word));
    let mut phrases = PROSE_WARNINGS
        .iter()
        .chain(FORETOLD_BREAKS)
        .chain(DO_NOT_USE_PHRASES)
        .filter(|phrase| lower.contains(**phrase));
    let label = text.trim_start_matches(|c: char| !c.is_alphanumeric()).split_once([':', '!', ']']);
    label.is_some_and(|(label, _)| starts_with_phrase(label, ALARM_WORDS) && words(label).count() <= 2)
        || !advisories_in(text).is_empty()
        || phrases.any(|phrase| lower.match_indices(phrase).any(|(at, _)| !is_denied(at)))
}

/// As "The following changes are breaking:" does. The list's items then say it all.
pub fn introduces_a_list(text: &str, next: Option<&Block>) -> bool {
    let points_ahead = || text.ends_with([':', '：']) || words(text).any(|word| POINTING_WORDS.contains(&word));
    let is_above_a_list = next.is_some_and(|next| next.is_item() || next.heading_level().is_some());
    let says_more = || !advisories_in(text).is_empty() || FORETOLD_BREAKS.iter().any(|phrase| text.contains(phrase));
    is_above_a_list && points_ahead() && !says_more()
}

/// The last sentence of a paragraph, if it is like "Some of the breaking changes that we know of are:".
pub fn announced_break(text: &str) -> Option<&str> {
    let sentence = text.strip_suffix(':')?.rsplit(". ").next().filter(|sentence| !sentence.contains(':'))?;
    let lower = sentence.to_lowercase();
    let tells_of_more = [DENIALS, AND_WORDS, &["but"]].iter().any(|list| has_word(&lower, list));
    (is_breaking(&lower) && lower.contains("change") && !tells_of_more).then_some(sentence)
}

pub fn is_greeting(text: &str) -> bool {
    starts_with_phrase(text, GREETINGS) && !warns(text)
}
