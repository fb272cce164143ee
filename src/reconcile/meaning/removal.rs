//! Whether an entry's words say that something which users rely on is gone, or is going.

use super::clause::{Clause, Voice, head};
use super::sentences::Word;
use crate::parse::text::WordSet;
use crate::parse::vocabulary::*;

/// How likely the entry's section and tags make it that "remove" means an interface.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Likelihood {
    /// Documentation, tests and tools, where only the end of support counts.
    Low,
    /// A refactoring, where code is private but a flag or a command is not.
    Slight,
    Usual,
    /// A breaking change.
    High,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Removal {
    Done,
    Planned,
}

/// What the clause announces, if its word is one that can.
pub fn announced(clause: Clause, likelihood: Likelihood) -> Option<Removal> {
    // Every word of an entry comes here. A rule below sees only those that this set has.
    static WORDS: WordSet = WordSet::new(&[REMOVAL_VERBS, SUPPORT_WORDS, &["longer", "removal"]]);
    if !WORDS.contains(clause.word.text) {
        None
    } else if clause.word.is_in(REMOVAL_VERBS) {
        by_verb(clause, likelihood)
    } else if clause.word.is("longer") && clause.follows(&["no"], 1) {
        by_no_longer(clause, likelihood)
    } else if clause.word.is("removal") {
        by_noun(clause, likelihood)
    } else if clause.word.is_in(SUPPORT_WORDS) {
        by_end_of_support(clause)
    } else {
        None
    }
}

fn by_verb(clause: Clause, likelihood: Likelihood) -> Option<Removal> {
    let ends_support = clause.next_is(SUPPORT_WORDS);
    if ends_support && clause.follows(&["to"], 1) && clause.follows(PLANNING_VERBS, 2) && !clause.follows(DENIALS, 4) {
        return Some(Removal::Planned);
    }
    let voice = clause.voice()?;
    let is_gone = match voice {
        Voice::Active => is_object_gone(clause, likelihood),
        Voice::Joined => (ends_support || tells_of_the_entry(clause)) && is_object_gone(clause, likelihood),
        Voice::Passive | Voice::Future => is_subject_gone(clause, voice, likelihood),
    };
    is_gone.then_some(if voice == Voice::Future { Removal::Planned } else { Removal::Done })
}

/// "Rename a and remove b" does, and "the cleaner finds and removes b" does not.
fn tells_of_the_entry(clause: Clause) -> bool {
    let is_past = clause.word.text.ends_with("ed");
    let starts_with_a_verb =
        clause.subject().first().is_some_and(|first| kind_of_verb(first.text).is_some() || first.is("breaking"));
    // After a subject the verb would be "removes", so this is a second order.
    let is_order = clause.word.is_in(&["remove", "drop"]) && clause.after.first().is_some_and(|word| word.is_code);
    (is_past || starts_with_a_verb || is_order) && !clause.before.iter().any(|word| word.is_in(PURPOSE_WORDS))
}

fn is_object_gone(clause: Clause, likelihood: Likelihood) -> bool {
    let object = clause.object();
    let rest = &clause.after[object.len()..];
    // "Remove the finalizer when a pod ends" is what a feature does, and "from the log" is no interface.
    let is_behaviour = rest.first().is_some_and(|word| word.is_in(CONDITIONS) || word.is_in(OCCASIONS));
    let place =
        rest.split_first().filter(|(word, _)| word.is_in(&["from", "in"])).map_or(&[][..], |(_, place)| head(place));
    let is_elsewhere = place.last().is_some_and(|word| word.is_in(INTERNAL_PLACES));
    let drops_a_platform = is_platform(object) && clause.word.text.starts_with("drop");
    let is_announced = !is_behaviour || likelihood == Likelihood::High;
    object.iter().any(|word| word.is_in(SUPPORT_WORDS))
        || (!is_elsewhere && (drops_a_platform || (is_announced && is_interface(object, likelihood))))
}

fn is_subject_gone(clause: Clause, voice: Voice, likelihood: Likelihood) -> bool {
    let is_conditional = clause.after.iter().take(2).any(|word| word.is_in(CONDITIONS) || word.is_in(NO_ANNOUNCEMENT));
    let is_in_passing = clause.follows(NO_ANNOUNCEMENT, 1) || clause.starts_with(FIX_VERBS) || is_history(clause);
    if is_conditional || is_in_passing {
        return false;
    }
    let subject = clause.subject();
    let names_a_release =
        || clause.after.iter().take(6).any(|word| word.is_in(LATER_RELEASE_WORDS) || is_version(word.text));
    let own = subject.rsplit(|word| word.is_in(&["and", "but", ","])).find(|part| !part.is_empty()).unwrap_or_default();
    (voice == Voice::Future && likelihood > Likelihood::Slight && names_a_release())
        || head(subject).iter().any(|word| word.is_in(SUPPORT_WORDS))
        || is_interface(head(subject), likelihood)
        || (own.len() < subject.len() && noun_of(head(own)).is_some() && is_interface(head(own), likelihood))
}

/// "which was removed in 1.0" and "since it was removed" recall an earlier release.
pub fn is_history(clause: Clause) -> bool {
    let (subject, helpers) = clause.split_helpers();
    let is_recalled =
        subject.last().is_some_and(|word| word.is("which")) || subject.iter().any(|word| word.is_in(REASON_WORDS));
    is_recalled && !helpers.iter().any(|word| word.is("now") || word.is("will"))
}

