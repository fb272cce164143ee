//! A block's text as words, signs, references and people, and the questions that rules ask of them.

use std::iter::successors;
use std::ops::Range;

use super::refs::Citation;
use crate::parse::text::is_one_of;
use crate::parse::vocabulary::{DETERMINERS, PREPOSITIONS, PULL_REQUEST_WORDS, REFERENCE_NOUNS, SEE_WORDS};

/// No rule looks further than so many tokens, which keeps reading a block linear.
const REACH: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TokenKind {
    Word,
    Code,
    Sign(char),
    /// An index into `Tokens::refs`.
    Ref(usize),
    Person(NamedBy),
    /// `[SIG Node and Apps]` or `Courtesy of SIG Node`.
    Sigs,
    /// Before the first token and after the last.
    Edge,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NamedBy {
    /// `@a`, which may also be an annotation.
    Handle,
    /// `@a` as a link, which a generator may have made of an annotation.
    LinkedHandle,
    /// Markup for a user, such as Sphinx's `:user:`.
    Markup,
    /// A link to a profile, which may also be an organization's.
    Profile,
    /// "Thanks to" or the like before the name.
    Cue,
    /// The way in which the file signs its entries.
    Habit,
}

pub struct Tokens<'a> {
    pub text: &'a str,
    /// Each token's kind, its bytes in `text`, and how many brackets are open after it.
    list: Vec<(TokenKind, Range<usize>, usize)>,
    /// Also holds references that have no token, because they stand behind linked words.
    pub refs: Vec<Citation>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, list: Vec::with_capacity(text.len().min(4000) / 4), refs: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, kind: TokenKind, bytes: Range<usize>) {
        let depth = self.list.last().map_or(0, |last| last.2).saturating_add_signed(bracket_step(kind));
        self.list.push((kind, bytes, depth));
    }

    pub fn cite(&mut self, citation: Citation) -> TokenKind {
        self.refs.push(citation);
        TokenKind::Ref(self.refs.len() - 1)
    }

    /// Makes one token of each run.
    pub fn join(&mut self, runs: Vec<(Range<usize>, TokenKind)>) {
        for (run, kind) in &runs {
            (self.list[run.start].0, self.list[run.start].1.end) = (*kind, self.list[run.end - 1].1.end);
            self.list[run.start + 1..run.end].iter_mut().for_each(|token| token.0 = TokenKind::Edge);
        }
        if !runs.is_empty() {
            self.list.retain(|token| token.0 != TokenKind::Edge);
        }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn at(&self, index: usize) -> Token<'_> {
        Token { tokens: self, index }
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = Token<'_>> + Clone {
        self.within(0..self.len())
    }

    pub fn within(&self, run: Range<usize>) -> impl DoubleEndedIterator<Item = Token<'_>> + Clone {
        run.map(|index| self.at(index))
    }

    /// The tokens that start within these bytes.
    pub fn run_at(&self, bytes: Range<usize>) -> Range<usize> {
        let index_of = |offset: usize| self.list.partition_point(|token| token.1.start < offset);
        index_of(bytes.start)..index_of(bytes.end)
    }

    pub fn text_of(&self, run: Range<usize>) -> &'a str {
        if run.is_empty() { "" } else { &self.text[self.list[run.start].1.start..self.list[run.end - 1].1.end] }
    }
}

/// One token among its neighbours.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub tokens: &'a Tokens<'a>,
    pub index: usize,
}

impl<'a> Token<'a> {
    pub fn next(self) -> Self {
        Self { index: self.index.wrapping_add(1), ..self }
    }

    pub fn previous(self) -> Self {
        Self { index: self.index.wrapping_sub(1), ..self }
    }

    /// This token and those after it.
    pub fn onward(self) -> impl Iterator<Item = Self> + Clone {
        successors(Some(self), |token| Some(token.next())).take(REACH).take_while(|token| !token.is_edge())
    }

    /// The tokens before this one, the nearest first.
    pub fn earlier(self) -> impl Iterator<Item = Self> + Clone {
        successors(Some(self.previous()), |token| Some(token.previous())).take(REACH).take_while(|it| !it.is_edge())
    }

