//! Takes one block apart into its prose and what its credits say.

use std::ops::Range;

use super::bounds::{
    bracket_step, closing_credit_start, is_credit_word, is_in_a_sentence, opening_credit_end, signature_end,
};
use super::cues::mark_cued_names;
use super::habits::Habits;
use super::names::{closing_names, is_any_name, is_full_name, split_names};
use super::refs::{Citation, Place};
use super::roles::{implies_authorship, mark_reporters};
use super::tokens::{NamedBy, Person, TokenKind, Tokens};
use crate::model::RefKind;
use crate::names::sig_name;
use crate::parse::outline::{Block, BlockKind, Rich};
use crate::parse::text::{collapsed, is_one_of, push_collapsed};
use crate::parse::vocabulary::*;

/// One block, taken apart into its prose and its credits.
#[derive(Debug, Default)]
pub struct Passage {
    /// The text without its credits.
    pub prose: String,
    /// Kept only when nothing but credits stands in the block.
    pub whole_text: Option<String>,
    pub refs: Vec<Citation>,
    pub authors: Vec<String>,
    pub reporters: Vec<String>,
    /// People whom the prose only hints at, as in "a patch by @a fixes it". They count if nobody is credited.
    pub implied: Vec<String>,
    pub sigs: Vec<String>,
    pub ticket: Option<String>,
    pub has_credit: bool,
    pub has_signature: bool,
}

impl Passage {
    fn credit(&mut self, person: &Person) {
        let names = if person.is_reporter { &mut self.reporters } else { &mut self.authors };
        names.push(person.name.clone());
    }
}

/// `follows_text` tells a name that signs an entry from an emphasized label above one.
pub fn read_passage(block: &Block, follows_text: bool, habits: &Habits) -> Passage {
    if block.kind == BlockKind::Verbatim {
        return Passage { prose: block.rich.text.trim_matches('\n').trim_end().to_owned(), ..Passage::default() };
    }
    if follows_text && let Some(authors) = emphasized_names(&block.rich) {
        return Passage { authors, has_credit: true, whole_text: Some(collapsed(block.text())), ..Passage::default() };
    }
    let mut tokens = Tokens::of(&block.rich);
    let mut passage = Passage::default();
    mark_cued_names(&mut tokens);
    mark_reporters(&mut tokens);
    let opening = 0..opening_credit_end(&tokens);
    passage.ticket = tokens.list[opening.clone()]
        .iter()
        .find_map(|token| match token.kind {
            TokenKind::Ref(found) => Some(&tokens.refs[found]),
            _ => None,
        })
        .filter(|first| first.is_ticket())
        .map(|first| first.key.clone());
    if passage.ticket.is_some() {
        forget_annotations(&mut tokens);
    }
    let end = take_closing_names(&tokens, tokens.list.len(), habits, &mut passage);
    let closing = closing_credit_start(&tokens, opening.end..end, &habits.signing)..end;
    let names_nobody = !closing.clone().any(|at| tokens.is_person(at));
    let text_end = if end == tokens.list.len() && !closing.is_empty() && names_nobody {
        take_closing_names(&tokens, closing.start, habits, &mut passage)
    } else {
        closing.start
    };
    let text = opening.end..text_end.max(opening.end);

    let mut credits = vec![opening];
    credits.extend(read_text(&mut tokens, text.clone(), &mut passage));
    passage.prose = prose(&tokens, text.clone(), &credits[1..]);
    credits.push(text.end..tokens.list.len());
    credits.into_iter().for_each(|credit| read_credit(&mut tokens, credit, &mut passage));
    passage.whole_text = passage.prose.is_empty().then(|| collapsed(block.text()));
    passage.has_credit |= !passage.authors.is_empty() || !passage.reporters.is_empty();
    // Out of a credit, seven hex digits or `ARM-64` are as likely to be something else.
    let is_certain = |found: &Citation| {
        found.url.is_some()
            || found.place > Place::Mentioned
            || !(found.kind == Some(RefKind::Commit)
                || found.is_ticket() && found.key.rsplit('-').next().is_some_and(|number| number.len() < 3))
    };
    passage.refs = tokens.refs.into_iter().filter(is_certain).collect();
    passage
}

