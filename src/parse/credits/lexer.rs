//! Cuts a block's text into tokens.

use std::ops::Range;

use super::refs::{Citation, Place};
use super::tokens::{NamedBy, TokenKind, Tokens};
use super::{spelling, urls};
use crate::model::RefKind;
use crate::parse::outline::{Link, Rich, Target};
use crate::parse::text::{is_number, is_one_of};
use crate::parse::vocabulary::{NOT_HANDLES, SIG_COURTESY, SIG_LIST_START};

const MAX_HANDLE_LENGTH: usize = 39;
/// In bytes; longer brackets hold no list of SIGs.
const MAX_SIG_LIST: usize = 400;
const FIRST_CJK: char = '\u{2E80}';

pub fn read(rich: &Rich, bytes: Range<usize>) -> Tokens<'_> {
    let mut tokens = Tokens::new(&rich.text);
    let (mut code, mut at) = (rich.code.iter().peekable(), bytes.start);
    for link in rich.links.iter().filter(|link| bytes.contains(&link.range.start)).map(Some).chain([None]) {
        let end = link.map_or(bytes.end, |link| link.range.start);
        while let Some(span) = code.next_if(|span| span.start < end) {
            if span.end > at {
                read_prose(&mut tokens, at..span.start);
                let bytes = span.start.max(at)..span.end;
                // In reStructuredText, people try to make a link with backticks alone.
                let kind = urls::citation(&rich.text[bytes.clone()])
                    .filter(|it| it.kind == Some(RefKind::Pr))
                    .map_or(TokenKind::Code, |it| tokens.cite(it));
                tokens.push(kind, bytes);
                at = span.end;
            }
        }
        read_prose(&mut tokens, at..end);
        if let Some(link) = link.filter(|link| link.range.start >= at) {
            read_link(&mut tokens, link, code.peek().is_some_and(|span| span.start < link.range.end));
            at = link.range.end;
        }
    }
    tokens
}

fn read_link(tokens: &mut Tokens, link: &Link, has_code: bool) {
    let (label, bytes) = (tokens.text[link.range.clone()].trim(), link.range.clone());
    match &link.target {
        Target::User => tokens.push(TokenKind::Person(NamedBy::Markup), bytes),
        Target::Issue | Target::PullRequest => {
            let (first, kind) =
                (tokens.refs.len(), if link.target == Target::Issue { RefKind::Issue } else { RefKind::Pr });
            read_prose(tokens, bytes);
            tokens.refs[first..].iter_mut().for_each(|found| found.kind = Some(kind));
        }
        Target::Url(url) if let Some(named_by) = linked_person(label, url) => {
            tokens.push(TokenKind::Person(named_by), bytes.clone());
            // A handle may be linked to its owner's pull request.
            if let Some(citation) = urls::citation(url) {
                let kind = tokens.cite(citation);
                tokens.push(kind, bytes.end..bytes.end);
            }
        }
        Target::Url(url) if let Some((citation, as_labelled)) = urls::linked_id(label, url) => {
            tokens.refs.extend(as_labelled);
            let kind = tokens.cite(citation);
            tokens.push(kind, bytes);
        }
        Target::Url(url) => {
            if let Some(mut found) = urls::citation(url) {
                found.place = if found.kind == Some(RefKind::Issue) { Place::Mentioned } else { Place::Aside };
                tokens.refs.push(found);
            }
            if has_code { tokens.push(TokenKind::Code, bytes) } else { read_prose(tokens, bytes) }
        }
    }
}

fn linked_person(label: &str, url: &str) -> Option<NamedBy> {
    match label.strip_prefix('@') {
        Some(handle) => is_handle(handle.trim_end_matches('-')).then_some(NamedBy::LinkedHandle),
        None if label.starts_with('#') || label.starts_with("http") || label.split(' ').count() > 4 => None,
        None => (!label.is_empty() && urls::is_profile(url)).then_some(NamedBy::Profile),
    }
}

