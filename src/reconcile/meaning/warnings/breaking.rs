//! Whether an entry says that it is breaking. It is never inferred from what the entry does.

use super::Warning::{self, Breaking};
use crate::parse::text::{is_one_of, starts_with_phrase, words};
use crate::reconcile::meaning::grammar::*;

pub const RULES: &[Rule<Warning>] = &[
    rule("it is labelled as breaking", MARKERS, |clause| is_label(clause).then_some(Breaking)),
    rule("it calls itself breaking", MARKERS, |clause| is_said_of_the_change(clause).then_some(Breaking)),
    rule("it says that it is not compatible", COMPATIBLE, |clause| denies_compatibility(clause).then_some(Breaking)),
    rule("it says what it may break", &["break", "breaks"], |clause| foretells_a_break(clause).then_some(Breaking)),
    rule("it gives a step to take before upgrading", BEFORE_UPGRADING, |clause| is_a_step(clause).then_some(Breaking)),
    rule("a line's tag ends in `!`", &["!:"], |clause| ends_a_tag(clause).then_some(Breaking)).also_in_code(),
    rule("it has a sign or a foreign word for a break", SIGNS, |_| Some(Breaking)).also_in_code(),
];

const MARKERS: &[&str] = &[
    "breaking",
    "breaking change~",
    "breaking api change~",
    "breaking behavior change~",
    "breaking behaviour change~",
    "api breaking",
    "semver major",
    "bc break~",
    "action required",
    "actions required",
    "incompatible change~",
    "incompatible api change~",
    "backward incompatib*",
    "backwards incompatib*",
    "potentially incompatible",
    "potential incompatibility",
    "possibly incompatible",
    "binary incompatible",
    "source incompatible",
    "action_required",
    "breaking_change",
    "backward compatibility issue~",
    "backwards compatibility issue~",
];
const COMPATIBLE: &[&str] = &["backward compatible", "backwards compatible"];
const BEFORE_UPGRADING: &[&str] = &["before upgrading", "before you upgrade", "prior to upgrading"];
const SIGNS: &[&str] = &["破坏性", "非兼容", "破壊的", "後方互換性のない", "💥", ":boom:"];
/// These mark a break only as a tag. So does every tag that starts with "breaking".
const TAGS: &[&str] = &[
    "action required", "bc", "bc break", "bc change", "bc notice", "bc warning", "api break", "abi break", "break",
    "incompatible", "semver major",
];
const QUALIFIERS: &[&str] = &[
    "a", "an", "potential", "potentially", "possible", "possibly", "minor", "major", "small", "slight", "slightly",
    "technically", "note", "hard", "soft", "compatibility",
];
/// Before a marker within a sentence, one of these says that it holds of this change.
const STATING_WORDS: &[&str] = &[
    "is", "are", "be", "it's", "here's", "that's", "was", "introduce", "introduces", "contain~", "include~", "entails",
    "has", "have", "made", "makes", "constitute~", "considered", "results", "cause", "causes", "involves", "adds",
    "brings", "requires", "necessitates",
];
const ACCIDENT_WORDS: &[&str] =
    &["accidental*", "erroneous", "unintended", "unintentional*", "inadvertent*", "unexpected"];
/// After a marker, one of these makes it the topic of the entry.
const TOPIC_NOUNS: &[&str] = &["section~", "policy", "label", "list", "detection", "detector", "note~", "doc~"];
const DOCUMENTING_VERBS: &[&str] = &["document~", "mention~", "clarify~", "detect~", "parse", "list", "note"];
const STEP_VERBS: &[&str] = &["update", "upgrade", "migrate", "remove", "delete", "ensure", "make", "back", "run"];

const EMPTY_ANSWERS: &[&str] = &["none", "no", "n/a", "na", "nothing", "nope", "false"];
const DENYING_ANSWERS: &[&str] = &[
    "no breaking", "no known", "none expected", "none known", "not applicable", "not a breaking",
    "there are no breaking", "there are none",
];
/// In bytes.
const MAX_ANSWER: usize = 20;

pub fn is_breaking_tag(tag: &str) -> bool {
    let telling: Vec<&str> = words(tag).skip_while(|word| is_one_of(word, QUALIFIERS)).collect();
    telling.first().is_some_and(|first| first.eq_ignore_ascii_case("breaking")) || is_one_of(&telling.join(" "), TAGS)
}

/// Whether the text after a label takes it back, as in "BREAKING CHANGE: none".
pub fn says_none(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let answer =
        text[..text.floor_char_boundary(MAX_ANSWER)].split(['.', ',', '!', '(', '\n']).next().unwrap_or_default();
    is_one_of(answer.trim_end_matches(|c: char| !c.is_alphanumeric()), EMPTY_ANSWERS)
        || starts_with_phrase(text, DENYING_ANSWERS)
}

fn is_phrase(clause: &Clause) -> bool {
    clause.phrase.contains([' ', '-', '_'])
}

/// Neither denied, nor an accident, nor part of a word such as "line-breaking".
fn is_meant(clause: &Clause) -> bool {
    clause.prefix.is_empty() && !clause.is_doubted() && !clause.follows(ACCIDENT_WORDS, 3)
}

