//! Where the credits of a block start and end.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::refs::Citation;
use super::signing::Signing;
use super::tokens::{NamedBy, Token, TokenKind, Tokens};
use crate::model::RefKind;
use crate::parse::vocabulary::*;

pub struct Credit {
    pub run: Range<usize>,
    /// Why the people in it are authors.
    pub rule: &'static str,
}

/// A token that nothing but references, people and the words of credits follow.
struct Case<'a> {
    token: Token<'a>,
    /// The index of the first token after the opening credit.
    text_start: usize,
    signing: &'a Signing,
}

type Rule = (&'static str, fn(&Case) -> bool);

/// A closing credit may start where one of these shows that the text before it is whole.
const CLOSING_RULES: &[Rule] = &[
    ("named in closing brackets", opens_brackets),
    ("named after a list of SIGs", |case| case.token.kind() == TokenKind::Sigs),
    ("named after a closing reference", is_reference_after_the_text),
    ("named after the note's last sentence", is_person_after_a_stop),
    ("named after the text, with no word between", is_handle_after_the_text),
    ("named after a closing \"by\"", is_by_before_a_name),
    ("named after the pull request's address", is_in_before_an_address),
    ("thanked at the note's end", thanks_somebody),
    ("named in a closing credit", starts_a_credit_sentence),
];

/// `#12: `, `KT-1, KT-2 ` or `#12 abc1234 Thanks @a! - `. It is empty if the block starts with its text.
pub fn opening_credit(tokens: &Tokens) -> Credit {
    let (mut end, mut has_mark, mut is_labelled) = (0, false, false);
    for token in tokens.at(0).onward() {
        let next = token.next();
        // In "KT-1 @Nullable is lost", the handle is the sentence's first word.
        let runs_on = next.word().starts_with(char::is_lowercase) && next.word() != "and";
        match token.kind() {
            TokenKind::Ref(_) => has_mark = true,
            TokenKind::Person(_) if is_labelled || (has_mark && !runs_on) => has_mark = true,
            TokenKind::Sign('-') if has_mark && next.is_person() && next.next().is_sign("-") => {}
            TokenKind::Sign(sign @ (':' | '-' | '–' | '—' | '：')) if has_mark && !token.is_in_brackets() => {
                // Two hyphens are a dash, but `-x` and `--help` start the text.
                let last = if token.touches_next() && next.is_sign("-") { next } else { token };
                if (sign != '-' && last.index == token.index) || !last.touches_next() {
                    end = last.index + 1;
                }
                break;
            }
            TokenKind::Sign('.') if has_mark && end == token.index && !token.touches_next() => {
                end += 1;
                break;
            }
            TokenKind::Sign('(' | '[') if end == 0 || next.is_ref() || next.is_person() => {}
            TokenKind::Sign(')' | ']' | ',' | '/' | '!' | '&') if has_mark => {}
            TokenKind::Sign('+') if next.is_ref() => {}
            // "#12 and #13 Fix a leak", but not "#12 and #13 were reverted".
            TokenKind::Word if token.word() == "and" && next.is_ref() && next.next().is_capitalized() => {}
            TokenKind::Word if token.is(OPENING_WORDS) => is_labelled = true,
            _ => break,
        }
        if has_mark && !token.is_in_brackets() && !is_labelled {
            end = next.index;
        }
    }
    // "#12 was reverted" starts with its subject.
    let is_subject = end == 1 && (AUXILIARIES.contains(&tokens.at(1).word()) || tokens.at(1).word() == "and");
    Credit { run: 0..if is_subject || end == tokens.len() { 0 } else { end }, rule: "named in an opening credit" }
}

/// The longest credit that ends the block. It may be empty.
pub fn closing_credit(tokens: &Tokens, text_start: usize, signing: &Signing) -> Credit {
    let mut credit = Credit { run: tokens.len()..tokens.len(), rule: "" };
    let (mut depth, mut has_mark) = (0, false);
    for token in tokens.at(tokens.len()).earlier().take_while(|it| it.index >= text_start && it.fits_a_credit()) {
        depth += token.bracket_step();
        let is_a_call = token.is_sign("(") && token.next().bracket_step() < 0;
        if depth > 0 || is_a_call {
            break;
        }
        has_mark |= token.is_ref() || token.is_person() || token.kind() == TokenKind::Sigs;
        let case = Case { token, text_start, signing };
        if let Some((rule, _)) = CLOSING_RULES.iter().find(|(_, applies)| has_mark && depth == 0 && applies(&case)) {
            credit = Credit { run: token.index..tokens.len(), rule };
        }
    }
    // The "Added" of a sentence "Added by @a" is part of the credit.
    let verb = tokens.at(credit.run.start).previous();
    let starts_a_sentence = (verb.index == 0 || verb.previous().is_sign(".")) && verb.index >= text_start;
    credit.run.start -= usize::from(starts_a_sentence && verb.word().ends_with("ed") && verb.next().word() == "by");
    credit
}

/// Each `(#1, @a)`, with the `[SIG X]` after it.
pub fn bylines(tokens: &Tokens) -> Vec<Range<usize>> {
    let byline = |open: Token| {
        let close = open.next().past(usize::MAX, |token| token.fits_a_credit() && !token.is_sign("()"));
        let inside = || tokens.within(open.index + 1..close.index);
        let has_account = inside().filter_map(Token::named_by).any(|named_by| named_by != NamedBy::Habit);
        let end = close.next().past(1, |token| token.kind() == TokenKind::Sigs);
        (close.is_sign(")") && has_account && inside().any(Token::is_ref)).then_some(open.index..end.index)
    };
    tokens.all().filter(|token| token.kind() == TokenKind::Sign('(')).filter_map(byline).collect()
}

impl Token<'_> {
    pub fn is_credit_word(self) -> bool {
        static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
            FxHashSet::from_iter([CREDIT_WORDS, CLOSING_WORDS, SEE_WORDS, THANKS_CUES, WORK_WORDS].concat())
        });
        WORDS.contains(self.word().to_ascii_lowercase().as_str())
    }

    fn fits_a_credit(self) -> bool {
        match self.kind() {
            TokenKind::Word => self.is_credit_word(),
            kind => kind != TokenKind::Code && !self.is_sign("\"'`*_=<>{}%$"),
        }
    }
}