fn read_prose(tokens: &mut Tokens, Range { start: mut at, end }: Range<usize>) {
    let (text, bytes) = (tokens.text, &tokens.text.as_bytes()[..end]);
    while at < end {
        let letters = bytes[at..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        match bytes[at + letters..] {
            // Most tokens are letters before another word, and need no closer look.
            [b' ', b'a'..=b'z' | b'A'..=b'Z', ..]
                if letters > 0 && !bytes[at..].starts_with(SIG_COURTESY.as_bytes()) =>
            {
                tokens.push(TokenKind::Word, at..at + letters);
                at += letters + 1;
            }
            _ if bytes[at].is_ascii_whitespace() => at += 1,
            _ => {
                let (kind, length) = read_token(tokens, &text[at..end], &text[..at]);
                tokens.push(kind, at..at + length);
                at += length;
            }
        }
    }
}

/// The kind and the length of the token that starts `rest`.
fn read_token(tokens: &mut Tokens, rest: &str, before: &str) -> (TokenKind, usize) {
    let first = rest.chars().next().unwrap_or(' ');
    let sign = (TokenKind::Sign(first), first.len_utf8());
    let (citation, length) = match first {
        '@' => {
            return person_length(&rest[1..], before).map_or(sign, |it| (TokenKind::Person(NamedBy::Handle), 1 + it));
        }
        '[' => return sig_list_length(rest).map_or(sign, |length| (TokenKind::Sigs, length)),
        'C' if rest.starts_with(SIG_COURTESY) => {
            return (TokenKind::Sigs, rest.find(['\n', '(']).unwrap_or(rest.len()));
        }
        '#' | '!' if let Some(found) = spelling::marked_number(rest, before) => found,
        'h' if rest.starts_with("https://") || rest.starts_with("http://") => {
            let url = rest.split(|c: char| !c.is_ascii_graphic() || "<>\"()[]".contains(c)).next().unwrap_or(rest);
            let url = url.trim_end_matches(['.', ',', ';', ':', '!']);
            (urls::citation(url), url.len())
        }
        _ if first.is_alphanumeric() => {
            let (word, after) = rest.split_at(word_length(rest));
            spelling::spelled_from(before, word, after)
                .unwrap_or_else(|| (listed_number(tokens, word, after), word.len()))
        }
        _ => return sign,
    };
    (citation.map_or(TokenKind::Word, |citation| tokens.cite(citation)), length)
}

/// The 13 of "PR 12, 13: …", which is of the same kind as the 12.
fn listed_number(tokens: &Tokens, word: &str, after: &str) -> Option<Citation> {
    let comma = tokens.at(tokens.len()).previous();
    let is_listed = is_number(word)
        && comma.is_sign(",")
        && after.strip_prefix([',', ':']).is_some_and(|rest| rest.starts_with(char::is_whitespace));
    let first =
        comma.previous().citation().filter(|first| is_listed && first.url.is_none() && is_number(&first.key))?;
    Some(Citation { key: word.to_owned(), ..first.clone() })
}

/// `rest` follows an `@`. `@scope/package`, `@tf.function`, `@file:JvmName` and `@Suppress(…)` are code.
fn person_length(rest: &str, before: &str) -> Option<usize> {
    let (handle, after) = rest.split_at(handle_length(rest));
    let is_code = match after.as_bytes() {
        [b'/' | b'.' | b':', next, ..] => next.is_ascii_alphanumeric() || *next == b'*',
        [b'(' | b'@' | b'=', ..] => true,
        _ => false,
    };
    let is_within_a_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || "@/\\'\"".contains(c));
    let may_be_a_login =
        (1..=MAX_HANDLE_LENGTH).contains(&handle.len()) && !is_number(handle) && !is_one_of(handle, NOT_HANDLES);
    (may_be_a_login && !is_code && !is_within_a_word).then_some(handle.len())
}

pub fn is_handle(text: &str) -> bool {
    !text.is_empty() && handle_length(text) == text.len()
}

fn handle_length(text: &str) -> usize {
    let run = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')).count();
    let length = text[..run].trim_end_matches('-').len();
    length + if text[length..].starts_with("[bot]") { "[bot]".len() } else { 0 }
}

/// A word takes in the signs inside it, so a path or a mail address is one token. Chinese and Japanese
/// have no spaces, so a word also ends where the script changes.
pub fn word_length(text: &str) -> usize {
    let is_cjk = text.starts_with(|c: char| c >= FIRST_CJK);
    let is_letter = |c: char| c.is_alphanumeric() && (c >= FIRST_CJK) == is_cjk;
    let joins = |at: usize, c: char| {
        matches!(c, '-' | '_' | '.' | '/' | '\'' | '’' | '@')
            && !is_cjk
            && text[at + c.len_utf8()..].starts_with(is_letter)
    };
    text.char_indices().find(|&(at, c)| !is_letter(c) && !joins(at, c)).map_or(text.len(), |(at, _)| at)
}

fn sig_list_length(rest: &str) -> Option<usize> {
    let list = rest.strip_prefix(SIG_LIST_START)?;
    let end = list.bytes().take(MAX_SIG_LIST).position(|byte| byte == b']')?;
    let after = list[end + 1..].trim_start_matches([' ', '.']);
    (after.is_empty() || after.starts_with(['\n', '('])).then_some(SIG_LIST_START.len() + end + 1)
}
