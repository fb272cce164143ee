//! Where a phrase stands in its sentence, and what its subject and object are.

use std::ops::Range;

use super::*;
use crate::parse::text::is_one_of;
use crate::parse::vocabulary::{DENIALS, is_verb};
use crate::script::is_unspaced;

/// Rules look no further from a phrase, which keeps them linear in a text with no full stops.
const REACH: usize = 50;
/// With their brackets, as in `[lamp] [BUGFIX]`.
const MAX_TAG_WORDS: usize = 8;
/// Capitals of this length, such as "JSON", are a word of the sentence and no label.
const MAX_ACRONYM_LENGTH: usize = 4;
/// How far a denial reaches over words such as "seem to be".
const MAX_HEDGE_WORDS: usize = 8;
/// How many words on either side of a phrase a reason quotes.
const QUOTED_WORDS: usize = 6;

/// A rule's phrase in a text, with the words of its sentence round it.
#[derive(Clone, Copy)]
pub struct Clause<'a> {
    pub passage: &'a Passage<'a>,
    pub before: &'a [Word<'a>],
    /// The word that the phrase starts in.
    pub word: Word<'a>,
    /// What that word has before the phrase, as `un-` in "un-deprecate".
    pub prefix: &'a str,
    /// As it is written.
    pub phrase: &'a str,
    /// What its last word has after the phrase, as `-in` in "drop-in".
    pub suffix: &'a str,
    pub after: &'a [Word<'a>],
    /// All the text after the phrase.
    pub rest: &'a str,
    /// The words before the phrase and its helpers, without a label such as "kubelet:".
    pub subject: &'a [Word<'a>],
    /// "Has now been" and the like, before a verb.
    pub helpers: &'a [Word<'a>],
    pub object: &'a [Word<'a>],
    /// None if a verb is only mentioned, is part of a longer word, or stands in a condition or a denial.
    pub voice: Option<Voice>,
}

/// How a verb says what the entry does.
#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    /// "Remove the flag", "We removed the flag".
    Active,
    /// "Add a page and remove the flag". Such a verb as often tells what a program does.
    Joined,
    /// "The flag was removed", "`--wick` flag removed".
    Passive,
    /// "The flag will be removed".
    Future,
}

impl<'a> Clause<'a> {
    /// A phrase that is only a sign belongs to the word after it.
    pub fn at(passage: &'a Passage<'a>, place: Range<usize>) -> Option<Self> {
        let (text, words) = (passage.text, passage.words());
        let first = words.partition_point(|word| word.end() <= place.start).min(words.len().checked_sub(1)?);
        let end = words.partition_point(|word| word.start < place.end).max(first + 1);
        // Chinese and Japanese have no spaces, so what stands beside their words says nothing.
        let is_unspaced = text[place.clone()].starts_with(is_unspaced);
        let word = Word { is_code: words[first].is_code && !is_unspaced, ..words[first] };
        let affix = |part: Range<usize>| text.get(part).filter(|_| !is_unspaced).unwrap_or_default();
        let is_near = |other: &&Word| other.sentence == word.sentence;
        let before = &words[first - words[..first].iter().rev().take(REACH).take_while(is_near).count()..first];
        let after = &words[end..end + words[end..].iter().take(REACH).take_while(is_near).count()];
        let (prefix, suffix) = (affix(word.start..place.start), affix(place.end..words[end - 1].end()));
        let (phrase, rest, object) = (&text[place.clone()], &text[place.end..], head(after));
        let (subject, helpers) = subject_and_helpers(before);
        let clause =
            Self { passage, before, word, prefix, phrase, suffix, after, rest, subject, helpers, object, voice: None };
        Some(Self { voice: clause.find_voice(), ..clause })
    }

