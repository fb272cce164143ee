//! What an entry means: its kind, and what it warns of.

mod breaking;
mod caution;
mod clause;
mod deprecation;
mod flags;
mod kind;
mod removal;
mod section;
mod sentences;
mod tags;

use self::flags::Flags;
use self::removal::Likelihood;
use self::section::Section;
use self::tags::Tags;
use crate::model::{Entry, Kind, KindSource};
use crate::parse::text::is_one_of;
use crate::parse::vocabulary::INTERNAL_COMPONENTS;

/// Works out an entry's kind, component and flags from its section, its tags and its words.
///
/// What is set already stays, so a source that states a kind keeps it, and a second call changes nothing.
pub fn classify(entry: &mut Entry) {
    let section = Section::of(entry.section.as_deref().unwrap_or_default());
    let (tags, sentence) = Tags::read(&entry.text, &entry.raw);
    let has_advisory = entry.refs.iter().any(|found| found.kind.is_advisory());
    if entry.kind_source == KindSource::None {
        (entry.kind, entry.kind_source) = match (section.kind, tags.kind) {
            (Some(kind), _) => (kind, KindSource::Section),
            (None, Some(kind)) => (kind, KindSource::Tag),
            (None, None) if has_advisory => (Kind::Security, KindSource::Text),
            (None, None) => kind::of_text(sentence, &entry.text)
                .map_or((Kind::Other, KindSource::None), |kind| (kind, KindSource::Text)),
        };
    }
    if entry.component.is_none() {
        entry.component = tags.component.map(str::to_owned);
    }
    entry.is_breaking |= section.is_breaking || tags.is_breaking;

    let words = Flags::of(entry, likelihood(entry, &section, &tags));
    // A kind that was guessed from the first verb says less than the sentence does.
    let is_stated =
        |kind: Kind| tags.kind == Some(kind) || (entry.kind == kind && entry.kind_source == KindSource::Tag);
    let is_removal = words.is_removal || section.is_removal || is_stated(Kind::Removal);
    let is_listed = section.is_deprecation || is_stated(Kind::Deprecation) || (section.lists_both && !is_removal);
    let is_deprecation = words.is_deprecation || (is_listed && !words.is_undeprecation);
    let is_security = words.is_security
        || has_advisory
        || section.is_security
        || tags.kind == Some(Kind::Security)
        || entry.kind == Kind::Security;
    entry.is_breaking |= words.is_breaking;
    entry.is_removal |= is_removal;
    entry.is_deprecation |= is_deprecation;
    entry.is_security |= is_security;

    // Under a heading such as "Security" or "Removed", prose tells of a change as a list item does.
    let only_warns =
        entry.is_prose && section.kind.is_none() && !words.is_fix && (entry.is_security || entry.is_breaking);
    entry.is_warning |= entry.kind == Kind::KnownIssue || words.is_alarm || only_warns;
}

fn likelihood(entry: &Entry, section: &Section, tags: &Tags) -> Likelihood {
    let is_internal_kind = |kind: Option<Kind>| matches!(kind, Some(Kind::Docs | Kind::Test | Kind::Dependency));
    let is_internal = section.is_internal
        || is_internal_kind(section.kind)
        || is_internal_kind(tags.kind)
        || entry
            .component
            .as_deref()
            .is_some_and(|names| names.split(',').any(|name| is_one_of(name.trim(), INTERNAL_COMPONENTS)));
    if entry.is_breaking || section.is_deprecation || section.lists_both {
        Likelihood::High
    } else if is_internal {
        Likelihood::Low
    } else if tags.kind == Some(Kind::Cleanup) {
        Likelihood::Slight
    } else {
        Likelihood::Usual
    }
}

#[cfg(test)]
mod tests;
