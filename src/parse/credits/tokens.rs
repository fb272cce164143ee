//! Cuts a block's text into words, signs, references and people.

use std::ops::Range;

use super::refs::{self, Citation};
use super::spelling::{
    github_id, handle_length, is_colour, labelled_number, number_at, plain_word_length, sig_list_length, word_length,
};
use super::urls;
use crate::model::RefKind;
use crate::parse::outline::Rich;
use crate::parse::text::{is_number, is_one_of};
use crate::parse::vocabulary::{NOT_HANDLES, SIG_COURTESY};

const MAX_HANDLE: usize = 39;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TokenKind {
    Word,
    Code,
    Sign(char),
    /// An index into `Tokens::refs`.
    Ref(usize),
    /// An index into `Tokens::people`.
    Person(usize),
    /// `[SIG Node and Apps]` or `Courtesy of SIG Node`.
    Sigs,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NamedBy {
    /// `@a`, which may also be an annotation.
    Handle,
    /// `@a` as a link, which a generator may have made of an annotation.
    LinkedHandle,
    /// A role such as Sphinx's `:user:`.
    Role,
    /// A link to a profile, which may also be an organization's.
    Profile,
    /// A name after "thanks to" or the like.
    Cue,
}

pub struct Person {
    pub name: String,
    pub named_by: NamedBy,
    pub is_reporter: bool,
}

pub struct Tokens<'a> {
    pub text: &'a str,
    pub list: Vec<Token>,
    /// Also holds references that have no token, because they stand behind linked prose.
    pub refs: Vec<Citation>,
    pub people: Vec<Person>,
}

impl<'a> Tokens<'a> {
    pub fn of(rich: &'a Rich) -> Self {
        let mut tokens = Self {
            text: &rich.text,
            list: Vec::with_capacity(rich.text.len().min(4000) / 4),
            refs: Vec::new(),
            people: Vec::new(),
        };
        let (mut code, mut at) = (rich.code.iter().peekable(), 0);
        for link in rich.links.iter().map(Some).chain([None]) {
            let end = link.map_or(rich.text.len(), |link| link.range.start);
            while let Some(span) = code.next_if(|span| span.start < end) {
                tokens.read_prose(at..span.start.max(at));
                if span.end > at {
                    tokens.push(TokenKind::Code, span.start.max(at)..span.end);
                    at = span.end;
                }
            }
            tokens.read_prose(at..end.max(at));
            if let Some(link) = link.filter(|link| link.range.start >= at) {
                let has_code = code.peek().is_some_and(|span| span.start < link.range.end);
                tokens.read_link(link, has_code);
                at = link.range.end;
            }
        }
        tokens
    }

    pub fn kind(&self, index: usize) -> Option<TokenKind> {
        self.list.get(index).map(|token| token.kind)
    }