impl Case<'_> {
    fn follows_a_stop(&self) -> bool {
        let previous = self.token.previous();
        // `peek()` ends no sentence, and `--help` and `.github` start none.
        let is_code = previous.is_sign(")") && previous.previous().is_sign("(")
            || previous.is_sign("-.") && previous.touches_next() && !self.token.word().is_empty();
        self.token.index == self.text_start || (previous.is_sign(".,;!-–—。，)") && !is_code)
    }

    fn starts_a_sentence(&self) -> bool {
        self.follows_a_stop() && (self.token.index > self.text_start || self.text_start == 0)
    }
}

fn opens_brackets(&Case { token, .. }: &Case) -> bool {
    let mut inside = token.onward().take_while(|it| it.bracket_step() >= 0);
    let may_be_a_link = || token.is_sign("[") && token.next().named_by() != Some(NamedBy::Habit);
    token.bracket_step() > 0
        && inside.any(|it| it.is_ref() || it.is_person())
        && !(may_be_a_link() && token.is_in_a_sentence())
}

fn is_reference_after_the_text(case: &Case) -> bool {
    match case.token.citation() {
        Some(found @ Citation { url: None, .. }) if found.is_commit() => false,
        Some(found @ Citation { url: None, .. }) if found.is_ticket() => case.follows_a_stop(),
        found => found.is_some() && !case.token.is_in_a_sentence(),
    }
}

fn is_person_after_a_stop(case: &Case) -> bool {
    case.token.named_by().is_some_and(|named_by| named_by != NamedBy::Profile)
        && case.follows_a_stop()
        && !case.token.previous().is_sign(",")
}

/// "Document @Retry #12" ends in an annotation, unless the file signs its entries so.
fn is_handle_after_the_text(&Case { token, text_start, signing }: &Case) -> bool {
    let may_be_code =
        token.named_by() == Some(NamedBy::Handle) && (token.is_capitalized() || token.index <= text_start + 1);
    let is_last = token.next().is_edge() && !token.is_capitalized();
    let is_usual = signing.uses_bare_handles && (is_last || token.next().onward().take(2).any(Token::is_ref));
    token.is_person() && !token.is_in_a_sentence() && (is_usual || (token.next().is_ref() && !may_be_code))
}

/// The "by" of "a crash caused by @Retry" or "as reported by @a" belongs to the verb before it.
fn is_by_before_a_name(&Case { token, .. }: &Case) -> bool {
    let name = token.next().past(1, |it| it.is_sign("["));
    let ends_a_phrase = || token.previous().is(PASSIVE_VERBS) && !name.next().cites_in();
    token.is(&["by"]) && (name.is_person() || (name.is_ref() && name.previous().is_sign("["))) && !ends_a_phrase()
}

fn is_in_before_an_address(&Case { token, .. }: &Case) -> bool {
    let is_pull_request = token.next().citation().is_some_and(|found| found.kind == Some(RefKind::Pr));
    token.word() == "in"
        && is_pull_request
        && token.next().text().starts_with("http")
        && !token.onward().any(|it| it.is_sign("("))
}

fn thanks_somebody(case: &Case) -> bool {
    let token = case.token;
    if token.is(NOUN_CUES) {
        return case.starts_a_sentence() && token.onward().take(3).any(Token::is_person) && token.next().word() != "by";
    }
    token.is(THANKS_CUES) && token.onward().any(Token::is_person) && !token.is_in_a_sentence()
}

/// "Closes #12", "Patch by @a".
fn starts_a_credit_sentence(case @ &Case { token, .. }: &Case) -> bool {
    let has_a_stray_capital = token.index > case.text_start && token.is_capitalized();
    if token.is(UNPUNCTUATED_CREDIT_WORDS) || (has_a_stray_capital && token.is(&["fixes", "pull", "resolves"])) {
        return !token.is_in_a_sentence();
    }
    !token.word().is_empty() && case.starts_a_sentence() && !token.is(PREPOSITIONS) && !token.is(NOUN_CUES)
}
