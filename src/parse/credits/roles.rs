//! What the people whom a block names did: make the change, or only report the need for it.

use std::ops::Range;

use self::Role::{Author, LikelyAuthor, Reporter};
use super::bounds::Credit;
use super::names;
use super::tokens::{NamedBy, Token, Tokens};
use crate::parse::text::{collapsed, is_one_of};
use crate::parse::vocabulary::*;

/// How far from the names the words about their part may stand.
const MAX_ROLE_TOKENS: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Author,
    /// Only hinted at, as in "a change by @a fixes it". Counts if the entry has no other author.
    LikelyAuthor,
    Reporter,
}

/// People who are named together, and why they have their role.
#[derive(Debug)]
pub struct Mention {
    pub names: Vec<String>,
    pub role: Role,
    pub rule: &'static str,
    pub evidence: String,
}

/// The first and the last person of a list such as "A, B and C".
#[derive(Clone, Copy)]
struct People<'a> {
    first: Token<'a>,
    last: Token<'a>,
}

/// A rule gives the token that it went by.
type Rule = (Role, &'static str, for<'a> fn(People<'a>) -> Option<Token<'a>>);

/// These hold wherever the names stand. Other people in a credit are authors.
const REPORTER_RULES: &[Rule] = &[
    (Reporter, "only a reporter: thanked for a report", |people| only_reported(people.words_after())?),
    (Reporter, "only a reporter: named after a word such as \"reported\"", follows_a_report),
];
/// For names in the midst of the text. Generators link whatever starts with `@`, so a link alone proves little.
const TEXT_RULES: &[Rule] = &[
    (Author, "named after a word of thanks or of work", follows_a_cue),
    (LikelyAuthor, "named after \"by\", or linked after a word of work", follows_by),
    (LikelyAuthor, "marked up as a user", |people| people.is(NamedBy::Markup).then_some(people.first)),
    (LikelyAuthor, "a handle after a reference or in brackets", is_set_off),
    (LikelyAuthor, "a linked handle that opens or ends a sentence", is_linked_signer),
];

/// Adds the mentions among these tokens, which are a credit or else text.
pub fn add_mentions(mentions: &mut Vec<Mention>, tokens: &Tokens, run: Range<usize>, credit: Option<&Credit>) {
    let mut start = run.start;
    while let Some(first) = tokens.within(start..run.end).find(|token| token.is_person()) {
        let list = tokens.within(first.index..run.end).take_while(|token| token.is_person() || token.is_joint());
        let list = list.filter(|token| token.is_person());
        let people = People { first, last: list.clone().last().unwrap_or(first) };
        start = people.last.index + 1;
        let first_of = |rules: &[Rule]| {
            let (role, rule, word) =
                rules.iter().find_map(|&(role, rule, applies)| Some((role, rule, applies(people)?)))?;
            Some((role, rule, first.index.min(word.index)..start.max(word.index + 1)))
        };
        let verdict = first_of(REPORTER_RULES).or_else(|| match credit {
            Some(credit) => Some((Author, credit.rule, run.clone())),
            None => first_of(TEXT_RULES),
        });
        if let Some((role, rule, words)) = verdict {
            let mut names: Vec<String> = list.flat_map(|person| names::spelled_in(person.text())).collect();
            names.retain(|name| role != LikelyAuthor || !is_one_of(name, NOT_HANDLES));
            mentions.push(Mention { names, role, rule, evidence: collapsed(tokens.text_of(words)) });
        }
    }
}

impl<'a> People<'a> {
    fn is(self, named_by: NamedBy) -> bool {
        self.first.named_by() == Some(named_by)
    }

    /// The words of "for the report", also after an employer: "Jo Doe of Acme for the report".
    fn words_after(self) -> impl Iterator<Item = Token<'a>> {
        let sentence = self.last.next().onward().take(MAX_ROLE_TOKENS);
        // "Patch by" and the like are about the next person.
        let own = sentence.take_while(|it| !it.is_person() && !it.is_sign(".!;") && it.next().word() != "by");
        own.skip_while(|it| it.word() != "for")
    }
}

/// None if the words name no part in the work at all. Else the word for a report, if they name no greater part.
fn only_reported<'a>(words: impl Iterator<Item = Token<'a>>) -> Option<Option<Token<'a>>> {
    let is_the_issue = |word: &Token| {
        word.is(&["issue"]) && word.previous().is(DETERMINERS) && word.previous().previous().word() == "for"
    };
    let parts = Vec::from_iter(words.filter(|it| it.is(AUTHOR_WORDS) || it.is(REPORTER_WORDS) || is_the_issue(it)));
    parts.first().map(|&first| (!parts.iter().any(|word| word.is(AUTHOR_WORDS))).then_some(first))
}

/// "Reported by A" or "report credit: A", but not "reported and fixed by A".
fn follows_a_report(people: People<'_>) -> Option<Token<'_>> {
    let is_link = |it: &Token| it.is(CUE_JOINTS) || it.is_sign(":");
    let verb = people.first.earlier().take(MAX_ROLE_TOKENS).take_while(is_link).last()?.previous();
    // Words count only as far as "and" joins them: the "Fix" of "Fix bug found by" is the entry's own verb.
    let is_part = |it: Token| it.is(AUTHOR_WORDS) || it.is(REPORTER_WORDS);
    let is_joined = |&it: &Token| it.is_joint() || (is_part(it) && (it.index == verb.index || it.next().is_joint()));
    let word = only_reported(verb.next().earlier().take(MAX_ROLE_TOKENS).take_while(is_joined))??;
    // In "Fix service discovery by @a" and "Warn when not found by @a in #12", the word before "by" ends the title.
    let is_introduced = verb.starts_a_phrase() || verb.previous().word() == "as" || verb.word() == "reported";
    let is_passive = verb.is(PASSIVE_VERBS) && !people.last.next().cites_in();
    let ends_a_title = people.first.previous().word() == "by" && !is_introduced && !is_passive;
    (!ends_a_title && only_reported(people.words_after()).is_none()).then_some(word)
}

fn follows_a_cue(people: People<'_>) -> Option<Token<'_>> {
    let is_cue = |it: &Token| it.is(THANKS_CUES) || it.next().is(WORK_JOINTS);
    people.is(NamedBy::Cue).then(|| people.first.earlier().find(is_cue).unwrap_or(people.first))
}

fn follows_by(people: People<'_>) -> Option<Token<'_>> {
    let word = people.first.previous();
    let is_by = word.word() == "by" && !word.previous().is(PASSIVE_VERBS);
    (is_by || ((word.word() == "from" || word.is(WORK_WORDS)) && people.is(NamedBy::LinkedHandle))).then_some(word)
}

fn is_set_off(people: People<'_>) -> Option<Token<'_>> {
    let sign = Some(people.first.previous()).filter(|it| it.is_any_sign() && !people.is(NamedBy::Profile))?;
    // In "[#12] @Retry is lost", an annotation starts the sentence.
    let is_subject = people.first.is_capitalized() && people.last.next().word().starts_with(char::is_lowercase);
    let follows_a_credit = (sign.previous().is_ref() || sign.previous().is_sign(")")) && !is_subject;
    (follows_a_credit || people.first.is_in_brackets()).then_some(sign)
}

/// "@a added a flag", or "Add a flag @a".
fn is_linked_signer(people @ People { first, last }: People<'_>) -> Option<Token<'_>> {
    let is_subject = first.previous().word().is_empty() && last.next().word().ends_with("ed");
    let is_last = last.next().is_edge() && !first.is_in_a_sentence();
    (people.is(NamedBy::LinkedHandle) && (is_subject || is_last)).then_some(first)
}
