//! Whether an entry's words say that something which users rely on is gone, or is going.

use super::Warning::{self, PlannedRemoval, Removal, Tidying};
use super::nouns::{Exposure, Noun, is_clutter, is_for_upkeep, is_platform, looks_public};
use crate::parse::text::is_one_of;
use crate::parse::vocabulary::is_verb;
use crate::reconcile::meaning::grammar::*;
use crate::symbols::is_file_or_host;

pub const RULES: &[Rule<Warning>] = &[
    rule("it removes something that users rely on", REMOVAL_VERBS, |clause| removed_object(clause).map(Removal)),
    rule("it says that something is removed", REMOVAL_VERBS, |clause| removed_subject(clause).map(Removal)),
    rule("it says that something is gone", &["gone"], |clause| {
        removed_subject(clause).filter(|&exposure| exposure > Exposure::Doubtful).map(Removal)
    }),
    rule("it says that something will be removed", REMOVAL_VERBS, |clause| doomed(clause).map(PlannedRemoval)),
    rule("it removes only clutter", REMOVAL_VERBS, |clause| tidies(clause).then_some(Tidying)),
    rule("it announces a removal", &["removal"], announces_a_removal),
    rule("it says that something is no longer there", &["no longer"], is_no_longer_there),
    rule("it ends support for something", SUPPORT_WORDS, ends_support),
    rule("it narrows what it works with", NARROWING, |clause| is_news(clause).then_some(Removal(Exposure::Support))),
    rule("it raises the oldest version that it runs on", MINIMUM_WORDS, raises_the_minimum),
];

pub const SUPPORT_WORDS: &[&str] = &["support~", "compatibility", "publishing"];
const NARROWING: &[&str] = &["now incompatible with", "now supports only", "now only supports", "no longer compatible"];
/// "No longer" with one of these removes an interface.
pub const AVAILABILITY_WORDS: &[&str] = &[
    "available", "served", "recognized", "recognised", "exported", "exposed", "exist", "exists", "provided",
    "published", "shipped", "maintained", "accepted", "released",
];
/// Beside "removed", these tell of a fault or of what a program does.
const NO_ANNOUNCEMENT: &[&str] = &[
    "automatically", "accident*", "mistake*", "inadvertently", "unintentionally", "incorrectly", "already",
    "correctly", "properly", "silently", "previously",
];
/// Before "used" or "needed", these tell of dead code.
const SELDOM_WORDS: &[&str] = &["not", "never", "longer", "isn't", "aren't", "wasn't", "only", "nowhere"];
const MINIMUM_WORDS: &[&str] =
    &["minimum", "minimal", "min", "msrv", "require", "requires", "required", "needs", "now target~", "now depends on"];
/// What programs are built with or run on. A higher minimum of a library is for the package manager to settle.
const PLATFORMS: &[&str] = &[
    "go", "golang", "rust", "rustc", "python", "node", "node.js", "nodejs", "ruby", "php", "java", "jdk", "net",
    "dotnet", "perl", "elixir", "erlang", "otp", "swift", "xcode", "ios", "macos", "android", "windows", "cmake",
    "gcc", "clang", "msvc", "c++", "r", "ghc", "kotlin", "scala", "dart", "lua",
];
/// Removing something from these takes it from no user.
const INTERNAL_PLACES: &[&str] = &[
    "output", "log~", "message~", "help", "changelog", "repository", "repo", "code", "codebase", "manifest",
    "response~", "tarball", "sdist", "matrix", "requirements", "script~", "pipelines",
];

/// "Remove the flag", "Rename the option and drop the alias".
fn removed_object(clause: &Clause) -> Option<Exposure> {
    match clause.voice? {
        Voice::Active => {}
        // In "UPDATE and DELETE" it is a name.
        Voice::Joined if !clause.phrase.contains(char::is_lowercase) => return None,
        Voice::Joined if clause.next_is(SUPPORT_WORDS) || tells_of_the_entry(clause) => {}
        _ => return None,
    }
    if is_support(clause.object) {
        Some(Exposure::Support)
    } else if is_from_an_internal_place(clause) {
        None
    } else if has(place(clause), &["public"]) {
        Some(Exposure::Interface)
    } else if is_platform(clause.object) && clause.word.is("drop~") {
        Some(Exposure::Support)
    } else if is_a_member(clause) {
        Some(Exposure::Code)
    } else {
        // "Remove the finalizer when a pod ends" and "remove the lock on exit" are what a feature does.
        let is_behaviour = match &clause.after[clause.object.len()..] {
            [link, next, ..] if link.is("on") => !next.text.starts_with(char::is_uppercase),
            rest => rest.first().is_some_and(|link| link.is_in(CONDITIONS) || link.is_in(&["upon", "during"])),
        };
        let denies_use = |pair: &[Word]| pair[1].is_in(&["used", "needed"]) && pair[0].is_in(SELDOM_WORDS);
        let is_dead_code = clause.passage.is_title
            && (clause.sentence_has(&["unused", "useless"]) || clause.after.windows(2).any(denies_use));
        let first = clause.object.split(|word| word.is("and")).next().filter(|first| Noun::of(first).is_some());
        let exposure = Exposure::of(clause.object).max(first.and_then(Exposure::of))?;
        // Files and records are deleted, and features removed.
        let is_named_code =
            exposure == Exposure::Named && Noun::of(clause.object).is_some() && !clause.passage.is_title;
        let is_data = clause.word.is_in(&["delete", "deleting"]) && exposure < Exposure::Interface && !is_named_code;
        Some(if is_behaviour || is_dead_code || is_data { Exposure::Doubtful } else { exposure })
    }
}