/// A paragraph such as `*Jo Doe*, *Al Roe*`, which is how Rails signs an entry.
fn emphasized_names(rich: &Rich) -> Option<Vec<String>> {
    let text = rich.text.trim();
    if rich.emphasized_start == 0
        || rich.emphasized * 10 < text.len() * 7
        || text.ends_with([':', '!'])
        || !rich.code.is_empty()
        || rich.has_bold
    {
        return None;
    }
    let names: Vec<String> = split_names(text).iter().map(|name| name.trim_start_matches('@').to_owned()).collect();
    let is_sentence = text.ends_with('.') && !names.iter().all(|name| is_full_name(name));
    (!names.is_empty() && !is_sentence && names.iter().all(|name| is_any_name(name))).then_some(names)
}

/// The titles of tracker issues speak of `@JvmStatic` far more often than of people.
fn forget_annotations(tokens: &mut Tokens) {
    for token in &mut tokens.list {
        if matches!(token.kind, TokenKind::Person(person) if tokens.people[person].named_by == NamedBy::Handle && tokens.people[person].name.starts_with(char::is_uppercase))
        {
            token.kind = TokenKind::Code;
        }
    }
}

/// Takes `(Jo Doe)` from before token `end` in a file that signs entries so, and `(Jo Doe, #12)` in any. Gives the new end.
fn take_closing_names(tokens: &Tokens, end: usize, habits: &Habits, passage: &mut Passage) -> usize {
    let text = &tokens.text[..tokens.list.get(end).map_or(tokens.text.len(), |token| token.range.start)];
    let Some((start, names)) = closing_names(text) else { return end };
    let first = tokens.list.partition_point(|token| token.range.start < start);
    let has = |is_kind: fn(TokenKind) -> bool| tokens.list[first..end].iter().any(|token| is_kind(token.kind));
    let has_reference = has(|kind| matches!(kind, TokenKind::Ref(_)));
    let is_name = |name: &str| habits.signing.is_person(name, has_reference);
    if has(|kind| matches!(kind, TokenKind::Code | TokenKind::Person(_)))
        || !names.iter().all(|name| is_name(name) && !is_credit_word(name))
    {
        return end;
    }
    passage.authors.extend(names);
    first
}

/// Reads the people and references within the text. Gives the signatures that stand in it.
fn read_text(tokens: &mut Tokens, text: Range<usize>, passage: &mut Passage) -> Vec<Range<usize>> {
    let mut signatures = Vec::new();
    let (mut index, mut depth, mut is_implied) = (text.start, 0, false);
    while index < text.end {
        if let Some(end) = signature_end(tokens, index, text.end) {
            signatures.push(index..end);
            index = end;
            continue;
        }
        let previous = index.checked_sub(1);
        let follows = |word: &str| previous.is_some_and(|previous| tokens.word(previous) == word);
        depth = (depth + bracket_step(tokens.list[index].kind)).max(0);
        match tokens.list[index].kind {
            TokenKind::Ref(found)
                if depth > 0
                    && tokens.refs[found].kind != Some(RefKind::Commit)
                    && !is_in_a_sentence(tokens, previous) =>
            {
                let follows_a_word = previous.is_some_and(|previous| {
                    tokens.list[previous].kind == TokenKind::Word && tokens.word(previous) != "PR"
                });
                let found = &mut tokens.refs[found];
                found.place = Place::Aside;
                found.kind = found.kind.or(follows_a_word.then_some(RefKind::Issue));
            }
            TokenKind::Person(person) => {
                let person = &tokens.people[person];
                is_implied = implies_authorship(tokens, index, person, depth > 0, is_implied);
                if person.named_by == NamedBy::Cue
                    || person.is_reporter
                    || (is_implied && follows("by") && tokens.cites_in(index + 1))
                {
                    passage.credit(person);
                } else if is_implied {
                    passage.implied.push(person.name.clone());
                }
            }
            TokenKind::Word if tokens.word(index) != "and" => is_implied = false,
            _ => {}
        }
        index += 1;
    }
    signatures
}