    /// The phrase with the words next to it, as a reason shows it.
    pub fn quote(&self) -> &'a str {
        let text = self.passage.text;
        let first = self.before.iter().rev().take(QUOTED_WORDS).next_back().unwrap_or(&self.word);
        let phrase_end = self.word.end().max(text.len() - self.rest.len());
        let end = self.after.iter().take(QUOTED_WORDS).next_back().map_or(phrase_end, |last| last.end());
        &text[first.start.min(text.len() - self.rest.len() - self.phrase.len())..end]
    }

    /// Whether one of the `count` words before it, back to a comma or a colon, is in `list`.
    pub fn follows(&self, list: &[&str], count: usize) -> bool {
        self.last_words(count).any(|word| word.is_in(list))
    }

    /// Whether one of the `count` words after it is in `list`.
    pub fn precedes(&self, list: &[&str], count: usize) -> bool {
        self.after.iter().take(count).any(|word| word.is_in(list))
    }

    pub fn next_is(&self, list: &[&str]) -> bool {
        self.precedes(list, 1)
    }

    /// Whether a sign or the end of the sentence follows.
    pub fn is_closed(&self) -> bool {
        self.after.is_empty() || self.next_is(&[":", ")", "]", ","])
    }

    pub fn sentence_has(&self, list: &[&str]) -> bool {
        has(self.before, list) || has(self.after, list)
    }

    /// Whether its prefix, or one of the `count` words before it, denies it.
    pub fn is_denied(&self, count: usize) -> bool {
        is_one_of(self.prefix, &["un-", "de-", "non-", "not-", "no-"]) || self.last_words(count).any(is_denial)
    }

    /// The same from anywhere in its part of the sentence, as in "it does not seem to be" and "unlikely to be".
    pub fn is_doubted(&self) -> bool {
        let is_own =
            |word: &Word| !word.is_in(&["and", "but", "so", "which", "as", "because", "since", "longer", "(", "["]);
        let doubts = |word: Word| is_denial(word) || word.is_in(&["unlikely", "doubt"]);
        self.is_denied(3) || self.last_words(MAX_HEDGE_WORDS).take_while(is_own).any(doubts)
    }

    fn last_words(&self, count: usize) -> impl Iterator<Item = Word<'a>> {
        self.before.iter().rev().copied().take_while(|word| !word.is_in(&[":", ","])).take(count)
    }

    /// The words before it, without any labels.
    pub fn lead(&self) -> &'a [Word<'a>] {
        self.before.rsplit(|word| word.is_in(LABEL_ENDS)).next().unwrap_or_default()
    }

    /// Whether the sentence starts with one of these verbs, after any labels.
    pub fn starts_with(&self, verbs: &[&str]) -> bool {
        let is_a_label = |at: usize| self.before.get(at + 1).is_some_and(|next| next.is_in(LABEL_ENDS));
        let starts = (0..self.before.len()).filter(|&at| at == 0 || self.before[at - 1].is_in(LABEL_ENDS));
        starts.filter(|&at| !is_a_label(at)).any(|at| {
            let first = self.before[at..].iter().find(|word| !word.is_in(SPEAKERS) && !word.is_in(ADVERBS));
            first.is_some_and(|word| word.is_in(verbs))
        })
    }

    fn find_voice(&self) -> Option<Voice> {
        if !self.suffix.is_empty() || !(self.prefix.is_empty() || is_one_of(self.prefix.trim_end_matches('-'), ADVERBS))
        {
            return None;
        }
        let lead = without_trailing(without_trailing(without_trailing(self.lead(), ADVERBS), SPEAKERS), ADVERBS);
        // "Lamp 2.0 drops the flag" and "Lamp has dropped support" speak of the release, as "This version drops" does.
        let is_the_release = match lead {
            [_, version] if version.is_version() => self.word.ends_with("s"),
            [.., release, that] if release.is("release") && that.is_in(&["that", "which"]) => self.word.ends_with("s"),
            [_] => self.next_is(&["support"]) && (self.word.ends_with("s") || has(self.helpers, &["has"])),
            _ => false,
        };
        if lead.is_empty() || is_the_release || self.follows_a_label_in_capitals() {
            return Some(Voice::Active);
        }
        // "Now" alone makes a passive only at the end of a phrase: "the flag, now removed in 2.0".
        let is_passive = self.helpers.iter().any(|word| word.is_in(PASSIVE_HELPERS) && !word.is("now"))
            || (has(self.helpers, &["now"]) && self.object.is_empty())
            || self.ends_a_headline();
        if self.helpers.iter().copied().any(is_denial) || has(self.helpers, MODALS) || is_subordinate(self.subject) {
            None
        } else if is_passive && (self.word.ends_with("ed") || self.word.is_in(&["gone", "obsolete", "defunct"])) {
            Some(if has(self.helpers, FUTURE_HELPERS) { Voice::Future } else { Voice::Passive })
        } else {
            (lead.last().is_some_and(|word| word.is_in(JOINTS)) && !self.word.ends_with("ing")).then_some(Voice::Joined)
        }
    }

    /// "Support for oil removed" has no verb before this one, and at most a reason or a place after it.
    fn ends_a_headline(&self) -> bool {
        let is_a_thing = match self.subject {
            [support, link, .., last] if support.is("support") && link.is("for") => !last.is_in(JOINTS),
            [.., last] => {
                let is_plain = |word: &Word| !(word.ends_a_phrase() || word.is_helper() || is_denial(*word));
                self.subject.iter().all(is_plain)
                    && !is_verb(self.subject[0].text)
                    && !last.is_in(&["and", ",", "remain~", "stay~"])
            }
            [] => false,
        };
        let ends = self.is_closed() || self.next_is(&["(", "as", "from"]) || self.precedes(FAVOUR, 2);
        is_a_thing && ends && self.helpers.is_empty()
    }

    /// As in "BACKWARDS INCOMPATIBLE Removed the flag".
    fn follows_a_label_in_capitals(&self) -> bool {
        self.phrase.starts_with(char::is_uppercase)
            && self.before.iter().any(|word| word.text.len() > MAX_ACRONYM_LENGTH)
            && !self.before.iter().any(|word| word.text.contains(char::is_lowercase))
    }

    /// "Which was removed in 1.0" and "since it was removed" recall an earlier release.
    pub fn recalls_history(&self) -> bool {
        let gives_a_reason = self.subject.windows(2).any(|pair| pair[0].is_in(REASON_WORDS) && !pair[1].is_version());
        (gives_a_reason || self.subject.last().is_some_and(|word| word.is("which")))
            && !has(self.helpers, &["now", "will"])
    }

    /// As in "will go in 3.0" and "in a future release".
    pub fn names_a_later_release(&self) -> bool {
        const LATER: &[&str] =
            &["future", "next", "later", "subsequent", "upcoming", "release~", "version~", "eventually", "soon"];
        self.after.iter().take(7).any(|word| word.is_in(LATER) || word.is_version())
    }
}

