//! What an entry means: its kind, what it warns of, its topics, and what it says happened to a name.

mod case;
mod commit;
mod event;
mod flags;
mod grammar;
mod kind;
mod labels;
mod topics;
mod warnings;

use self::case::Case;
pub use self::commit::warnings_in;
pub use self::event::{event_in, explained_event};
use self::grammar::Passage;
use self::labels::Labels;
pub use self::topics::{TOPIC_NAMES, UserTopic, assign_topics, mentions};
use crate::model::{Entry, Fact, Kind, KindSource};

/// Works out the kind, component and flags of a release's entries from their sections, tags and words.
///
/// What is set already stays, so a source that states a kind keeps it.
pub fn classify_all(entries: &mut [Entry]) {
    for run in entries.chunk_by_mut(|entry, next| entry.section == next.section) {
        let path = run[0].section.clone().unwrap_or_default();
        let labels = Labels::of_sections(&path);
        run.iter_mut().for_each(|entry| classify_in(entry, labels));
    }
}

/// For an entry that stands alone, as a commit's title does.
pub fn classify(entry: &mut Entry) {
    classify_all(std::slice::from_mut(entry));
}

fn classify_in(entry: &mut Entry, labels: Labels) {
    // A test that names an advisory does not fix it.
    let is_about_tests = || matches!(warnings::upkeep(&Passage::of(entry)), Some((Kind::Test, _)));
    if entry.refs.iter().any(|found| found.kind.is_advisory()) && labels.security.is_none() && is_about_tests() {
        entry.refs.iter_mut().filter(|found| found.kind.is_advisory()).for_each(|found| found.is_own = false);
    }
    let passage = Passage::of(entry);
    let mut case = Case::new(entry, labels, &passage);
    let (mut kind_source, mut reasons) = (KindSource::None, Vec::new());
    if let Some((kind, source, reason)) = kind::of(&case) {
        (case.kind, kind_source) = (kind, source);
        reasons.push(reason);
    }
    flags::raise(&case, &mut reasons);

    (entry.kind, entry.kind_source, entry.component) =
        (case.kind, kind_source, case.labels.component.map(str::to_owned));
    for reason in reasons {
        match reason.fact {
            Fact::Breaking => entry.is_breaking = true,
            Fact::Security => entry.is_security = true,
            Fact::Removal => entry.is_removal = true,
            Fact::Deprecation => entry.is_deprecation = true,
            Fact::Warning => entry.is_warning = true,
            _ => {}
        }
        entry.reasons.0.push(reason);
    }
}

#[cfg(test)]
mod tests;
