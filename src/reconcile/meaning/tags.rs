//! The tags before an entry's sentence: `[BUGFIX] parser:`, `feat(cli)!:`, `**(parser)**`.

use super::warnings::{is_breaking_tag, says_none};
use crate::model::Kind;
use crate::parse::text::{is_one_of, words};
use crate::parse::vocabulary::{is_verb, kind_of_verb, kind_of_word};

/// Tags that are neither a kind nor a component.
const REMARKS: &[&str] = &[
    "note", "notes", "warning", "important", "nb", "alpha", "beta", "stable", "experimental", "misc", "other",
    "example",
];
const MAX_TAGS: usize = 3;
const MAX_TAG_WORDS: usize = 2;
/// In bytes.
const MAX_TAG_LENGTH: usize = 48;

#[derive(Default)]
pub struct Tags<'a> {
    /// With the tag that names it.
    pub kind: Option<(Kind, &'a str)>,
    pub component: Option<&'a str>,
    /// The tag that marks the entry as breaking.
    pub breaking: Option<&'a str>,
}

impl<'a> Tags<'a> {
    /// Gives the tags and the text after them. `raw` is the same entry with its markup.
    pub fn read(text: &'a str, raw: &str) -> (Self, &'a str) {
        let mut tags = Self::default();
        let mut rest = text.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric() || c == ' ');
        if let Some((scope, after)) = split_emphasized_scope(rest, raw) {
            tags.add(scope, after);
            rest = after;
        }
        for _ in 0..MAX_TAGS {
            let Some((tag, after)) = split_tag(rest.trim_start()).filter(|(tag, _)| !ends_within_code(tag, raw)) else {
                break;
            };
            tags.add(tag, after);
            rest = after;
        }
        (tags, rest.trim_start())
    }

    fn add(&mut self, written: &'a str, after: &str) {
        let written = written.trim();
        let tag = written.trim_end_matches('!');
        let (tag, scope) = tag
            .strip_suffix(')')
            .and_then(|open| open.split_once('('))
            .map_or((tag, None), |(tag, scope)| (tag.trim(), Some(scope)));
        let lower = tag.to_lowercase();
        let kind = match kind_of_tag(&lower) {
            _ if scope.is_some_and(|scope| scope.starts_with("deps")) => Some(Kind::Dependency),
            // "Known issue: fixed that …" mends one.
            Some(Kind::KnownIssue) if words(&after.to_lowercase()).next().and_then(kind_of_verb) == Some(Kind::Fix) => {
                Some(Kind::Fix)
            }
            kind => kind,
        };
        self.kind = self.kind.or(kind.map(|kind| (kind, written)));
        let is_breaking = is_breaking_tag(tag);
        if written.ends_with('!') || (is_breaking && !says_none(after)) {
            self.breaking = Some(written);
        }
        let is_component = kind.is_none()
            && !is_breaking
            && !is_one_of(tag, REMARKS)
            && tag.contains(char::is_alphabetic)
            && !lower.starts_with("cve-");
        self.component = self.component.or(if is_component { Some(tag) } else { scope });
    }
}

/// Some words mean more before an entry than in a section's name. `tag` is in lower case.
fn kind_of_tag(tag: &str) -> Option<Kind> {
    match tag {
        "change" | "update" | "style" => Some(Kind::Change),
        "new" | "enh" => Some(Kind::Feature),
        "tst" => Some(Kind::Test),
        "maint" | "mnt" | "sty" | "bld" => Some(Kind::Cleanup),
        "known issue" | "known issues" | "known bug" | "known regression" => Some(Kind::KnownIssue),
        _ if words(tag).all(|word| kind_of_word(word).is_some() || word == "new") => words(tag).find_map(kind_of_word),
        _ => None,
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
        None => head.as_bytes().windows(2).position(|pair| pair == b": ").map(|at| (&head[..at], at + 1))?,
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
