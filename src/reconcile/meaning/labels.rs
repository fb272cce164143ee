//! What an entry's labels say: the sections above it, and then the tags before its sentence, such as
//! `[BUGFIX] parser:`, `feat(cli)!:` and `**(parser)**`.

use super::warnings::{is_breaking_tag, says_none};
use crate::model::Kind::{self, *};
use crate::model::{KindSource, SECTION_SEPARATOR};
use crate::parse::section_name::{Meaning, is_breaking, listed_parts, meaning};
use crate::parse::text::{has_word, is_one_of, words};
use crate::parse::vocabulary::{is_verb, kind_of_verb, kind_of_word};
use crate::reconcile::words::up_to;

const INTERNAL_WORDS: &[&str] =
    &["contributor", "contributors", "internal", "internals", "maintenance", "ci", "chores"];
/// Beside "security" or "vulnerability", these show that a section is not about a part of the project.
const REMEDY_WORDS: &[&str] = &["fix", "fixes", "bugfix", "hardening", "advisory", "cve"];
/// Many projects list all their work under a heading of these kinds, so an entry's own tag says more.
const BROAD_KINDS: &[Kind] = &[Fix, Feature, Change];
/// Tags that are neither a kind nor a component.
const REMARKS: &[&str] = &[
    "note", "notes", "warning", "important", "nb", "alpha", "beta", "stable", "experimental", "misc", "other",
    "example",
];
/// What follows one of these in a section's name only qualifies it.
const HEAD_ENDS: &[&str] = &[" (", ": ", " in ", " for "];
const MAX_TAGS: usize = 3;
const MAX_TAG_WORDS: usize = 2;
/// In bytes.
const MAX_TAG_LENGTH: usize = 48;

/// Each fact is the label that gives it.
#[derive(Clone, Copy, Default)]
pub struct Labels<'a> {
    pub kind: Option<(Kind, KindSource, &'a str)>,
    pub component: Option<&'a str>,
    pub breaking: Option<&'a str>,
    pub security: Option<&'a str>,
    pub removals: Option<&'a str>,
    pub deprecations: Option<&'a str>,
    /// As "Deprecations and removals" does, so that each entry is the one or the other.
    pub lists_both: Option<&'a str>,
    /// It is for the project's own contributors.
    pub is_internal: bool,
}

impl<'a> Labels<'a> {
    /// `path` holds the names from the outermost section inwards, as in `Changes by Kind > Feature`.
    pub fn of_sections(path: &'a str) -> Self {
        path.split(SECTION_SEPARATOR).filter(|name| !name.is_empty()).fold(Self::default(), Self::enter)
    }

    /// The section called `name` inside this one.
    fn enter(mut self, name: &'a str) -> Self {
        let lower = &name.to_lowercase();
        // "Bugs fixed in 2.0" lists fixes.
        let head = up_to(lower, HEAD_ENDS);
        let meaning = match (meaning(lower), &Vec::from_iter(words(head))[..]) {
            (stated @ (Meaning::Kind(_) | Meaning::Mixed), _) => stated,
            (_, ["contributor", "facing", ..]) => Meaning::Kind(Cleanup),
            (_, [.., "fixed"]) => Meaning::Kind(Fix),
            (_, [_, "added"] | ["added", _]) => Meaning::Kind(Feature),
            (_, ["new", things]) if things.ends_with('s') => Meaning::Kind(Feature),
            (stated, _) if head == lower => stated,
            _ => meaning(head),
        };
        let outer_kind = self.kind.map(|(kind, ..)| kind);
        self.kind = match (meaning, outer_kind) {
            // "Added" under "Dependencies" lists dependencies, and "Security" under "Known issues" fixes nothing.
            (_, Some(KnownIssue)) | (Meaning::Kind(_), Some(Dependency)) => self.kind,
            (Meaning::Kind(kind), _) => Some((kind, KindSource::Section, name)),
            (Meaning::Mixed, _) => None,
            _ => self.kind,
        };
        self.breaking = self.breaking.or(is_breaking(lower).then_some(name));
        let lists_remedies = has_word(head, &["security", "vulnerability"]) && has_word(head, REMEDY_WORDS);
        let is_security = meaning == Meaning::Kind(Security) || (lists_remedies && meaning != Meaning::Mixed);
        self.security = self.security.or(is_security.then_some(name));
        self.is_internal |= has_word(lower, INTERNAL_WORDS);
        // "Why is this deprecated?" lists reasons.
        if outer_kind != Some(Dependency) && !name.ends_with('?') {
            self.note_what_goes(name, lower);
        }
        self
    }