impl Word<'_> {
    /// A verb such as "is", "has", "will" or "may".
    pub fn is_helper(self) -> bool {
        [HELPERS, PASSIVE_HELPERS, FUTURE_HELPERS, MODALS].iter().any(|list| self.is_in(list)) && !self.is("to")
    }

    pub fn ends_a_phrase(self) -> bool {
        self.is_in(PHRASE_ENDS) || self.is_in(CONDITIONS)
    }
}

fn subject_and_helpers<'a>(before: &'a [Word<'a>]) -> (&'a [Word<'a>], &'a [Word<'a>]) {
    // In "were renamed or removed" both verbs have the same helpers.
    let before = match before {
        [before @ .., other_verb, or] if or.is("or") && other_verb.ends_with("ed") => before,
        before => before,
    };
    let leads_to_a_verb = |word: &&Word| word.is_helper() || word.is_in(ADVERBS) || word.is("to") || is_denial(**word);
    let (words, helpers) = before.split_at(before.len() - before.iter().rev().take_while(leads_to_a_verb).count());
    let words = words.rsplit(|word| word.is(":")).next().unwrap_or(words);
    (&words[words.iter().take(MAX_TAG_WORDS).rposition(|word| word.is("]")).map_or(0, |end| end + 1)..], helpers)
}

pub fn has(words: &[Word], list: &[&str]) -> bool {
    words.iter().any(|word| word.is_in(list))
}

/// The words of a noun phrase up to its first preposition or conjunction, or to another verb, as in ", use …".
pub fn head<'a>(phrase: &'a [Word<'a>]) -> &'a [Word<'a>] {
    const VERBS: &[&str] = &["use~", "see", "prefer", "please", "add~", "replace~", "update~", "make", "fix~"];
    let joins_a_verb = |at: usize| phrase[at].is_in(JOINTS) && phrase.get(at + 1).is_some_and(|next| next.is_in(VERBS));
    &phrase[..(0..phrase.len()).find(|&at| phrase[at].ends_a_phrase() || joins_a_verb(at)).unwrap_or(phrase.len())]
}

fn is_denial(word: Word) -> bool {
    word.is_in(DENIALS) || word.ends_with("n't") || word.ends_with("n’t")
}

/// As in "if the file is removed", "files that are removed" and "instead of being removed", where nothing is announced.
fn is_subordinate(subject: &[Word]) -> bool {
    let own = subject.rsplit(|word| word.is(",")).next().unwrap_or(subject);
    has(own, CONDITIONS) || (own.last().is_some_and(|word| word.is_in(&["that", "of"])) && own.len() > 1)
}

fn without_trailing<'a>(words: &'a [Word<'a>], list: &[&str]) -> &'a [Word<'a>] {
    &words[..words.len() - words.iter().rev().take_while(|word| word.is_in(list)).count()]
}
