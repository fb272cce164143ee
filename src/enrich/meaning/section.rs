//! What the headings and labels above an entry say about it.

use std::cell::RefCell;

use crate::model::{Kind, SECTION_SEPARATOR};
use crate::parse::section_name::{Meaning, is_breaking, meaning};

#[derive(Debug, Clone, Copy, Default)]
pub struct Section {
    pub kind: Option<Kind>,
    pub is_breaking: bool,
}

impl Section {
    /// `path` holds the names from the outermost section inwards, as in `Changes by Kind > Feature`.
    pub fn of(path: &str) -> Self {
        thread_local! {
            /// Most entries stand in the same section as the one before, so the last answer is kept.
            static LAST: RefCell<(String, Section)> = RefCell::default();
        }
        LAST.with_borrow_mut(|(last_path, section)| {
            if last_path != path {
                *section = path.to_lowercase().split(SECTION_SEPARATOR).fold(Self::default(), Self::enter);
                path.clone_into(last_path);
            }
            *section
        })
    }

    /// The section called `name` inside this one.
    fn enter(self, name: &str) -> Self {
        let kind = match meaning(name) {
            // "Added" under "Dependencies" lists dependencies, and "Security" under "Known issues" fixes nothing.
            _ if matches!(self.kind, Some(Kind::KnownIssue)) => self.kind,
            Meaning::Kind(_) if self.kind == Some(Kind::Dependency) => self.kind,
            Meaning::Kind(kind) => Some(kind),
            Meaning::Mixed => None,
            Meaning::Sig | Meaning::Subject | Meaning::Nothing => self.kind,
        };
        Self { kind, is_breaking: self.is_breaking || is_breaking(name) }
    }
}