    fn note_what_goes(&mut self, name: &'a str, lower: &str) {
        let names = |kind: Kind, text: &str| {
            words(text).any(|word| kind_of_word(word) == Some(kind) || (kind == Removal && word == "dropped"))
        };
        // "Deprecations (removal in 3.0)" and "Fixes for removed files" list no removals, but the verb may follow a
        // label or its subject: "Pump: removed methods", "Support for oil was removed".
        let ends_in_the_verb = up_to(lower, &[" ("]).trim_end_matches(['.', ':']).ends_with(" removed");
        let whole = up_to(lower, if ends_in_the_verb { &[" ("] } else { &[" (", " in ", " for "] });
        let head = up_to(lower, HEAD_ENDS);
        let lower = if names(Removal, head) || names(Deprecation, head) { head } else { whole };
        let (removal, deprecation) = (names(Removal, lower), names(Deprecation, lower));
        let parts = if removal || deprecation { listed_parts(lower) } else { return };
        if !parts.iter().all(|part| names(Removal, part) || names(Deprecation, part)) {
            return;
        }
        // "Expired deprecations" are removals, and "Planned removals" are deprecations.
        let is_planned = has_word(lower, &["will", "planned", "upcoming", "future", "pending"]);
        let is_sentence =
            ends_in_the_verb && has_word(parts.last().map_or("", String::as_str), &["are", "were", "been"]);
        if removal && deprecation && parts.len() > 1 && !is_sentence {
            self.lists_both = Some(name);
        } else if (removal && !is_planned) || lower.contains("expir") {
            (self.removals, self.deprecations) = (Some(name), None);
        } else {
            (self.removals, self.deprecations) = (None, Some(name));
        }
    }

    /// Adds the tags that start `text`, and gives what follows them. `raw` is the same entry with its markup.
    pub fn read_tags(&mut self, text: &'a str, raw: &str) -> &'a str {
        let mut rest = text.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric() || c == ' ');
        for _ in 0..MAX_TAGS {
            let tag = split_tag(rest).filter(|(tag, _)| !ends_within_code(tag, raw));
            let Some((tag, after)) = split_bracketed_tag(rest, raw).or(tag) else { break };
            rest = after.trim_start();
            match is_compound(tag) {
                true => tag.split(JOINING_SIGNS).for_each(|part| self.add_tag(part.trim(), rest)),
                false => self.add_tag(tag.trim(), rest),
            }
        }
        rest
    }

