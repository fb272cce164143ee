//! A little English grammar: where a verb stands in its sentence, and what its subject and object are.

use super::sentences::Word;
use crate::parse::vocabulary::*;

/// A word of a sentence, with the words round it.
#[derive(Clone, Copy)]
pub struct Clause<'a> {
    pub before: &'a [Word<'a>],
    pub word: Word<'a>,
    pub after: &'a [Word<'a>],
}

/// Rules look no further from a word, which keeps them linear in a text with no full stops.
const REACH: usize = 50;
/// With their brackets, as in `[lamp] [BUGFIX]`.
const MAX_TAG_WORDS: usize = 8;

/// A clause for each word of `sentence`.
pub fn clauses<'a>(sentence: &'a [Word<'a>]) -> impl Iterator<Item = Clause<'a>> {
    sentence.iter().enumerate().map(|(at, &word)| Clause {
        before: &sentence[at.saturating_sub(REACH)..at],
        word,
        after: &sentence[at + 1..sentence.len().min(at + REACH)],
    })
}

/// How a verb says what the entry does.
#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    /// "Remove the flag", "We removed the flag".
    Active,
    /// "Add a page and remove the flag". Such a verb as often tells what a program does.
    Joined,
    /// "The flag was removed".
    Passive,
    /// "The flag will be removed".
    Future,
}

impl<'a> Clause<'a> {
    pub fn previous(self) -> Option<Word<'a>> {
        without_trailing(self.before, ADVERBS).last().copied()
    }

    pub fn next_is(self, list: &[&str]) -> bool {
        self.after.first().is_some_and(|word| word.is_in(list))
    }

    /// None if the verb is only mentioned, or stands in a condition or a denial.
    pub fn voice(self) -> Option<Voice> {
        let lead = without_trailing(without_trailing(self.before, ADVERBS), SPEAKERS);
        let lead = without_trailing(lead, ADVERBS);
        if lead.last().is_none_or(|word| word.is_in(LABEL_ENDS)) {
            return Some(Voice::Active);
        }
        let (subject, helpers) = self.split_helpers();
        let has = |list: &[&str]| helpers.iter().any(|word| word.is_in(list));
        if has(DENIALS) || has(MODALS) || is_subordinate(subject) {
            None
        } else if self.word.text.ends_with("ed") && has(PASSIVE_HELPERS) && self.word_is_no_adjective(helpers) {
            Some(if has(FUTURE_HELPERS) { Voice::Future } else { Voice::Passive })
        } else {
            (lead.last().is_some_and(|word| word.is_in(JOINTS)) && !self.word.text.ends_with("ing"))
                .then_some(Voice::Joined)
        }
    }

    /// "Now" alone makes a passive only before a word that ends the phrase: "the flag, now removed in 2.0".
    fn word_is_no_adjective(self, helpers: &[Word]) -> bool {
        helpers.iter().any(|word| word.is_in(PASSIVE_HELPERS) && !word.is("now")) || self.object().is_empty()
    }

    /// The words before "has now been" and the like, and those words.
    pub fn split_helpers(self) -> (&'a [Word<'a>], &'a [Word<'a>]) {
        let is_helper = |word: &&Word| {
            [HELPERS, PASSIVE_HELPERS, FUTURE_HELPERS, MODALS, DENIALS, ADVERBS].iter().any(|list| word.is_in(list))
        };
        // In "were renamed or removed" both verbs have the same helpers.
        let before = match self.before {
            [before @ .., other_verb, or] if or.is("or") && other_verb.text.ends_with("ed") => before,
            before => before,
        };
        before.split_at(before.len() - before.iter().rev().take_while(is_helper).count())
    }

    /// The words of the sentence before the verb and its helpers, without a label such as "kubelet:".
    pub fn subject(self) -> &'a [Word<'a>] {
        after_labels(self.split_helpers().0)
    }

    pub fn object(self) -> &'a [Word<'a>] {
        head(self.after)
    }

    /// Whether the sentence starts with one of these verbs, after any labels.
    pub fn starts_with(self, verbs: &[&str]) -> bool {
        let starts = [0].into_iter().chain((1..self.before.len()).filter(|&at| self.before[at - 1].is_in(LABEL_ENDS)));
        let is_a_label = |at: usize| self.before.get(at + 1).is_some_and(|next| next.is_in(LABEL_ENDS));
        starts.filter(|&at| !is_a_label(at)).any(|at| {
            self.before[at..]
                .iter()
                .find(|word| !word.is_in(SPEAKERS) && !word.is_in(ADVERBS))
                .is_some_and(|word| word.is_in(verbs))
        })
    }

    /// Whether one of the `count` words before it is in `list`.
    pub fn follows(self, list: &[&str], count: usize) -> bool {
        self.before.iter().rev().take_while(|word| !word.is_in(&[":", ","])).take(count).any(|word| word.is_in(list))
    }
}

/// The words of a noun phrase up to its first preposition or conjunction.
pub fn head<'a>(phrase: &'a [Word<'a>]) -> &'a [Word<'a>] {
    &phrase[..phrase.iter().position(|word| word.is_in(PHRASE_ENDS) || word.is_in(CONDITIONS)).unwrap_or(phrase.len())]
}

fn after_labels<'a>(words: &'a [Word<'a>]) -> &'a [Word<'a>] {
    let start = words.iter().rposition(|word| word.is(":")).map_or(0, |colon| colon + 1);
    let tags = words[start..].iter().take(MAX_TAG_WORDS).rposition(|word| word.is("]"));
    &words[start + tags.map_or(0, |end| end + 1)..]
}

/// As in "if the file is removed" and "files that are removed", where nothing is announced.
fn is_subordinate(subject: &[Word]) -> bool {
    let own = after_labels(subject).rsplit(|word| word.is(",")).next().unwrap_or_default();
    own.iter().any(|word| word.is_in(CONDITIONS)) || own.last().is_some_and(|word| word.is("that"))
}

fn without_trailing<'a>(words: &'a [Word<'a>], list: &[&str]) -> &'a [Word<'a>] {
    &words[..words.len() - words.iter().rev().take_while(|word| word.is_in(list)).count()]
}
