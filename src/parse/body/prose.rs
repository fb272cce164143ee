//! Which paragraphs are entries, in a release that also has lists or a summary.

use rustc_hash::{FxHashMap, FxHashSet};

use super::section::{Purpose, Section};
use super::{Body, Node, is_pointer, says_nothing, thanks};
use crate::model::Release;
use crate::parse::credits::advisories_in;
use crate::parse::outline::{Block, BlockKind};
use crate::parse::section_name::{is_breaking, is_kind_label, is_title};
use crate::parse::text::{has_a_digit, has_phrase, has_word, starts_with_phrase, word_starts, words};
use crate::parse::version_text::versions_in;
use crate::parse::vocabulary::*;

/// In bytes. A longer paragraph is more than a credit.
const MAX_CREDIT_LENGTH: usize = 400;
/// How many paragraphs with no heading a credit below them may be for.
const MAX_CREDITED_PARAGRAPHS: usize = 8;
/// A shorter heading names a part of the project, unless a credit shows that it is one change's title.
const MIN_TITLE_WORDS: usize = 3;
/// In bytes. Longer code is an example, which `raw` still has.
const MAX_CODE_LENGTH: usize = 300;
/// An item of no more words only names something.
const MAX_NAME_WORDS: usize = 2;
/// How many words before a phrase may deny it.
const DENIAL_REACH: usize = 3;
/// A note has its verb among so many first words, as in "This release fixes…".
const VERB_REACH: usize = 3;
/// A release and its pre-releases count as one.
const MIN_BOILERPLATE_RELEASES: usize = 3;

/// How many blocks, from the heading that starts `blocks`, tell of one change. `section` is the heading's own.
pub fn titled_change(body: &Body, blocks: &[&Block], section: &Section) -> Option<usize> {
    let (heading, level) = (blocks[0], blocks[0].heading_level()?);
    let length = 1 + blocks[1..].iter().take_while(|block| block.heading_level().is_none()).count();
    let under = &blocks[1..length];
    let has_subsections = blocks.get(length).is_some_and(|next| next.heading_level() > Some(level));
    let is_an_order = starts_with_phrase(heading.text(), TITLE_VERBS) && heading.text().contains(' ');
    // "Require Lamp 3" needs no words under it.
    let says_it_all = under.is_empty() && is_an_order && !has_subsections;
    if !(says_it_all || under.iter().any(|block| block.kind == BlockKind::Paragraph)) || !is_title(heading.text()) {
        return None;
    }
    let has_credit = |block: &&Block| body.node(block).has_credit_anywhere();
    if let Some(credit) = position_of_credit(body, under) {
        let is_a_list_of_changes = under[..credit].iter().filter(|block| block.is_item()).any(has_credit);
        return (!is_a_list_of_changes).then_some(credit + 2);
    }
    let is_about_a_change = section.is_topic() || (section.names_a_kind() && !section.explains);
    if has_subsections || !is_about_a_change || (words(heading.text()).count() < MIN_TITLE_WORDS && !is_an_order) {
        return None;
    }
    let mut lists = under.chunk_by(|_, next| next.is_item());
    let has_no_list_of_changes =
        lists.all(|it| !it[0].is_item() && details(body, it, section.explains) == it.len() - 1);
    (has_no_list_of_changes && !under.iter().rev().skip(1).any(has_credit)).then_some(length)
}