    /// The token's text if it is a word, else "".
    #[inline]
    pub fn word(&self, index: usize) -> &'a str {
        self.list
            .get(index)
            .filter(|token| token.kind == TokenKind::Word)
            .map_or("", |token| &self.text[token.range.clone()])
    }

    pub fn is_person(&self, index: usize) -> bool {
        matches!(self.kind(index), Some(TokenKind::Person(_)))
    }

    /// Whether "in #12" starts here.
    pub fn cites_in(&self, index: usize) -> bool {
        self.word(index) == "in" && matches!(self.kind(index + 1), Some(TokenKind::Ref(_)))
    }

    pub fn person(&mut self, name: &str, named_by: NamedBy) -> TokenKind {
        self.people.push(Person { name: name.to_owned(), named_by, is_reporter: false });
        TokenKind::Person(self.people.len() - 1)
    }

    pub(super) fn reference(&mut self, found: Citation) -> TokenKind {
        self.refs.push(found);
        TokenKind::Ref(self.refs.len() - 1)
    }

    pub(super) fn push(&mut self, kind: TokenKind, range: Range<usize>) {
        self.list.push(Token { kind, range });
    }

    pub(super) fn read_prose(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            if self.text.as_bytes()[at].is_ascii_whitespace() {
                at += 1;
                continue;
            }
            let rest = &self.text[at..range.end];
            let (kind, length) = match plain_word_length(rest) {
                Some(length) => (TokenKind::Word, length),
                None => self.read_token(rest, &self.text[..at]),
            };
            self.push(kind, at..at + length);
            at += length;
        }
    }

    fn read_token(&mut self, rest: &str, before: &str) -> (TokenKind, usize) {
        let first = rest.chars().next().unwrap_or(' ');
        let sign = (TokenKind::Sign(first), first.len_utf8());
        match first {
            '@' if !before.ends_with(|c: char| c.is_ascii_alphanumeric() || "@/\\'\"".contains(c)) => {
                self.read_handle(&rest[1..]).unwrap_or(sign)
            }
            '#' | '!' if !before.ends_with(|c: char| c == '&' || (first == '!' && c.is_alphanumeric())) => {
                match number_at(&rest[1..]) {
                    Some(number) if first == '#' && is_colour(number, before) => (TokenKind::Word, 1 + number.len()),
                    Some(number) => (
                        self.reference(Citation::new((first == '!').then_some(RefKind::Pr), None, number)),
                        1 + number.len(),
                    ),
                    None => sign,
                }
            }
            '[' => sig_list_length(rest).map_or(sign, |length| (TokenKind::Sigs, length)),
            'C' if rest.starts_with(SIG_COURTESY) => (TokenKind::Sigs, rest.find(['\n', '(']).unwrap_or(rest.len())),
            'h' if rest.starts_with("https://") || rest.starts_with("http://") => {
                let url = rest
                    .split(|c: char| !c.is_ascii_graphic() || "<>\"()[]".contains(c))
                    .next()
                    .unwrap_or(rest)
                    .trim_end_matches(['.', ',', ';', ':', '!']);
                (urls::citation(url).map_or(TokenKind::Word, |found| self.reference(found)), url.len())
            }
            _ if first.is_alphanumeric() => self.read_word(rest),
            _ => sign,
        }
    }

    fn read_handle(&mut self, rest: &str) -> Option<(TokenKind, usize)> {
        let (handle, after) = rest.split_at(handle_length(rest));
        // `@scope/package`, `@tf.function`, `@file:JvmName` and `@Suppress(…)` are code.
        let is_code = match after.as_bytes() {
            [b'/' | b'.' | b':', next, ..] => next.is_ascii_alphanumeric() || *next == b'*',
            [b'(' | b'@' | b'=', ..] => true,
            _ => false,
        };
        let is_person = !handle.is_empty()
            && handle.len() <= MAX_HANDLE
            && !is_code
            && !is_number(handle)
            && !is_one_of(handle, NOT_HANDLES);
        is_person.then(|| (self.person(handle, NamedBy::Handle), 1 + handle.len()))
    }

    fn read_word(&mut self, rest: &str) -> (TokenKind, usize) {
        let (word, after) = rest.split_at(word_length(rest));
        if let Some((citation, length)) = labelled_number(word, after) {
            return (citation.map_or(TokenKind::Word, |citation| self.reference(citation)), length);
        }
        let ends_in_a_digit = word.ends_with(|c: char| c.is_ascii_digit());
        let citation = match github_id(word) {
            Some((kind, number)) => Citation::new(kind, None, number),
            None if ends_in_a_digit && refs::is_ticket(word) => Citation::new(Some(RefKind::Issue), None, word),
            None if refs::is_hash(word) && !is_number(word) && word.contains(|c: char| c.is_ascii_digit()) => {
                Citation::new(Some(RefKind::Commit), None, word)
            }
            None => return (TokenKind::Word, word.len()),
        };
        (self.reference(citation), word.len())
    }
}
