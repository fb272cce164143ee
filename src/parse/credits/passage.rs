//! Takes one block apart into its prose and what its credits say.

use super::bounds::{self, Credit};
use super::names::{self, is_any_name, is_full_name};
use super::refs::{self, Citation, Place};
use super::roles::{self, Mention, Role};
use super::spelling::linked_advisories;
use super::tokens::{NamedBy, Token, TokenKind, Tokens};
use super::{Habits, lexer};
use crate::model::Ref;
use crate::parse::outline::{Block, BlockKind, Rich};
use crate::parse::text::{collapsed, push_collapsed, starts_with_phrase};
use crate::parse::vocabulary::CREDIT_LABELS;

#[derive(Debug, Default)]
pub struct Passage {
    /// The text without its credits.
    pub prose: String,
    pub has_credit: bool,
    /// Has a `(#1, @a)`, which generators put after a whole note.
    pub has_byline: bool,
    pub(super) refs: Vec<Citation>,
    pub(super) linked_advisories: Vec<Ref>,
    pub(super) mentions: Vec<Mention>,
    pub(super) sig_lists: Vec<String>,
    /// The tracker id that it starts with.
    pub(super) ticket: Option<String>,
}

impl Passage {
    /// `follows_text` tells a name that signs an entry from an emphasized label above one.
    pub fn read(block: &Block, follows_text: bool, habits: &Habits) -> Self {
        if block.kind == BlockKind::Verbatim {
            return Self { prose: block.rich.text.trim_matches('\n').trim_end().to_owned(), ..Self::default() };
        }
        let mut tokens = lexer::read(&block.rich, 0..block.rich.text.len());
        if follows_text && let Some(mention) = emphasized_names(&block.rich, &tokens) {
            return Self { mentions: vec![mention], has_credit: true, ..Self::default() };
        }
        refs::mark_other_projects(&mut tokens);
        names::mark_cued_names(&mut tokens);
        let opening = bounds::opening_credit(&tokens);
        let first = tokens.within(opening.run.clone()).find_map(Token::citation);
        let ticket = first.filter(|first| first.is_ticket()).map(|first| first.key.clone());
        // The titles of a tracker's issues speak of `@JvmStatic` far more often than of people.
        if ticket.is_some() {
            let annotations = tokens.all().filter(|it| it.named_by() == Some(NamedBy::Handle) && it.is_capitalized());
            tokens.join(annotations.map(|it| (it.index..it.index + 1, TokenKind::Code)).collect());
        }
        let signing_rule = habits.signing.mark_names(&mut tokens);
        let closing = bounds::closing_credit(&tokens, opening.run.end, &habits.signing);
        let closing = Credit { rule: signing_rule.unwrap_or(closing.rule), ..closing };
        let passage = Self::with_credits(tokens, opening, closing, habits);
        Self { ticket, linked_advisories: linked_advisories(&block.rich), ..passage }
    }

    fn with_credits(mut tokens: Tokens, opening: Credit, closing: Credit, habits: &Habits) -> Self {
        let bylines = bounds::bylines(&tokens);
        let text = opening.run.end..closing.run.start;
        let in_text = bylines.iter().filter(|run| text.start <= run.start && run.end <= text.end);
        let in_text = in_text.map(|run| Credit { run: run.clone(), rule: "named in brackets with a reference" });

        let (mut passage, mut places, mut done) = (Self::default(), Vec::new(), 0);
        for credit in [opening].into_iter().chain(in_text).chain([closing]) {
            passage.add_prose(tokens.text_of(done..credit.run.start));
            roles::add_mentions(&mut passage.mentions, &tokens, done..credit.run.start, None);
            roles::add_mentions(&mut passage.mentions, &tokens, credit.run.clone(), Some(&credit));
            for token in tokens.within(done..credit.run.end) {
                match (token.kind(), Some(&credit.run).filter(|run| token.index >= run.start)) {
                    (TokenKind::Sigs, Some(_)) => passage.sig_lists.push(token.text().to_owned()),
                    (TokenKind::Ref(cited), credit) => {
                        let byline = bylines.partition_point(|run| run.end <= token.index);
                        let is_in_a_byline = bylines.get(byline).is_some_and(|run| run.contains(&token.index));
                        places.push((cited, refs::place(token, &tokens.refs[cited], credit, is_in_a_byline, habits)));
                    }
                    _ => {}
                }
            }
            done = credit.run.end;
        }
        if text.end < tokens.len() {
            // "Related issues and pull requests on GitHub:" only labels the credit.
            if passage.prose.ends_with(':') && starts_with_phrase(&passage.prose, CREDIT_LABELS) {
                passage.prose.clear();
            }
            let kept = passage.prose.trim_end_matches([',', ';', '，', '–', '—', ' ']);
            passage.prose.truncate(kept.strip_suffix(" --").or(kept.strip_suffix(" -")).unwrap_or(kept).len());
        }
        // People, unlike generators, write "(#1 by @a)" after any line of a note.
        passage.has_byline = bylines.iter().any(|run| {
            tokens.at(run.end - 1).kind() == TokenKind::Sigs || !tokens.within(run.clone()).any(|it| it.word() == "by")
        });
        for (cited, (place, kind)) in places {
            (tokens.refs[cited].place, tokens.refs[cited].kind) = (place, kind);
        }
        passage.refs = tokens.refs.into_iter().filter(|found| !found.is_doubtful()).collect();
        passage.has_credit = passage.refs.iter().any(|found| found.place >= Place::Credit)
            || passage.mentions.iter().any(|mention| mention.role != Role::LikelyAuthor);
        passage
    }

    fn add_prose(&mut self, text: &str) {
        if !self.prose.is_empty() && text.starts_with(|c| !".,;:".contains(c)) {
            self.prose.push(' ');
        }
        push_collapsed(&mut self.prose, text);
    }
}

/// A paragraph such as `*Jo Doe*, *Al Roe*`.
fn emphasized_names(rich: &Rich, tokens: &Tokens) -> Option<Mention> {
    let text = rich.text.trim();
    let is_italic = rich.emphasized_start > 0 && rich.emphasized * 10 >= text.len() * 7 && !rich.has_bold;
    if !is_italic || text.ends_with([':', '!']) || !rich.code.is_empty() {
        return None;
    }
    let runs = names::listed(tokens, 0..tokens.len());
    let names: Vec<String> = runs.into_iter().flat_map(|run| names::spelled_in(tokens.text_of(run))).collect();
    let is_name = if text.ends_with('.') { is_full_name } else { is_any_name };
    let mention =
        Mention { names, role: Role::Author, rule: "named in italics below the note", evidence: collapsed(text) };
    Some(mention).filter(|it| !it.names.is_empty() && it.names.iter().all(|name| is_name(name)))
}