/// How many blocks are one note with the paragraph that starts `blocks`: its code, its details and its sequels.
pub fn length_of_note(body: &Body, blocks: &[&Block], section: &Section) -> usize {
    let mut length = 1 + details(body, blocks, section.explains);
    let may_go_on = section.purpose == Purpose::Notes && !says_nothing(blocks[0].text());
    while let Some(next) = blocks.get(length).filter(|_| may_go_on) {
        let (text, details) = (next.text(), details(body, &blocks[length..], section.explains));
        let follows_code = blocks[length - 1].kind == BlockKind::Verbatim;
        let follows_a_title = length == 1 && blocks[0].rich.is_all_emphasized() && !blocks[0].text().ends_with('!');
        let is_sequel = follows_a_title
            || blocks[length - 1].text().ends_with(':')
            || text.starts_with("...")
            || (starts_with_phrase(text, SEQUELS) && !starts_with_phrase(text, FRESH_STARTS))
            || (follows_code && text.starts_with(char::is_lowercase) && next.rich.code.is_empty());
        let is_above_a_list = details == 0 && blocks.get(length + 1).is_some_and(|block| block.is_item());
        let leads_a_list = is_above_a_list && (!text.ends_with('.') || has_word(text, POINTING_WORDS));
        let is_a_label = next.rich.is_all_emphasized() || is_kind_label(text);
        let stands_apart =
            || leads_a_list || is_a_label || is_pointer(text) || thanks::opens(text) || body.node(next).has_credit();
        if next.kind != BlockKind::Verbatim && (next.kind != BlockKind::Paragraph || !is_sequel || stands_apart()) {
            break;
        }
        length += 1 + details;
    }
    length
}

/// How many items or rows only complete the sentence that starts `blocks`: names, reasons or a table.
pub fn details(body: &Body, blocks: &[&Block], are_reasons: bool) -> usize {
    let Some((lead_in, following @ [first, ..])) = blocks.split_first() else { return 0 };
    if lead_in.kind != BlockKind::Paragraph || lead_in.text().ends_with(['.', '!']) || first.children.is_empty() {
        return 0;
    }
    let list = &following[..following.iter().take_while(|block| block.kind == first.kind).count()];
    let is_a_name = |item: &Block| {
        let rich = &item.first_leaf().rich;
        let is_short = rich.text.split(' ').count() <= MAX_NAME_WORDS && !words(&rich.text).next().is_some_and(is_verb);
        rich.is_only_code() || (is_short && rich.text.is_ascii())
    };
    let are_reasons = are_reasons || leads_to_conditions(lead_in.text());
    let is_detail = |item: &&Block| (are_reasons || is_a_name(item)) && !body.node(item).has_credit_anywhere();
    if !first.is_item() || list.iter().all(is_detail) { list.len() } else { 0 }
}

/// The list after "A leak can occur when:" only completes the sentence.
pub fn leads_to_conditions(text: &str) -> bool {
    [" because:", " if:", " unless:", " when:"].iter().any(|ending| text.ends_with(ending))
}

pub fn is_long_code(block: &Block) -> bool {
    block.kind == BlockKind::Verbatim && block.text().len() > MAX_CODE_LENGTH
}

/// How many blocks, from the paragraph that starts `blocks`, end in a paragraph that credits them.
pub fn credited_paragraphs(body: &Body, blocks: &[&Block]) -> Option<usize> {
    let is_prose = |block: &&&Block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Verbatim);
    let count = blocks[1..].iter().take(MAX_CREDITED_PARAGRAPHS).take_while(is_prose).count();
    let credit = 1 + position_of_credit(body, &blocks[1..=count])?;
    blocks[1..credit].iter().all(|block| !body.node(block).has_credit()).then_some(credit + 1)
}

fn position_of_credit(body: &Body, blocks: &[&Block]) -> Option<usize> {
    let is_short = |block: &Block| block.kind == BlockKind::Paragraph && block.text().len() <= MAX_CREDIT_LENGTH;
    blocks.iter().position(|block| is_short(block) && credits_what_is_above(&body.node(block)))
}

/// "Thanks to @a and @b!" is for the whole release instead.
pub fn credits_what_is_above(node: &Node) -> bool {
    node.is_only_a_credit() && !thanks::opens(node.block.text())
}

