//! The tags before an entry's sentence: `[BUGFIX] parser:`, `feat(cli)!:`, `**(parser)**`.

use crate::model::Kind;
use crate::parse::text::{is_one_of, words};
use crate::parse::vocabulary::{
    BREAKING_TAGS, DEPENDENCY_SCOPES, FIX_VERBS, REMARK_TAGS, is_verb, kind_of_tag, kind_of_word,
};

const MAX_TAGS: usize = 3;
const MAX_TAG_WORDS: usize = 2;
/// In bytes.
const MAX_TAG_LENGTH: usize = 48;

#[derive(Default)]
pub struct Tags<'a> {
    pub kind: Option<Kind>,
    pub component: Option<&'a str>,
    pub is_breaking: bool,
}

impl<'a> Tags<'a> {
    /// Gives the tags and the text after them. `raw` is the same entry with its markup.
    pub fn read(text: &'a str, raw: &str) -> (Self, &'a str) {
        let mut tags = Self::default();
        let mut rest = text.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric() || c == ' ');
        if let Some((scope, after)) = split_emphasized_scope(rest, raw) {
            tags.add(scope);
            rest = after;
        }
        for _ in 0..MAX_TAGS {
            let Some((tag, after)) = split_tag(rest.trim_start()).filter(|(tag, _)| !ends_within_code(tag, raw)) else {
                break;
            };
            tags.add(tag);
            // "Known issue: fixed that …" mends one.
            if tags.kind == Some(Kind::KnownIssue) && words(after).next().is_some_and(|word| is_one_of(word, FIX_VERBS))
            {
                tags.kind = Some(Kind::Fix);
            }
            rest = after;
        }
        (tags, rest.trim_start())
    }

    fn add(&mut self, written: &'a str) {
        self.is_breaking |= written.ends_with('!');
        let written = written.trim_end_matches('!');
        let (tag, scope) = written
            .strip_suffix(')')
            .and_then(|open| open.split_once('('))
            .map_or((written, None), |(tag, scope)| (tag.trim(), Some(scope)));
        let lower = tag.to_lowercase();
        let kind = kind_of_tag(&lower).or_else(|| {
            let names_only_kinds = words(&lower).all(|word| kind_of_word(word).is_some() || word == "new");
            words(&lower).find_map(kind_of_word).filter(|_| names_only_kinds)
        });
        let is_breaking = lower.starts_with("breaking") || BREAKING_TAGS.contains(&lower.as_str());
        self.is_breaking |= is_breaking;
        let is_dependency = scope.is_some_and(|scope| DEPENDENCY_SCOPES.contains(&scope));
        self.kind = self.kind.or(if is_dependency { Some(Kind::Dependency) } else { kind });
        let is_component = kind.is_none()
            && !is_breaking
            && !is_one_of(tag, REMARK_TAGS)
            && tag.contains(char::is_alphabetic)
            && !lower.starts_with("cve-");
        self.component = self.component.or(if is_component { Some(tag) } else { scope });
    }
}

/// `**(scope)** text` has no colon to end the scope, so only its markup tells it from a remark in brackets.
fn split_emphasized_scope<'a>(text: &'a str, raw: &str) -> Option<(&'a str, &'a str)> {
    let (scope, after) = text.strip_prefix('(')?.split_once(')')?;
    let (before, _) = raw.split_once(&text[..scope.len() + 2])?;
    before.ends_with(['*', '_']).then_some((scope, after))
}

fn split_tag(text: &str) -> Option<(&str, &str)> {
    let head = &text[..text.floor_char_boundary(MAX_TAG_LENGTH)];
    let (tag, length) = match head.strip_prefix('[') {
        Some(inner) => inner.split_once(']').map(|(tag, _)| (tag, tag.len() + 2))?,
        None => head.split_once(": ").map(|(tag, _)| (tag, tag.len() + 1))?,
    };
    let count = tag.split(' ').count();
    let is_sentence = count > 1
        && words(tag).next().is_some_and(is_verb)
        && !words(tag).all(|word| kind_of_word(&word.to_lowercase()).is_some());
    (count <= MAX_TAG_WORDS && !is_sentence && !tag.contains('\n'))
        .then(|| (tag, text[length..].trim_start_matches(':')))
}

/// The colon of "Set `Vary: Cookie`" is part of the code, so "Set Vary" is no tag.
fn ends_within_code(tag: &str, raw: &str) -> bool {
    let first_code = raw.split('`').skip(1).find(|code| !code.is_empty());
    first_code.and_then(|code| code.split_once(": ")).is_some_and(|(before, _)| tag.ends_with(before))
}
