//! Works out what a source does not spell out about its entries: kinds, warnings, people and links. Pure.

mod meaning;
mod people;
mod settings;

pub use self::meaning::classify;
pub use self::people::Aliases;
pub use self::settings::{Correction, Person, Settings};
use crate::changes::assign_keys;
use crate::model::Release;
use crate::symbols;
use crate::version::Scheme;

/// Raise this when a change here gives other rows for the same releases: stored projects are then worked out again.
pub const REVISION: i64 = 1;

/// What is known of a project beside its notes.
pub struct Enricher<'a> {
    settings: &'a Settings,
    corrections: Vec<&'a Correction>,
    pub aliases: Aliases,
    scheme: Scheme,
}

impl<'a> Enricher<'a> {
    pub fn new(project: &str, scheme: Scheme, settings: &'a Settings) -> Self {
        let aliases = Aliases::new(&settings.people, std::iter::empty());
        Self { settings, corrections: settings.corrections_of(project), aliases, scheme }
    }

    pub fn enrich(&self, release: &mut Release) {
        let is_here = |correction: &&&Correction| {
            correction.reference.is_some() || correction.matches_version(&release.version, self.scheme)
        };
        let corrections: Vec<&Correction> = self.corrections.iter().filter(is_here).copied().collect();
        for entry in &mut release.entries {
            classify(entry);
            entry.symbols = symbols::named_in(entry);
            for correction in &corrections {
                if correction.matches_text(&entry.text) || entry.refs.iter().any(|found| correction.matches_ref(found))
                {
                    correction.apply(entry);
                }
            }
            self.aliases.apply(entry);
        }
        self.aliases.rename(&mut release.contributors);
        assign_keys(&mut release.entries, &|name| self.settings.is_bot(name));
    }
}
