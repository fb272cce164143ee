//! Takes one block apart into its prose and what its credits say.

use std::ops::Range;

use super::bounds::{bracket_step, is_credit_word, is_in_a_sentence, leader_end, signature_end, trailer_start};
use super::habits::{Habits, NameHabit};
use super::people::{self, closing_names, is_any_name, is_full_name};
use super::refs::{Found, Standing};
use super::tokens::{Kind, Naming, Tokens};
use crate::model::RefKind;
use crate::names::sig_name;
use crate::parse::outline::{Block, BlockKind, Rich};
use crate::parse::text::{collapsed, is_one_of, push_collapsed};
use crate::parse::vocabulary::{CLOSING_WORDS, SEE_WORDS};

/// One block, taken apart.
#[derive(Debug, Default)]
pub struct Scan {
    /// The text without its credits.
    pub prose: String,
    /// Kept only when nothing but credits stands in the block.
    pub whole_text: Option<String>,
    pub refs: Vec<Found>,
    pub credited: Vec<String>,
    /// Authors only of an entry that credits nobody.
    pub mentioned: Vec<String>,
    pub sigs: Vec<String>,
    pub ticket: Option<String>,
    pub has_credit: bool,
    pub has_signature: bool,
}

/// `follows_text` tells a name that signs an entry from an emphasized label above one.
pub fn scan(block: &Block, follows_text: bool, habits: &Habits) -> Scan {
    if block.kind == BlockKind::Verbatim {
        return Scan { prose: block.rich.text.trim_matches('\n').trim_end().to_owned(), ..Scan::default() };
    }
    if follows_text && let Some(credited) = emphasized_names(&block.rich) {
        return Scan { credited, has_credit: true, whole_text: Some(collapsed(block.text())), ..Scan::default() };
    }
    let mut tokens = Tokens::of(&block.rich);
    let mut scan = Scan::default();
    people::mark_thanked(&mut tokens);
    let leader = 0..leader_end(&tokens);
    scan.ticket = tokens.list[leader.clone()]
        .iter()
        .find_map(|token| match token.kind {
            Kind::Ref(found) => Some(&tokens.refs[found]),
            _ => None,
        })
        .filter(|first| first.is_ticket())
        .map(|first| first.key.clone());
    if scan.ticket.is_some() {
        forget_annotations(&mut tokens);
    }
    let end = take_closing_names(&tokens, tokens.list.len(), habits, &mut scan);
    let trailer = trailer_start(&tokens, leader.end..end)..end;
    let text_end = if end == tokens.list.len() && !trailer.is_empty() {
        take_closing_names(&tokens, trailer.start, habits, &mut scan)
    } else {
        trailer.start
    };
    let text = leader.end..text_end.max(leader.end);

    let mut credits = vec![leader];
    credits.extend(read_text(&mut tokens, text.clone(), &mut scan));
    scan.prose = prose(&tokens, text.clone(), &credits[1..]);
    credits.push(text.end..tokens.list.len());
    credits.into_iter().for_each(|credit| read_credit(&mut tokens, credit, &mut scan));
    scan.whole_text = scan.prose.is_empty().then(|| collapsed(block.text()));
    scan.has_credit |= !scan.credited.is_empty();
    // Out of a credit, seven hex digits or `ARM-64` are as likely to be something else.
    let is_certain = |found: &Found| {
        found.url.is_some()
            || found.standing > Standing::Mentioned
            || !(found.kind == Some(RefKind::Commit)
                || found.is_ticket() && found.key.rsplit('-').next().is_some_and(|number| number.len() < 3))
    };
    scan.refs = tokens.refs.into_iter().filter(is_certain).collect();
    scan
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
    let names: Vec<String> =
        people::split_names(text).iter().map(|name| name.trim_start_matches('@').to_owned()).collect();
    let is_sentence = text.ends_with('.') && !names.iter().all(|name| is_full_name(name));
    (!names.is_empty() && !is_sentence && names.iter().all(|name| is_any_name(name))).then_some(names)
}

/// The titles of tracker issues speak of `@JvmStatic` far more often than of people.
fn forget_annotations(tokens: &mut Tokens) {
    for token in &mut tokens.list {
        if matches!(token.kind, Kind::Person(person) if tokens.people[person].naming == Naming::Handle && tokens.people[person].name.starts_with(char::is_uppercase))
        {
            token.kind = Kind::Code;
        }
    }
}

