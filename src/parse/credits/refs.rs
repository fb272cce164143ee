//! References to pull requests, issues and commits: whose they are, and how surely they name their entry.

use std::ops::Range;

use super::Habits;
use super::names::is_common_word;
use super::tokens::{Token, TokenKind, Tokens};
use crate::model::{Ref, RefKind};
use crate::parse::text::{is_number, is_one_of};
use crate::parse::vocabulary::*;

/// How many tokens before a pull request a word may blame it.
const BLAME_REACH: usize = 8;

/// Where a reference stands, the most telling place last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Mentioned,
    /// A pull request that the sentence points to, as in "see PR-4".
    Pointed,
    /// In brackets within the text, or behind linked words.
    Aside,
    Credit,
    Byline,
}

/// A reference as one block writes it. The whole entry decides whether it is the entry's own.
#[derive(Debug, Clone)]
pub struct Citation {
    /// None for `#12`, which may be a pull request or an issue.
    pub kind: Option<RefKind>,
    pub repo: Option<String>,
    pub key: String,
    pub url: Option<String>,
    pub place: Place,
}

impl Citation {
    pub fn new(kind: Option<RefKind>, repo: Option<&str>, key: &str) -> Self {
        Self { kind, repo: repo.map(str::to_owned), key: key.to_owned(), url: None, place: Place::Mentioned }
    }

    pub fn is_ticket(&self) -> bool {
        self.kind == Some(RefKind::Issue) && !is_number(&self.key)
    }

    pub fn is_commit(&self) -> bool {
        self.kind == Some(RefKind::Commit)
    }

    /// In the midst of a sentence, seven hex digits or `ARM-64` are as likely to be something else.
    pub fn is_doubtful(&self) -> bool {
        let is_short_ticket = self.is_ticket() && self.key.rsplit('-').next().is_some_and(|number| number.len() < 3);
        self.url.is_none() && self.place == Place::Mentioned && (self.is_commit() || is_short_ticket)
    }

    pub fn resolve(&self, habits: &Habits, is_own: bool) -> Ref {
        let kind = self.kind.unwrap_or(if is_own { RefKind::Pr } else { RefKind::Issue });
        let repo = self.repo.as_ref().filter(|repo| !habits.is_own_repository(repo)).cloned();
        let found = Ref { kind, repo, key: self.key.clone(), url: None, is_own };
        Ref { url: self.url.clone().or_else(|| habits.repository.as_ref()?.link(&found, self.kind)), ..found }
    }
}

/// Gives the numbers of "(Wick Pull #79)", "see Wick issue 79" and "(upstream #79)" to the project that they name.
pub fn mark_other_projects(tokens: &mut Tokens) {
    let mut runs = Vec::new();
    for index in 0..tokens.len() {
        let number = tokens.at(index);
        let TokenKind::Ref(cited) = number.kind() else { continue };
        let Citation { url: None, repo: None, key, kind, .. } = &tokens.refs[cited] else { continue };
        let name = number.before_label();
        let has_label = number.previous().is(REFERENCE_NOUNS) || number.text().contains(' ');
        let is_name = name.kind() == TokenKind::Word && name.is_capitalized() && !is_common_word(name.word());
        let is_a_project = has_label && is_name && !name.is_credit_word() && !name.word().ends_with("ed");
        // "Add a hook to Lamp PR #12" ends in its own credit, unlike "due to Lamp issue #12".
        let is_an_object = name.previous().word() == "to" && !name.previous().previous().is(&["due", "related"]);
        let is_introduced =
            name.previous().bracket_step() > 0 || (name.previous().is(WORDS_BEFORE_ANOTHER_PROJECT) && !is_an_object);
        if is_number(key)
            && ((is_a_project && is_introduced) || (name.is(OTHER_PROJECTS) && (has_label || is_introduced)))
        {
            let kind = kind.or(kind_of_label(name.next().word()).flatten()).or(Some(RefKind::Issue));
            runs.push((name.index..index + 1, number.kind()));
            tokens.refs[cited] = Citation::new(kind, Some(name.word()), key);
        }
    }
    tokens.join(runs);
}

/// The place and the kind of the reference at `token`, which may stand in a credit and in a byline.
pub fn place(
    token: Token,
    found: &Citation,
    credit: Option<&Range<usize>>,
    is_in_a_byline: bool,
    habits: &Habits,
) -> (Place, Option<RefKind>) {
    if let Some(credit) = credit {
        // The words since the last stop say what it is: "closes #1 and #2; see #3".
        let phrase = token.earlier().take_while(|it| it.index >= credit.start && !it.is_sign("();."));
        let mut words = phrase.filter(|it| !["", "and"].contains(&it.word()));
        if !words.clone().take_while(|word| !word.is(&["by", "in"])).any(|word| word.is(SEE_WORDS)) {
            let place = if is_in_a_byline { Place::Byline } else { Place::Credit };
            return (place, kind_in_credit(token, found, words.next().map_or("", Token::word), credit));
        }
    } else if token.is_in_brackets() && !found.is_commit() && !token.is_in_a_sentence() {
        let follows_a_word = !["", "PR"].contains(&token.previous().word());
        return (Place::Aside, found.kind.or(follows_a_word.then_some(RefKind::Issue)));
    }
    let is_pull = found.kind == Some(RefKind::Pr) || token.previous().is(PULL_REQUEST_WORDS);
    let is_ours = found.repo.as_ref().is_none_or(|repo| habits.is_own_repository(repo));
    let is_blamed = || token.earlier().take(BLAME_REACH).any(|word| word.is(BLAMING_WORDS));
    let is_own = is_pull && is_ours && token.before_label().is(WORDS_BEFORE_OWN_PULL_REQUEST) && !is_blamed();
    (if is_own { Place::Pointed } else { Place::Mentioned }, found.kind)
}

fn kind_in_credit(token: Token, found: &Citation, label: &str, credit: &Range<usize>) -> Option<RefKind> {
    // Tools that list commits link the `(#12)` of a squashed pull request as an issue.
    let is_squashed = || {
        token.previous().is_sign("(")
            && token.tokens.within(credit.clone()).filter_map(Token::citation).any(Citation::is_commit)
    };
    match found.kind {
        None if is_one_of(label, CLOSING_WORDS) => Some(RefKind::Issue),
        Some(RefKind::Issue) if !found.is_ticket() && (is_one_of(label, PULL_REQUEST_WORDS) || is_squashed()) => {
            Some(RefKind::Pr)
        }
        kind => kind,
    }
}
