//! An entry's kind, component and whether it is breaking, from its section, its tags or its words.

use crate::model::{Entry, Kind, KindSource, RefKind};
use crate::parse::outline::Rich;
use crate::parse::text::{is_one_of, words};
use crate::parse::vocabulary::{
    FEATURE_PHRASES, KIND_PREFIXES, NOT_BREAKING_PHRASES, WEAK_FEATURE_VERBS, is_fix_word, kind_of_verb, kind_of_word,
};

/// In bytes.
const MAX_PREFIX_LENGTH: usize = 48;
/// Prefixes that are neither a kind nor a component.
const REMARKS: &[&str] = &[
    "note", "notes", "warning", "important", "nb", "alpha", "beta", "stable", "experimental", "misc", "other",
    "example",
];

/// What the sections around an entry say about it.
#[derive(Debug, Clone, Default)]
pub struct Context {
    pub path: Option<String>,
    pub kind: Option<Kind>,
    pub is_breaking: bool,
    pub component: Option<String>,
    pub sig: Option<String>,
}

/// What stands before an entry's sentence: `[BUGFIX] parser:`, `feat(cli)!:`, `**parser:**`.
#[derive(Default)]
struct Prefixes<'a> {
    kind: Option<Kind>,
    component: Option<&'a str>,
    is_breaking: bool,
}

pub fn classify(entry: &mut Entry, first_block: &Rich, context: &Context) {
    let (prefixes, sentence) = read_prefixes(&entry.text, first_block);
    let lower = entry.text.to_lowercase();
    let has_cve = || entry.refs.iter().any(|found| found.kind == RefKind::Cve);
    (entry.kind, entry.kind_source) = match (context.kind, prefixes.kind) {
        (Some(kind), _) => (kind, KindSource::Section),
        (None, Some(kind)) => (kind, KindSource::Tag),
        (None, None) if has_cve() => (Kind::Security, KindSource::Text),
        (None, None) => {
            kind_of_text(sentence, &lower).map_or((Kind::Other, KindSource::None), |kind| (kind, KindSource::Text))
        }
    };
    entry.is_breaking = context.is_breaking || prefixes.is_breaking || says_breaking(&entry.text, &lower);
    entry.component = context.component.clone().or(prefixes.component.map(str::to_owned));
    entry.section = context.path.clone();
    entry.sigs.extend(context.sig.clone().filter(|sig| !entry.sigs.contains(sig)));
}

pub fn is_verb(word: &str) -> bool {
    kind_of_verb(&word.to_lowercase()).is_some()
}

fn says_breaking(text: &str, lower: &str) -> bool {
    let is_marked = (lower.contains("required")
        && (lower.contains("action required") || lower.contains("action-required")))
        || (lower.contains("breaking") && (lower.contains("breaking change:") || text.contains("BREAKING")));
    is_marked && !NOT_BREAKING_PHRASES.iter().any(|phrase| lower.contains(phrase))
}

fn read_prefixes<'a>(text: &'a str, first_block: &Rich) -> (Prefixes<'a>, &'a str) {
    let mut prefixes = Prefixes::default();
    let mut rest = text.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric() || c == ' ');
    // `**(scope)** text` has no colon to end the scope.
    let bold = &first_block.text[..first_block.emphasized_start];
    if let Some(scope) =
        bold.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).filter(|_| rest.starts_with(bold))
    {
        prefixes.take(&rest[1..1 + scope.len()]);
        rest = &rest[bold.len()..];
    }
    for _ in 0..3 {
        let Some((prefix, after)) =
            split_prefix(rest.trim_start()).filter(|(prefix, _)| !ends_within_code(prefix, first_block))
        else {
            break;
        };
        prefixes.take(prefix);
        rest = after;
    }
    (prefixes, rest.trim_start())
}

/// As "Set Vary" does in "Set `Vary: Cookie`".
fn ends_within_code(prefix: &str, block: &Rich) -> bool {
    let first = block.code.first().and_then(|span| block.text[span.clone()].split_once(": "));
    first.is_some_and(|(before, _)| prefix.ends_with(before))
}