/// Takes `(Jo Doe)` from before token `end` in a file that signs entries so, and `(Jo Doe, #12)` in any. Gives the new end.
fn take_closing_names(tokens: &Tokens, end: usize, habits: &Habits, scan: &mut Scan) -> usize {
    let text = &tokens.text[..tokens.list.get(end).map_or(tokens.text.len(), |token| token.range.start)];
    let Some((start, names)) = closing_names(text) else { return end };
    let first = tokens.list.partition_point(|token| token.range.start < start);
    let has = |is_kind: fn(Kind) -> bool| tokens.list[first..end].iter().any(|token| is_kind(token.kind));
    let is_name = match habits.closing_names {
        NameHabit::None if !has(|kind| matches!(kind, Kind::Ref(_))) => return end,
        NameHabit::None | NameHabit::FullNames => is_full_name,
        NameHabit::AnyName => is_any_name,
    };
    if has(|kind| matches!(kind, Kind::Code | Kind::Person(_)))
        || !names.iter().all(|name| is_name(name) && !is_credit_word(name))
    {
        return end;
    }
    scan.credited.extend(names);
    first
}

/// Reads the people and references within the text. Gives the signatures that stand in it.
fn read_text(tokens: &mut Tokens, text: Range<usize>, scan: &mut Scan) -> Vec<Range<usize>> {
    let mut signatures = Vec::new();
    let (mut index, mut depth) = (text.start, 0);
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
            Kind::Ref(found)
                if depth > 0
                    && tokens.refs[found].kind != Some(RefKind::Commit)
                    && !is_in_a_sentence(tokens, previous) =>
            {
                let follows_a_word = previous
                    .is_some_and(|previous| tokens.list[previous].kind == Kind::Word && tokens.word(previous) != "PR");
                let found = &mut tokens.refs[found];
                found.standing = Standing::Aside;
                found.kind = found.kind.or(follows_a_word.then_some(RefKind::Issue));
            }
            Kind::Person(person) => {
                let person = &tokens.people[person];
                let opens_brackets =
                    depth > 0 && previous.is_some_and(|previous| matches!(tokens.list[previous].kind, Kind::Sign(_)));
                match person.naming {
                    Naming::Thanked => scan.credited.push(person.name.clone()),
                    Naming::LinkedHandle => scan.mentioned.push(person.name.clone()),
                    Naming::Handle | Naming::Profile if follows("by") => scan.mentioned.push(person.name.clone()),
                    Naming::Handle if opens_brackets => scan.mentioned.push(person.name.clone()),
                    Naming::Handle | Naming::Profile => {}
                }
            }
            _ => {}
        }
        index += 1;
    }
    signatures
}

fn read_credit(tokens: &mut Tokens, credit: Range<usize>, scan: &mut Scan) {
    let has_commit = tokens.list[credit.clone()]
        .iter()
        .any(|token| matches!(token.kind, Kind::Ref(found) if tokens.refs[found].kind == Some(RefKind::Commit)));
    // What the latest word says of the references after it.
    let (mut is_closed, mut is_seen, mut is_pull) = (false, false, false);
    let mut signature = 0..0;
    for index in credit.clone() {
        if let Some(end) = signature_end(tokens, index, credit.end) {
            signature = index..end;
            scan.has_signature |=
                !(index..end).any(|at| tokens.word(at) == "by") || tokens.kind(end - 1) == Some(Kind::Sigs);
        }
        let word = tokens.word(index);
        match tokens.list[index].kind {
            Kind::Word if word != "and" => {
                is_seen = is_one_of(word, SEE_WORDS) || (is_seen && !is_one_of(word, &["by", "in"]));
                (is_closed, is_pull) =
                    (is_one_of(word, CLOSING_WORDS), is_one_of(word, &["pr", "prs", "pull", "request", "mr"]));
            }
            Kind::Sign('(' | ')' | ';' | '.') => (is_closed, is_seen, is_pull) = (false, false, false),
            Kind::Person(person) => scan.credited.push(tokens.people[person].name.clone()),
            Kind::Sigs => scan.sigs.extend(sigs_in(&tokens.text[tokens.list[index].range.clone()])),
            Kind::Ref(found) if !is_seen => {
                let follows_a_bracket = index > 0 && tokens.kind(index - 1) == Some(Kind::Sign('('));
                let found = &mut tokens.refs[found];
                found.standing = if signature.contains(&index) { Standing::Signature } else { Standing::Credit };
                found.kind = match found.kind {
                    None if is_closed => Some(RefKind::Issue),
                    // Tools that list commits link the `(#12)` of a squashed pull request as an issue.
                    Some(RefKind::Issue) if !found.is_ticket() && (is_pull || (has_commit && follows_a_bracket)) => {
                        Some(RefKind::Pr)
                    }
                    kind => kind,
                };
                scan.has_credit = true;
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