/// "Remove colour from `Lamp`": a plain word, but of a type that looks public.
fn is_a_member(clause: &Clause) -> bool {
    let is_plain = clause.object.len() <= 1
        && Noun::of(clause.object).is_none()
        && Exposure::of(clause.object) == Some(Exposure::Doubtful);
    is_plain && clause.after.windows(2).take(4).any(|pair| pair[0].is("from") && looks_public(&pair[1]))
}

/// Not a "compatibility hack".
fn is_support(phrase: &[Word]) -> bool {
    let mut from_support = phrase
        .split(|word| word.is_in(JOINTS))
        .filter_map(|part| Some(&part[part.iter().position(|word| word.is_in(SUPPORT_WORDS))?..]));
    from_support.any(|words| !matches!(Noun::of(words), Some(Noun::Detail | Noun::Upkeep)))
}

/// "Rename a and remove b" does, and "the cleaner finds and removes b" does not.
pub fn tells_of_the_entry(clause: &Clause) -> bool {
    let starts_with_a_verb = clause.subject.first().is_some_and(|first| is_verb(first.text) || first.is("breaking"));
    // After a subject the verb would be "removes", so this is a second order.
    let is_order = clause.word.is_in(&["remove", "drop"]) && clause.after.first().is_some_and(|word| word.is_code);
    (clause.word.ends_with("ed") || starts_with_a_verb || is_order) && !has(clause.before, &["to", "that", "which"])
}

/// "Remove the flag from the tests".
pub fn is_from_an_internal_place(clause: &Clause) -> bool {
    let place = place(clause);
    let is_source_file = |word: &Word| is_file_or_host(word.text) && !word.ends_with(".h");
    is_for_upkeep(place) || place.last().is_some_and(|word| word.is_in(INTERNAL_PLACES) || is_source_file(word))
}

/// What the object is removed from.
fn place<'a>(clause: &Clause<'a>) -> &'a [Word<'a>] {
    let [link, rest @ ..] = &clause.after[clause.object.len()..] else { return &[] };
    let is_a_place = link.is_in(&["from", "in"]) || (link.is("as") && rest.first().is_some_and(|word| word.is("a")));
    if is_a_place { head(rest).split(|word| word.is_in(JOINTS)).next().unwrap_or_default() } else { &[] }
}

fn tidies(clause: &Clause) -> bool {
    clause.voice == Some(Voice::Active) && is_clutter(clause.object) && !is_support(clause.object)
}

/// "The flag has been removed".
fn removed_subject(clause: &Clause) -> Option<Exposure> {
    if clause.voice != Some(Voice::Passive) || !is_announced(clause) {
        return None;
    }
    let exposure = exposure_of_subject(clause)?;
    // Whatever the noun, a sentence that says no more than "The wick was removed" is an announcement.
    let is_plain = clause.after.is_empty()
        && has(clause.helpers, &["was", "were", "been"])
        && head(clause.subject).len() == clause.subject.len();
    Some(if is_plain && Noun::of(clause.subject).is_none() { exposure.max(Exposure::Code) } else { exposure })
}

/// "The flag will be removed", "We plan to drop support for it".
fn doomed(clause: &Clause) -> Option<Exposure> {
    let is_planned = clause.follows(&["to"], 1) && clause.follows(&["plan~", "intend~", "going"], 2);
    if (is_planned || clause.follows(&["will"], 1)) && clause.next_is(SUPPORT_WORDS) && !clause.is_denied(4) {
        return Some(Exposure::Support);
    }
    if clause.voice != Some(Voice::Future) || !is_announced(clause) {
        return None;
    }
    exposure_of_subject(clause).max(clause.names_a_later_release().then_some(Exposure::Code))
}

fn is_announced(clause: &Clause) -> bool {
    !clause.precedes(CONDITIONS, 2)
        && !clause.precedes(NO_ANNOUNCEMENT, 2)
        && !clause.follows(NO_ANNOUNCEMENT, 1)
        && !clause.starts_with(FIX_VERBS)
        && !clause.recalls_history()
}

/// The subject starts the sentence, or else follows its last joint: "Add a tank, and the old flag is removed".
fn exposure_of_subject(clause: &Clause) -> Option<Exposure> {
    let last = clause.subject.rsplit(|word| word.is_in(&["and", "but", ","])).find(|part| !part.is_empty()).map(head);
    let of_last = last.filter(|last| Noun::of(last).is_some()).and_then(Exposure::of);
    let first = head(clause.subject);
    if is_support(first) { Some(Exposure::Support) } else { Exposure::of(first).max(of_last) }
}

