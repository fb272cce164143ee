//! What the headings and labels above an entry say about it.

use crate::memo::Memo;
use crate::model::{Kind, SECTION_SEPARATOR};
use crate::parse::section_name::{Meaning, is_breaking, listed_parts, meaning};
use crate::parse::text::words;
use crate::parse::vocabulary::{EXPIRY_WORDS, INTERNAL_SECTION_WORDS, kind_of_word};

#[derive(Debug, Clone, Copy, Default)]
pub struct Section {
    pub kind: Option<Kind>,
    pub is_breaking: bool,
    pub is_security: bool,
    pub is_removal: bool,
    pub is_deprecation: bool,
    /// As "Deprecations and removals" does, so that each entry is the one or the other.
    pub lists_both: bool,
    /// It is for the project's own contributors.
    pub is_internal: bool,
}

impl Section {
    /// `path` holds the names from the outermost section inwards, as in `Changes by Kind > Feature`.
    pub fn of(path: &str) -> Self {
        thread_local!(static SECTIONS: Memo<Section> = Memo::new());
        let work_out = |path: &str| path.to_lowercase().split(SECTION_SEPARATOR).fold(Self::default(), Self::enter);
        SECTIONS.with(|sections| sections.get(path, work_out))
    }

    /// The section called `name` inside this one.
    fn enter(self, name: &str) -> Self {
        let meaning = meaning(name);
        let kind = match meaning {
            // "Added" under "Dependencies" lists dependencies, and "Security" under "Known issues" fixes nothing.
            _ if self.kind == Some(Kind::KnownIssue) => self.kind,
            Meaning::Kind(_) if self.kind == Some(Kind::Dependency) => self.kind,
            Meaning::Kind(kind) => Some(kind),
            Meaning::Mixed => None,
            Meaning::Sig | Meaning::Subject | Meaning::Nothing => self.kind,
        };
        let mut section = Self { kind, ..self };
        section.is_breaking |= is_breaking(name);
        section.is_security |= meaning == Meaning::Kind(Kind::Security);
        section.is_internal |= words(name).any(|word| INTERNAL_SECTION_WORDS.contains(&word));
        if self.kind != Some(Kind::Dependency) {
            section.note_what_goes(name);
        }
        section
    }

    fn note_what_goes(&mut self, name: &str) {
        // "Deprecations (removal in 3.0)" lists no removals.
        let name = name.split(" (").next().unwrap_or(name);
        let names = |kind: Kind, text: &str| words(text).any(|word| kind_of_word(word) == Some(kind));
        let (removal, deprecation) = (names(Kind::Removal, name), names(Kind::Deprecation, name));
        let parts = listed_parts(name);
        if !parts.iter().all(|part| names(Kind::Removal, part) || names(Kind::Deprecation, part)) {
            return;
        }
        // "Expired deprecations" and "Deprecation removals" are removals.
        let is_removal = removal || (deprecation && words(name).any(|word| EXPIRY_WORDS.contains(&word)));
        if removal && deprecation && parts.len() > 1 {
            self.lists_both = true;
        } else if is_removal || deprecation {
            (self.is_removal, self.is_deprecation) = (is_removal, !is_removal);
        }
    }
}