/// "(Breaking)", "Incompatible change: …", "BREAKING Drop the flag".
fn is_label(clause: &Clause) -> bool {
    let previous = clause.before.iter().rev().find(|word| !word.is_in(QUALIFIERS));
    let is_opened = previous.is_none_or(|word| word.is_in(LABEL_ENDS) || word.is_in(&["(", "[", ","]));
    let stands_apart = match is_phrase(clause) {
        true => true,
        // The longer marker decides.
        false if clause.next_is(&["change~"]) || !clause.suffix.is_empty() => false,
        false => {
            // A title such as "Breaking pumps into parts" starts with a verb.
            let is_set_off = clause.phrase.starts_with(if clause.passage.is_title { "BR" } else { "B" });
            clause.is_closed() || (is_set_off && !clause.next_is(&["up", "out", "down", "the"]))
        }
    };
    is_opened && stands_apart && is_meant(clause) && !clause.precedes(TOPIC_NOUNS, 2) && !says_none(clause.rest)
}

/// "This is a breaking change", "which is breaking for plugins".
fn is_said_of_the_change(clause: &Clause) -> bool {
    let is_predicate = is_phrase(clause)
        || ((clause.is_closed() || clause.next_is(&["for", "if"])) && clause.follows(&["is", "be", "are"], 2));
    // "We must decide if this is a breaking change" leaves it open.
    let is_asked =
        clause.before.windows(2).rev().take(5).any(|pair| pair[0].is_in(&["if", "whether"]) && pair[1].is_in(PRONOUNS));
    // "The old pump introduced a break" recalls what is now mended.
    let is_stated = clause.follows(STATING_WORDS, 5)
        || (clause.follows(&["this"], 1) && clause.next_is(&["requires", "means", "affects"]))
        || (clause.follows(&["technically"], 2) && clause.follows(&["a"], 1))
        || (clause.follows(&["introduced"], 5)
            && (clause.starts_with(&["introduced"]) || has(clause.before, &["this", "we"])));
    is_predicate && !is_asked && is_stated && is_meant(clause) && is_news(clause)
}

/// Not what the entry fixes, avoids or documents, nor what a later release will bring.
fn is_news(clause: &Clause) -> bool {
    let is_dealt_with = [FIX_VERBS, UNDOING_VERBS, AVOIDING_VERBS]
        .iter()
        .any(|verbs| clause.starts_with(verbs) || clause.follows(verbs, 4));
    let is_topic = is_dealt_with || clause.starts_with(DOCUMENTING_VERBS) || clause.next_is(TOPIC_NOUNS);
    // "This was a breaking change in Wick 3.5" gives a reason.
    let is_recalled = clause.follows(&["was"], 2)
        && clause.next_is(&["in"])
        && clause.after.get(2).is_some_and(|it| it.is_version())
        && !clause.precedes(&["version", "release"], 2);
    let is_later = clause.follows(&["future", "upcoming", "would"], 4) || clause.precedes(&["future"], 5);
    let is_of_the_fix = matches!(clause.subject, [the, fix] if the.is("the") && fix.is("fix"));
    !is_later && !is_recalled && (!is_topic || is_of_the_fix || clause.follows(&["is", "this"], 4))
}

fn denies_compatibility(clause: &Clause) -> bool {
    (clause.follows(&["not", "non", "isn't", "isn’t", "longer"], 2) || clause.prefix == "non-") && is_news(clause)
}

/// "This might break plugins", "it breaks backward compatibility".
fn foretells_a_break(clause: &Clause) -> bool {
    let is_expected = clause.follows(&["may", "might", "will"], 2)
        || (clause.follows(&["can", "could"], 2) && clause.next_is(&["existing", "your"]));
    let is_foretold = (is_expected && !has(clause.before, &["where", "issue", "bug"]))
        || (clause.follows(&["can", "could"], 2) && clause.follows(&["this"], 4));
    let breaks_compatibility = has(clause.object, &["compatibility", "compat", "bc"]) && !clause.follows(&["to"], 1);
    let is_conditional = clause.sentence_has(&["otherwise"]) || has(clause.before, &["without"]);
    (is_foretold || breaks_compatibility) && !is_conditional && is_meant(clause) && is_news(clause)
}

/// "Update your files before upgrading", but not "check the headers before upgrading the connection".
fn is_a_step(clause: &Clause) -> bool {
    let is_of_the_release = clause.after.is_empty() || clause.next_is(&["to", ","]);
    let addresses_users = clause.sentence_has(&["you", "your", "users", "must", "should", "please"]);
    (addresses_users && !clause.starts_with(FIX_VERBS) && !has(clause.before, &["wait"]))
        || (is_of_the_release && (clause.before.is_empty() || clause.starts_with(STEP_VERBS)))
}

/// `feat!:` or `fix(cli)!:`, where the sentence starts with it.
fn ends_a_tag(clause: &Clause) -> bool {
    matches!(clause.before, [_] | [_, Word { text: ")", .. }]) && !clause.after.is_empty()
}
