//! Works out what a source does not spell out about its entries: kinds, warnings, people and links. Pure.

use super::history::History;
use super::meaning::classify_all;
use super::people::Aliases;
use super::settings::{Correction, Settings};
use crate::forge;
use crate::model::{AuthorSource, Entry, Release};
use crate::reconcile::changes::assign_keys;
use crate::symbols;
use crate::version::Scheme;

/// Raise this when a change here gives other rows for the same releases: stored projects are then worked out again.
pub const REVISION: i64 = 2;

/// What is known of a project beside its notes.
pub struct Enricher<'a> {
    settings: &'a Settings,
    corrections: Vec<&'a Correction>,
    pub aliases: Aliases,
    scheme: Scheme,
    pub git: Option<&'a History>,
    /// The address that bare references link to.
    pub repository: Option<&'a str>,
}

impl<'a> Enricher<'a> {
    pub fn new(
        project: &str,
        scheme: Scheme,
        settings: &'a Settings,
        git: Option<&'a History>,
        repository: Option<&'a str>,
    ) -> Self {
        let aliases = Aliases::new(&settings.people, git.into_iter().flat_map(History::aliases));
        Self { settings, corrections: settings.corrections_of(project), aliases, scheme, git, repository }
    }

    pub fn enrich(&self, release: &mut Release) {
        let is_here = |correction: &&&Correction| {
            correction.reference.is_some() || correction.matches_version(&release.version, self.scheme)
        };
        let corrections: Vec<&Correction> = self.corrections.iter().filter(is_here).copied().collect();
        classify_all(&mut release.entries);
        for entry in &mut release.entries {
            entry.symbols = symbols::named_in(entry);
            self.fill_in(entry);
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

    /// Adds what the repository knows and the entry does not say. A written credit wins.
    fn fill_in(&self, entry: &mut Entry) {
        if let Some(git) = self.git {
            entry.keys.git = git.change_key(entry);
            if entry.authors.is_empty() && !entry.is_warning {
                (entry.authors, entry.author_source) = (git.authors_of(entry), AuthorSource::Git);
            }
        }
        for found in entry.refs.iter_mut().filter(|found| found.url.is_none()) {
            found.url = self.repository.and_then(|repository| forge::link(repository, found));
        }
    }
}