/// "is no longer supported", "no longer supports".
fn by_no_longer(clause: Clause, likelihood: Likelihood) -> Option<Removal> {
    let mut following = clause.after.iter().filter(|word| !word.is("be") && !word.is_in(ADVERBS));
    let verb = *following.next()?;
    let is_gone = verb.is_in(SUPPORT_WORDS)
        || (verb.is_in(AVAILABILITY_WORDS) && is_interface(head(clause.subject()), likelihood));
    (is_news(clause) && is_gone).then_some(Removal::Done)
}

/// Whether the clause is what its sentence says, and not a condition, a reason or the cause of a bug.
fn is_news(clause: Clause) -> bool {
    let subject = clause.subject();
    !clause.starts_with(FIX_VERBS)
        && !subject.iter().any(|word| word.is_in(CONDITIONS) || word.is_in(REASON_WORDS))
        && !subject.iter().skip(2).any(|word| word.is("that"))
        && !subject.last().is_some_and(|word| word.is_in(&["that", "which"]))
}

/// "Removal of the flag", "scheduled for removal".
fn by_noun(clause: Clause, likelihood: Likelihood) -> Option<Removal> {
    if clause.follows(&["for"], 1) && clause.follows(SCHEDULING_WORDS, 2) {
        return (!clause.starts_with(FIX_VERBS)).then_some(Removal::Planned);
    }
    let starts = clause.voice() == Some(Voice::Active) && clause.next_is(&["of"]);
    (starts && is_interface(head(&clause.after[1..]), likelihood)).then_some(Removal::Done)
}

/// "Stop supporting", "end of support", "not supported anymore", "the last release to support".
fn by_end_of_support(clause: Clause) -> Option<Removal> {
    let is_last = clause.follows(&["last", "final"], 4) && clause.follows(&["release", "version", "series"], 3);
    let is_ended = clause.follows(ENDING_VERBS, 1) || (clause.follows(&["of"], 1) && clause.follows(&["end"], 2));
    let says_any_more = clause.after.iter().take(6).any(|word| word.is("anymore"))
        || clause.after.windows(2).take(6).any(|pair| pair[0].is("any") && pair[1].is_in(&["more", "longer"]));
    let is_over = says_any_more && clause.follows(DENIALS, 2) && is_news(clause);
    if is_last { Some(Removal::Planned) } else { (is_ended || is_over).then_some(Removal::Done) }
}

#[derive(PartialEq)]
enum Noun {
    /// Users name it in their configuration or on the command line.
    Setting,
    /// It may as well be private.
    Code,
    Internal,
}

/// English puts the noun that matters last: a "flag warning" is a warning.
fn noun_of(phrase: &[Word]) -> Option<Noun> {
    phrase.iter().rev().filter(|word| !word.is_code).find_map(|word| {
        let is_listed = |list: &[&str]| singulars(word.text).any(|singular| list.contains(&singular));
        let lists = [(SETTING_NOUNS, Noun::Setting), (CODE_NOUNS, Noun::Code), (INTERNAL_NOUNS, Noun::Internal)];
        lists.into_iter().find(|(list, _)| is_listed(list)).map(|(_, noun)| noun)
    })
}

fn singulars(word: &str) -> impl Iterator<Item = &str> {
    [Some(word), word.strip_suffix('s'), word.strip_suffix("es")].into_iter().flatten()
}

/// Whether a noun phrase names something that users rely on, and not a bug, a dependency or a line of output.
fn is_interface(phrase: &[Word], likelihood: Likelihood) -> bool {
    let has = |list: &[&str]| phrase.iter().any(|word| word.is_in(list));
    let has_code = phrase.iter().any(|word| word.is_code);
    let is_named_exception = has_code && has(&["exception", "exceptions"]);
    match (if is_named_exception { Some(Noun::Code) } else { noun_of(phrase) }, likelihood) {
        (Some(Noun::Internal), _) | (_, Likelihood::Low) => false,
        (noun, Likelihood::Slight) => {
            noun == Some(Noun::Setting) && !has(CLUTTER_ADJECTIVES) && !has(PRIVATE_ADJECTIVES)
        }
        (Some(Noun::Setting | Noun::Code), Likelihood::High) => true,
        (None, Likelihood::High) => has_code || !has(PRONOUNS),
        _ if has(PRIVATE_ADJECTIVES) => false,
        (Some(Noun::Setting), _) => has_code || !has(CLUTTER_ADJECTIVES),
        _ if has(CLUTTER_ADJECTIVES) => false,
        (Some(Noun::Code), _) => true,
        (None, _) => has_code || has(OUTDATED_ADJECTIVES) || is_platform(phrase),
    }
}

/// "Python 3.7", "Node 12 LTS".
fn is_platform(phrase: &[Word]) -> bool {
    noun_of(phrase).is_none() && phrase.iter().skip(1).rev().take(2).any(|word| is_version(word.text))
}

fn is_version(word: &str) -> bool {
    word.strip_prefix('v').unwrap_or(word).starts_with(|c: char| c.is_ascii_digit())
}