/// "Removal of the flag", "scheduled for removal".
fn announces_a_removal(clause: &Clause) -> Option<Warning> {
    if clause.follows(&["for"], 1) && clause.follows(&["scheduled", "slated", "marked", "planned", "targeted"], 2) {
        return (!clause.starts_with(FIX_VERBS)).then_some(PlannedRemoval(Exposure::Support));
    }
    let starts = clause.voice == Some(Voice::Active) && clause.next_is(&["of"]);
    starts.then(|| Exposure::of(head(&clause.after[1..])))?.map(Removal)
}

/// "Is no longer supported", "will no longer be served in 3.0".
fn is_no_longer_there(clause: &Clause) -> Option<Warning> {
    let verb = clause.after.iter().find(|word| !word.is("be") && !word.is_in(ADVERBS)).filter(|_| is_news(clause))?;
    let exposure = match verb.is_in(SUPPORT_WORDS) {
        true => Exposure::Support,
        false => Exposure::of(head(clause.subject)).filter(|_| verb.is_in(AVAILABILITY_WORDS))?,
    };
    let is_planned = clause.follows(&["will"], 1) && clause.names_a_later_release() && verb.is_in(AVAILABILITY_WORDS);
    Some(if is_planned { PlannedRemoval(exposure) } else { Removal(exposure) })
}

/// Whether the clause is what its sentence says, and not an adjective, a condition, a reason or the cause of a bug.
fn is_news(clause: &Clause) -> bool {
    !clause.starts_with(FIX_VERBS)
        && !clause.follows(&["the", "for", "of", "remove~"], 1)
        && !has(clause.subject, CONDITIONS)
        && !has(clause.subject, REASON_WORDS)
        && !clause.subject.iter().skip(2).any(|word| word.is("that"))
        && !clause.subject.last().is_some_and(|word| word.is_in(&["that", "which"]))
}

/// "Stop supporting", "end of support", "not supported anymore", "the last release to support".
fn ends_support(clause: &Clause) -> Option<Warning> {
    if clause.follows(&["last", "final"], 4) && clause.follows(&["release", "version", "series"], 3) {
        return Some(PlannedRemoval(Exposure::Support));
    }
    let is_ended = clause.follows(&["stop~", "end~"], 1) || (clause.follows(&["of"], 1) && clause.follows(&["end"], 2));
    let says_any_more = clause.precedes(&["anymore"], 6)
        || clause.after.windows(2).take(6).any(|pair| pair[0].is("any") && pair[1].is_in(&["more", "longer"]));
    (is_ended || (says_any_more && clause.is_denied(2) && is_news(clause))).then_some(Removal(Exposure::Support))
}

/// "Now requires Go 1.23", "Bump the minimum Python to 3.9".
fn raises_the_minimum(clause: &Clause) -> Option<Warning> {
    const NO_RAISE: &[&str] = &[
        "lower~", "decrease~", "reduce~", "relax~", "revert~", "recommend~", "will", "still", "remains", "check~",
        "only", "if", "when", "fix~", "declare~", "document~", "downgrade~", "loosen~", "restore~", "tested",
    ];
    let is_platform =
        |word: &Word| is_one_of(word.text.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'), PLATFORMS);
    let has_version = |words: &[Word]| words.iter().any(|word| word.text.contains(|c: char| c.is_ascii_digit()));
    let names_one = |words: &[Word]| words.iter().any(is_platform) && has_version(words);
    let (last, next) =
        (&clause.before[clause.before.len().saturating_sub(4)..], &clause.after[..clause.after.len().min(4)]);
    let is_raised = if clause.word.is("m*") {
        (clause.word.is("msrv") || last.iter().chain(next).any(is_platform))
            && (clause.sentence_has(&["bump~", "raise~", "increase~"]) || has_version(clause.after) || names_one(last))
    } else if clause.word.is("required") {
        names_one(last)
            && (clause.follows(&["now"], 2) || clause.voice == Some(Voice::Passive) && clause.helpers.is_empty())
    } else {
        // "The pump requires Go 1.23" may be said of one feature.
        let is_a_title = clause.passage.is_title && clause.word.is("require");
        let is_of_the_release = (clause.voice == Some(Voice::Active) && (clause.word.sentence == 0 || is_a_title))
            || has(last, &["now", "version", "release"]);
        next.split(|word| word.is_in(&["for", "on"])).take(1).any(names_one)
            && (is_of_the_release || clause.word.is("now") || last.last().is_some_and(|it| it.is_version()))
    };
    let is_for_users = !is_for_upkeep(clause.before) && !is_for_upkeep(clause.after);
    let is_no_raise = clause.is_denied(3) || clause.sentence_has(NO_RAISE) || has(next, &["down", "back"]);
    (is_raised && is_for_users && !is_no_raise).then_some(Removal(Exposure::Support))
}