    fn add_tag(&mut self, written: &'a str, after: &str) {
        let tag = written.trim_end_matches('!');
        let scoped = tag.strip_suffix(')').and_then(|open| open.split_once('('));
        let (tag, scope) = scoped.map_or((tag, None), |(tag, scope)| (tag.trim(), Some(scope)));
        let (lower, outer) = (tag.to_lowercase(), self.kind);
        let verb = || kind_of_verb(&words(after).next()?.to_lowercase());
        let kind = match (kind_of_tag(&lower), scope.and_then(|scope| words(scope).next())) {
            // `fix(docs):` mends no program.
            (Some(_), Some(part @ ("deps" | "docs" | "test" | "tests" | "ci"))) => kind_of_word(part),
            // Some projects shorten "deprecation" so, and others "dependency".
            (Some(Dependency), _) if lower == "dep" && after.contains("eprecat") => Some(Deprecation),
            // "Known issue: fixed that …" mends one, and "api: fix …" only says where.
            (Some(KnownIssue | Api), _) if verb() == Some(Fix) => Some(Fix),
            (kind, _) => kind,
        };
        let says_more = |kind: &Kind| match outer {
            // "build: fix …" under "Fixed" has its own verb on the section's side.
            Some((outer, KindSource::Section, _)) if BROAD_KINDS.contains(&outer) => {
                ![outer, Change].contains(kind) && (lower != "build" || verb() != Some(outer))
            }
            outer => outer.is_none(),
        };
        self.kind = kind.filter(says_more).map(|kind| (kind, KindSource::Tag, written)).or(outer);
        self.is_internal |= matches!(kind, Some(Docs | Test | Dependency)) || is_one_of(tag, INTERNAL_WORDS);
        match kind {
            Some(Security) => self.security = Some(written),
            Some(Removal) => self.removals = Some(written),
            Some(Deprecation) => self.deprecations = Some(written),
            _ => {}
        }
        let is_breaking = is_breaking_tag(tag);
        if written.ends_with('!') || (is_breaking && !says_none(after)) {
            self.breaking = Some(written);
        }
        // `:tada:` and `[!NOTE]` are markup.
        let is_component = kind.is_none()
            && !tag.starts_with([':', '!'])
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
        "change" | "update" | "style" => Some(Change),
        "new" | "enh" => Some(Feature),
        "tst" => Some(Test),
        "dep" | "dev deps" => Some(Dependency),
        "readme" => Some(Docs),
        "maint" | "mnt" | "sty" | "bld" => Some(Cleanup),
        "known issue" | "known issues" | "known bug" | "known regression" => Some(KnownIssue),
        _ if words(tag).all(|word| kind_of_word(word).is_some() || word == "new") => words(tag).find_map(kind_of_word),
        _ => None,
    }
}

const JOINING_SIGNS: [char; 4] = ['/', ',', '&', '+'];

/// "Feature / BC break" is two tags, and "docs/security" one.
fn is_compound(tag: &str) -> bool {
    let parts = || tag.split(JOINING_SIGNS);
    tag.contains(JOINING_SIGNS) && parts().any(is_breaking_tag) && parts().all(|it| words(it).count() <= MAX_TAG_WORDS)
}

/// `**(scope)** text` and `(DOC) text` have no colon, so only the markup or the word tells a tag from a remark.
fn split_bracketed_tag<'a>(text: &'a str, raw: &str) -> Option<(&'a str, &'a str)> {
    let (scope, after) = text.strip_prefix('(')?.split_once(')')?;
    let (before, _) = raw.split_once(&text[..scope.len() + 2])?;
    let names_a_kind = || words(scope).count() == 1 && kind_of_word(&scope.to_lowercase()).is_some();
    (before.ends_with(['*', '_']) || names_a_kind()).then_some((scope, after))
}

fn split_tag(text: &str) -> Option<(&str, &str)> {
    let head = &text[..text.floor_char_boundary(MAX_TAG_LENGTH)];
    let (tag, length) = match head.strip_prefix('[') {
        Some(inner) => inner.split_once(']').map(|(tag, _)| (tag, tag.len() + 2))?,
        None => head.split_once(": ").map(|(tag, _)| (tag, tag.len() + 1))?,
    };
    let count = tag.split(' ').count();
    let is_sentence =
        || count > 1 && words(tag).next().is_some_and(is_verb) && kind_of_tag(&tag.to_lowercase()).is_none();
    (((count <= MAX_TAG_WORDS && !is_sentence()) || is_compound(tag)) && !tag.contains('\n'))
        .then(|| (tag, text[length..].trim_start_matches(':')))
}

/// The colon of "Set `Vary: Cookie`" is part of the code, so "Set Vary" is no tag.
fn ends_within_code(tag: &str, raw: &str) -> bool {
    let first_code = raw.split('`').skip(1).find(|code| !code.is_empty());
    first_code.and_then(|code| code.split_once(": ")).is_some_and(|(before, _)| tag.ends_with(before))
}
