//! Cuts a block's text into words, signs, references and people.

use std::ops::Range;

use super::refs::{self, Citation, Place};
use super::spelling::{
    handle_length, is_github_id, number_at, plain_word_length, sig_list_length, word_length, worded_number,
};
use crate::model::RefKind;
use crate::parse::outline::{Link, Rich, Target};
use crate::parse::text::{is_number, is_one_of};
use crate::parse::vocabulary::NOT_HANDLES;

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
    /// `@a` as a link or a role.
    LinkedHandle,
    /// A link to a profile, which may also be an organization's.
    Profile,
    /// A name after "thanks to" or the like.
    Cue,
}

pub struct Person {
    pub name: String,
    pub named_by: NamedBy,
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
    pub fn word(&self, index: usize) -> &'a str {
        self.list
            .get(index)
            .filter(|token| token.kind == TokenKind::Word)
            .map_or("", |token| &self.text[token.range.clone()])
    }

    pub fn person(&mut self, name: &str, named_by: NamedBy) -> TokenKind {
        self.people.push(Person { name: name.to_owned(), named_by });
        TokenKind::Person(self.people.len() - 1)
    }

    fn reference(&mut self, found: Citation) -> TokenKind {
        self.refs.push(found);
        TokenKind::Ref(self.refs.len() - 1)
    }

    fn push(&mut self, kind: TokenKind, range: Range<usize>) {
        self.list.push(Token { kind, range });
    }

    fn read_link(&mut self, link: &Link, has_code: bool) {
        let label = self.text[link.range.clone()].trim();
        let kind = match &link.target {
            Target::User => Some(self.person(label.trim_start_matches('@'), NamedBy::LinkedHandle)),
            Target::Url(url) => self.linked_person(label, url).or_else(|| self.linked_ref(label, url)),
            role => {
                let first = self.refs.len();
                self.read_prose(link.range.clone());
                let kind = if *role == Target::Issue { RefKind::Issue } else { RefKind::Pr };
                return self.refs[first..].iter_mut().for_each(|found| found.kind = Some(kind));
            }
        };
        if let Some(kind) = kind {
            return self.push(kind, link.range.clone());
        }
        self.refs.extend(link.url().and_then(refs::from_url).map(|found| {
            let names_a_change = found.kind != Some(RefKind::Issue);
            Citation { place: if names_a_change { Place::Aside } else { Place::Mentioned }, ..found }
        }));
        if has_code { self.push(TokenKind::Code, link.range.clone()) } else { self.read_prose(link.range.clone()) }
    }

    fn linked_person(&mut self, label: &str, url: &str) -> Option<TokenKind> {
        match label.strip_prefix('@') {
            Some(handle) => (handle_length(handle) == handle.trim_end_matches('-').len() && !handle.is_empty())
                .then(|| self.person(handle, NamedBy::LinkedHandle)),
            None if label.starts_with('#') || label.starts_with("http") || label.split(' ').count() > 4 => None,
            None => refs::profile(url).map(|_| self.person(label, NamedBy::Profile)),
        }
    }

    /// A link whose label is an id. Where the two disagree, the URL is right: labels are typed by hand.
    fn linked_ref(&mut self, label: &str, url: &str) -> Option<TokenKind> {
        let id =
            label.trim_matches(['(', ')', '[', ']']).rsplit(' ').next().filter(|_| label.split(' ').count() <= 3)?;
        let number = id.rsplit(['#', '!', '-']).next().filter(|number| {
            is_number(number) && (id.contains(['#', '!']) || id.len() == number.len() || is_github_id(id))
        });
        let is_id = number.is_some()
            || refs::is_ticket(id)
            || refs::is_hash(id)
            || label == url
            || is_one_of(label, &["pr", "commit", "issue", "mr"]);
        let found = match refs::from_url(url).filter(|_| is_id) {
            Some(found) if refs::is_ticket(id) && !is_github_id(id) && found.key != id => {
                Citation { url: found.url, ..Citation::new(Some(RefKind::Issue), None, id) }
            }
            Some(found) => found,
            None => {
                let key = number
                    .filter(|_| id.contains('#') || url.ends_with(id))
                    .or(Some(id).filter(|id| refs::is_ticket(id)))?;
                let kind =
                    (!url.contains("/pr") && !url.contains("/pull") && !url.is_empty()).then_some(RefKind::Issue);
                Citation {
                    url: Some(url.to_owned()).filter(|url| url.contains("://")),
                    ..Citation::new(kind, None, key)
                }
            }
        };
        if let Some(other) =
            number.filter(|number| is_number(&found.key) && !found.key.starts_with(number) && id.contains('#'))
        {
            self.refs.push(Citation::new(None, found.repo.as_deref(), other));
        }
        Some(self.reference(found))
    }

    fn read_prose(&mut self, range: Range<usize>) {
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
                    Some(number) => (
                        self.reference(Citation::new((first == '!').then_some(RefKind::Pr), None, number)),
                        1 + number.len(),
                    ),
                    None => sign,
                }
            }
            '[' => sig_list_length(rest).map_or(sign, |length| (TokenKind::Sigs, length)),
            'C' if rest.starts_with("Courtesy of SIG ") => {
                (TokenKind::Sigs, rest.find(['\n', '(']).unwrap_or(rest.len()))
            }
            'h' if rest.starts_with("https://") || rest.starts_with("http://") => {
                let url = rest
                    .split(|c: char| !c.is_ascii_graphic() || "<>\"()[]".contains(c))
                    .next()
                    .unwrap_or(rest)
                    .trim_end_matches(['.', ',', ';', ':', '!']);
                (refs::from_url(url).map_or(TokenKind::Word, |found| self.reference(found)), url.len())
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
        let word = &rest[..word_length(rest)];
        if let Some(number) = rest[word.len()..].strip_prefix('#').and_then(number_at).filter(|_| word.is_ascii()) {
            let found = match word.to_ascii_lowercase().as_str() {
                "gh" | "github" => Citation::new(None, None, number),
                "pr" | "pull" | "mr" => Citation::new(Some(RefKind::Pr), None, number),
                "issue" | "bug" | "closes" | "fixes" | "fix" | "fixed" => {
                    Citation::new(Some(RefKind::Issue), None, number)
                }
                "pkcs" => return (TokenKind::Word, word.len() + 1 + number.len()),
                _ => Citation::new((!word.contains('/')).then_some(RefKind::Issue), Some(word), number),
            };
            return (self.reference(found), word.len() + 1 + number.len());
        }
        if let Some((kind, number, length)) = worded_number(word, &rest[word.len()..]) {
            return (self.reference(Citation::new(Some(kind), None, number)), length);
        }
        let kind = match word.as_bytes()[word.len() - 1] {
            b'0'..=b'9' if is_github_id(word) => self.reference(Citation::new(None, None, &word[3..])),
            b'0'..=b'9' if refs::is_ticket(word) => self.reference(Citation::new(Some(RefKind::Issue), None, word)),
            _ if refs::is_hash(word) && !is_number(word) && word.contains(|c: char| c.is_ascii_digit()) => {
                self.reference(Citation::new(Some(RefKind::Commit), None, word))
            }
            _ => TokenKind::Word,
        };
        (kind, word.len())
    }
}