/// Whether those who upgrade must see this paragraph. `reconcile` works out what exactly it warns of.
pub fn warns(text: &str) -> bool {
    let lower = text.to_lowercase();
    let is_denied = |at: usize| words(&lower[..at]).rev().take(DENIAL_REACH).any(|word| DENIALS.contains(&word));
    let phrases = [PROSE_WARNINGS, FORETOLD_BREAKS, DO_NOT_USE_PHRASES].into_iter().flatten();
    let mut phrases = phrases.filter(|phrase| lower.contains(**phrase));
    let label = text.trim_start_matches(|c: char| !c.is_alphanumeric()).split_once([':', '!', ']']);
    label.is_some_and(|(label, _)| starts_with_phrase(label, ALARM_WORDS) && words(label).count() <= 2)
        || !advisories_in(text).is_empty()
        || phrases.any(|phrase| lower.match_indices(phrase).any(|(at, _)| !is_denied(at)))
}

/// Whether prose tells of one change or of what the release needs, and does not only sum the release up.
pub fn tells_of_a_change(text: &str) -> bool {
    sentences(text).any(|sentence| {
        (starts_with_phrase(sentence, CHANGE_VERBS) && words(sentence).count() > MAX_NAME_WORDS)
            || (has_word(sentence, REQUIREMENT_WORDS) && has_a_digit(sentence))
            || word_starts(sentence).any(|rest| starts_with_phrase(rest, CHANGE_PHRASES))
    })
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split(". "))
}

/// Moves to the summary what a file says beside the lists of release after release, as a table of requirements.
/// A backport's note is repeated too, but it cites something, warns, or says what was done.
pub fn set_boilerplate_aside(releases: &mut [Release]) {
    let mut places: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
    for release in releases.iter() {
        for entry in release.entries.iter().filter(|entry| entry.is_prose && entry.refs.is_empty()) {
            places.entry(&entry.text).or_default().insert(release.version.base_key());
        }
    }
    let is_a_note = |text: &str| warns(text) || words(text).take(VERB_REACH).any(is_verb);
    places.retain(|text, versions| versions.len() >= MIN_BOILERPLATE_RELEASES && !is_a_note(text));
    let boilerplate: FxHashSet<String> = places.into_keys().map(str::to_owned).collect();
    for release in releases.iter_mut().filter(|release| release.entries.iter().any(|entry| !entry.is_prose)) {
        // "Lamp 2.7 and up requires Java 8" is news in 2.7.
        let is_news = |text: &str| versions_in(text).next().is_some_and(|it| it.sort_key == release.version.sort_key);
        let aside =
            release.entries.extract_if(.., |it| it.is_prose && boilerplate.contains(&it.text) && !is_news(&it.text));
        Vec::from_iter(aside).iter().for_each(|entry| release.add_to_summary(&entry.text));
    }
}

/// As "The following changes are breaking:" does. The list's items then say it all.
pub fn introduces_a_list(text: &str, next: Option<&Block>) -> bool {
    let points_ahead = || text.ends_with([':', '：']) || words(text).any(|word| POINTING_WORDS.contains(&word));
    let is_above_a_list = next.is_some_and(|next| next.is_item() || next.heading_level().is_some());
    let says_more = || !advisories_in(text).is_empty() || has_phrase(text, FORETOLD_BREAKS);
    is_above_a_list && points_ahead() && !says_more()
}

/// The sentence of a list's lead-in that warns of all its items, as "These options were removed:" does.
pub fn warning_of_list(lead_in: &str) -> Option<&str> {
    let text =
        Some(lead_in.trim_end_matches(':')).filter(|text| !text.ends_with(['.', '!']) && !text.contains(": "))?;
    let points_ahead = has_word(text.rsplit(". ").next()?, POINTING_WORDS);
    text.rsplit(". ").take(if points_ahead { 2 } else { 1 }).find(|sentence| {
        let lower = sentence.to_lowercase();
        let tells_of_more = [DENIALS, AND_WORDS, &["but"]].iter().any(|list| has_word(&lower, list));
        let takes_away = has_word(&lower, &["removed", "deprecated"]) && has_word(&lower, POINTING_WORDS);
        ((is_breaking(&lower) && lower.contains("change")) || takes_away) && !tells_of_more
    })
}

pub fn is_greeting(text: &str) -> bool {
    starts_with_phrase(text, GREETINGS) && !warns(text)
}