fn split_prefix(text: &str) -> Option<(&str, &str)> {
    let head = &text[..text.floor_char_boundary(MAX_PREFIX_LENGTH)];
    let (prefix, length) = match head.strip_prefix('[') {
        Some(inner) => inner.split_once(']').map(|(tag, _)| (tag, tag.len() + 2))?,
        None => head.split_once(": ").map(|(prefix, _)| (prefix, prefix.len() + 1))?,
    };
    let count = prefix.split(' ').count();
    let is_sentence = count > 1
        && words(prefix).next().is_some_and(is_verb)
        && !words(prefix).all(|word| kind_of_word(&word.to_lowercase()).is_some());
    (count <= 2 && !is_sentence && !prefix.contains('\n')).then(|| (prefix, text[length..].trim_start_matches(':')))
}

impl<'a> Prefixes<'a> {
    fn take(&mut self, prefix: &'a str) {
        self.is_breaking |= prefix.ends_with('!');
        let prefix = prefix.trim_end_matches('!');
        let (tag, scope) = prefix
            .strip_suffix(')')
            .and_then(|open| open.split_once('('))
            .map_or((prefix, None), |(tag, scope)| (tag.trim(), Some(scope)));
        let lower = tag.to_lowercase();
        let kind = match lower.as_str() {
            "change" | "update" | "style" => Some(Kind::Change),
            "new" => Some(Kind::Feature),
            _ => words(&lower)
                .all(|word| kind_of_word(word).is_some() || word == "new")
                .then(|| words(&lower).find_map(kind_of_word))
                .flatten(),
        };
        let is_breaking = lower.starts_with("breaking") || lower == "action required";
        self.is_breaking |= is_breaking;
        self.kind = self.kind.or(if scope == Some("deps") { Some(Kind::Dependency) } else { kind });
        let is_subject = kind.is_none()
            && !is_breaking
            && !is_one_of(tag, REMARKS)
            && tag.contains(char::is_alphabetic)
            && !lower.starts_with("cve-");
        self.component = self.component.or(if is_subject { Some(tag) } else { scope });
    }
}

fn kind_of_text(sentence: &str, lower: &str) -> Option<Kind> {
    let start = sentence[..sentence.floor_char_boundary(24)].to_lowercase();
    let by_verb = words(&start).next().and_then(kind_of_verb);
    let by_verb =
        by_verb.or_else(|| KIND_PREFIXES.iter().find(|(prefix, _)| start.starts_with(prefix)).map(|(_, kind)| *kind));
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    let is_deprecation =
        || says(&["is deprecated", "are deprecated", "now deprecated", "been deprecated", "be deprecated"]);
    let is_removal =
        || says(&["been removed", "is removed", "are removed", "was removed", "were removed", "now removed"]);
    // Split so that `resolve_name` and `--avoid-x` stay whole, and are no fix words.
    let is_fix = || lower.split(|c: char| !c.is_alphanumeric() && !"_-/".contains(c)).any(is_fix_word);
    let names_a_version = || {
        words(lower)
            .zip(words(lower).skip(1))
            .any(|(to, next)| to == "to" && next.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()))
    };
    match by_verb {
        Some(Kind::Change)
            if (start.starts_with("update") || start.starts_with("upgrade")) && names_a_version() && !is_fix() =>
        {
            Some(Kind::Dependency)
        }
        Some(Kind::Fix | Kind::Feature | Kind::Deprecation | Kind::Docs) => by_verb,
        _ if is_removal() && by_verb.is_none() => Some(Kind::Removal),
        _ if is_deprecation() && by_verb != Some(Kind::Removal) => Some(Kind::Deprecation),
        _ if is_fix() => Some(Kind::Fix),
        None if is_one_of(words(&start).next().unwrap_or_default(), WEAK_FEATURE_VERBS) || says(FEATURE_PHRASES) => {
            Some(Kind::Feature)
        }
        _ => by_verb,
    }
}