    /// The first token from here on that is not skipped. At most so many are.
    pub fn past(self, most: usize, is_skipped: impl Fn(Self) -> bool) -> Self {
        self.tokens.at(self.index + self.onward().take(most).take_while(|&token| is_skipped(token)).count())
    }

    #[inline]
    pub fn kind(self) -> TokenKind {
        self.tokens.list.get(self.index).map_or(TokenKind::Edge, |token| token.0)
    }

    #[inline]
    pub fn text(self) -> &'a str {
        self.tokens.list.get(self.index).map_or("", |token| &self.tokens.text[token.1.clone()])
    }

    /// Its text if it is a word, else "".
    #[inline]
    pub fn word(self) -> &'a str {
        if self.kind() == TokenKind::Word { self.text() } else { "" }
    }

    pub fn citation(self) -> Option<&'a Citation> {
        if let TokenKind::Ref(index) = self.kind() { Some(&self.tokens.refs[index]) } else { None }
    }

    pub fn named_by(self) -> Option<NamedBy> {
        if let TokenKind::Person(named_by) = self.kind() { Some(named_by) } else { None }
    }

    /// Whether it is one of these words, in any case.
    #[inline]
    pub fn is(self, words: &[&str]) -> bool {
        self.kind() == TokenKind::Word && is_one_of(self.text(), words)
    }

    #[inline]
    pub fn is_sign(self, signs: &str) -> bool {
        matches!(self.kind(), TokenKind::Sign(sign) if signs.chars().any(|listed| listed == sign))
    }

    pub fn is_any_sign(self) -> bool {
        matches!(self.kind(), TokenKind::Sign(_))
    }

    pub fn is_edge(self) -> bool {
        self.kind() == TokenKind::Edge
    }

    pub fn is_ref(self) -> bool {
        self.citation().is_some()
    }

    #[inline]
    pub fn is_person(self) -> bool {
        self.named_by().is_some()
    }

    /// What stands between the names of a list.
    pub fn is_joint(self) -> bool {
        self.is_sign(",&/、") || self.word() == "and"
    }

    pub fn is_capitalized(self) -> bool {
        self.text().trim_start_matches('@').starts_with(char::is_uppercase)
    }

    /// Whether no space stands after it.
    pub fn touches_next(self) -> bool {
        !self.tokens.text[self.tokens.list[self.index].1.end..].starts_with(char::is_whitespace)
    }

    /// 1 if it opens a bracket, -1 if it closes one.
    pub fn bracket_step(self) -> isize {
        bracket_step(self.kind())
    }

    pub fn is_in_brackets(self) -> bool {
        self.tokens.list[self.index].2 > 0
    }

    /// Whether "in #12" or "in pull request #12" starts here.
    pub fn cites_in(self) -> bool {
        self.word() == "in" && self.next().past(2, |it| it.is(PULL_REQUEST_WORDS)).is_ref()
    }

    /// After a sign or a reference, or with a capital that is not that of "PRs".
    pub fn starts_a_phrase(self) -> bool {
        let has_one_capital = self.is_capitalized() && !self.word().chars().skip(1).any(char::is_uppercase);
        self.index == 0 || self.previous().is_any_sign() || self.previous().is_ref() || has_one_capital
    }

    /// The token before a reference and the words that label it: the "in" of "in pull request #12".
    pub fn before_label(self) -> Self {
        let labels = self.earlier().take(2).take_while(|token| token.is(REFERENCE_NOUNS)).count();
        self.tokens.at(self.index - labels).previous()
    }

    /// After "in", "the" or "revert", a sentence is not whole without it. Nor is it after "in issue".
    pub fn is_in_a_sentence(self) -> bool {
        let before = self.before_label();
        match self.previous().is(REFERENCE_NOUNS) {
            true => before.is(PREPOSITIONS) && before.word() != "and",
            false => before.is(PREPOSITIONS) || before.is(SEE_WORDS) || before.is(DETERMINERS),
        }
    }
}

fn bracket_step(kind: TokenKind) -> isize {
    match kind {
        TokenKind::Sign('(' | '[' | '（') => 1,
        TokenKind::Sign(')' | ']' | '）') => -1,
        _ => 0,
    }
}