fn read_credit(tokens: &mut Tokens, credit: Range<usize>, passage: &mut Passage) {
    let has_commit = tokens.list[credit.clone()]
        .iter()
        .any(|token| matches!(token.kind, TokenKind::Ref(found) if tokens.refs[found].kind == Some(RefKind::Commit)));
    // What the latest word says of the references after it.
    let (mut is_closed, mut is_seen, mut is_pull) = (false, false, false);
    let mut signature = 0..0;
    for index in credit.clone() {
        if let Some(end) = signature_end(tokens, index, credit.end) {
            signature = index..end;
            passage.has_signature |=
                !(index..end).any(|at| tokens.word(at) == "by") || tokens.kind(end - 1) == Some(TokenKind::Sigs);
        }
        let word = tokens.word(index);
        match tokens.list[index].kind {
            TokenKind::Word if word != "and" => {
                is_seen = is_one_of(word, SEE_WORDS) || (is_seen && !is_one_of(word, &["by", "in"]));
                (is_closed, is_pull) = (is_one_of(word, CLOSING_WORDS), is_one_of(word, PULL_REQUEST_WORDS));
            }
            TokenKind::Sign('(' | ')' | ';' | '.') => (is_closed, is_seen, is_pull) = (false, false, false),
            TokenKind::Person(person) => passage.credit(&tokens.people[person]),
            TokenKind::Sigs => passage.sigs.extend(sigs_in(&tokens.text[tokens.list[index].range.clone()])),
            TokenKind::Ref(found) if !is_seen => {
                let follows_a_bracket = index > 0 && tokens.kind(index - 1) == Some(TokenKind::Sign('('));
                let found = &mut tokens.refs[found];
                found.place = if signature.contains(&index) { Place::Signature } else { Place::Credit };
                found.kind = match found.kind {
                    None if is_closed => Some(RefKind::Issue),
                    // Tools that list commits link the `(#12)` of a squashed pull request as an issue.
                    Some(RefKind::Issue) if !found.is_ticket() && (is_pull || (has_commit && follows_a_bracket)) => {
                        Some(RefKind::Pr)
                    }
                    kind => kind,
                };
                passage.has_credit = true;
            }
            _ => {}
        }
    }
}

fn sigs_in(written: &str) -> impl Iterator<Item = String> {
    // `sig_name` drops everything up to a "SIG".
    written.split([',', '&']).flat_map(split_at_and).map(sig_name).filter(|name| !name.is_empty())
}

fn split_at_and(list: &str) -> impl Iterator<Item = &str> {
    let joint = memchr::memchr_iter(b' ', list.as_bytes()).find(|&at| list[at..].starts_with(" and "));
    let (first, second) = joint.map_or((list, ""), |at| (&list[..at], &list[at + " and ".len()..]));
    [first, second].into_iter()
}

/// The text of these tokens, without the signatures among them.
fn prose(tokens: &Tokens, text: Range<usize>, signatures: &[Range<usize>]) -> String {
    let mut prose = String::with_capacity(tokens.text.len());
    let starts = [text.start].into_iter().chain(signatures.iter().map(|signature| signature.end));
    let ends = signatures.iter().map(|signature| signature.start).chain([text.end]);
    for (start, end) in starts.zip(ends).filter(|(start, end)| start < end) {
        let piece = &tokens.text[tokens.list[start].range.start..tokens.list[end - 1].range.end];
        if !prose.is_empty() && !piece.starts_with(['.', ',', ';', ':']) {
            prose.push(' ');
        }
        push_collapsed(&mut prose, piece);
    }
    if text.end < tokens.list.len() {
        let kept = prose.trim_end_matches([',', ';', '，', '–', '—', ' ']);
        prose.truncate(kept.trim_end_matches(" --").trim_end_matches(" -").len());
    }
    prose
}
