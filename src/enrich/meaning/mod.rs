//! What an entry means: its kind, and what it warns of.

mod kind;
mod section;
mod tags;

use self::section::Section;
use self::tags::Tags;
use crate::model::{Entry, Kind, KindSource, RefKind};
use crate::parse::vocabulary::NOT_BREAKING_PHRASES;

/// Works out an entry's kind, component and flags from its section, its tags and its words.
///
/// What is set already stays, so a source that states a kind keeps it, and a second call changes nothing.
pub fn classify(entry: &mut Entry) {
    let section = Section::of(entry.section.as_deref().unwrap_or_default());
    let (tags, sentence) = Tags::read(&entry.text, &entry.raw);
    let lower = entry.text.to_lowercase();
    if entry.kind_source == KindSource::None {
        let has_cve = entry.refs.iter().any(|found| found.kind == RefKind::Cve);
        (entry.kind, entry.kind_source) = match (section.kind, tags.kind) {
            (Some(kind), _) => (kind, KindSource::Section),
            (None, Some(kind)) => (kind, KindSource::Tag),
            (None, None) if has_cve => (Kind::Security, KindSource::Text),
            (None, None) => {
                kind::of_text(sentence, &lower).map_or((Kind::Other, KindSource::None), |kind| (kind, KindSource::Text))
            }
        };
    }
    entry.is_breaking |= section.is_breaking || tags.is_breaking || says_breaking(&entry.text, &lower);
    entry.is_security |= entry.kind == Kind::Security;
    entry.is_removal |= entry.kind == Kind::Removal;
    entry.is_deprecation |= entry.kind == Kind::Deprecation;
    entry.is_warning |= entry.kind == Kind::KnownIssue;
    if entry.component.is_none() {
        entry.component = tags.component.map(str::to_owned);
    }
}

fn says_breaking(text: &str, lower: &str) -> bool {
    let is_marked = (lower.contains("required")
        && (lower.contains("action required") || lower.contains("action-required")))
        || (lower.contains("breaking") && (lower.contains("breaking change:") || text.contains("BREAKING")));
    is_marked && !NOT_BREAKING_PHRASES.iter().any(|phrase| lower.contains(phrase))
}
