//! What an entry's own words warn of.

use super::clause::clauses;
use super::removal::{self, Likelihood, Removal};
use super::sentences::sentences;
use super::{breaking, caution, deprecation};
use crate::model::Entry;
use crate::parse::vocabulary::*;

#[derive(Debug, Default)]
pub struct Flags {
    pub is_breaking: bool,
    pub is_security: bool,
    pub is_removal: bool,
    pub is_deprecation: bool,
    /// It takes a deprecation back.
    pub is_undeprecation: bool,
    /// It tells users to keep away from the release.
    pub is_alarm: bool,
    pub is_fix: bool,
}

impl Flags {
    /// `likelihood` says how to take a removal, unless the entry calls itself breaking.
    pub fn of(entry: &Entry, likelihood: Likelihood) -> Self {
        let lower = entry.text.to_ascii_lowercase();
        let sentences = sentences(&entry.text, &lower, &entry.raw);
        let all = || sentences.iter().flat_map(|sentence| clauses(sentence));
        let is_ascii = lower.is_ascii();
        let says = |phrases: &[&str]| phrases.iter().any(|it| (it.is_ascii() || !is_ascii) && lower.contains(it));

        let is_breaking =
            all().any(breaking::is_declared) || says(FOREIGN_BREAKING) || entry.text.starts_with("BREAKING");
        let likelihood = if is_breaking { Likelihood::High } else { likelihood };
        let removals: Vec<Removal> = all().filter_map(|clause| removal::announced(clause, likelihood)).collect();
        let has_malware = entry.is_prose && all().any(caution::admits_malware);
        Self {
            is_breaking,
            is_security: has_malware || all().any(caution::is_about_security),
            is_removal: removals.contains(&Removal::Done),
            is_deprecation: removals.contains(&Removal::Planned)
                || all().any(deprecation::is_announced)
                || says(FOREIGN_DEPRECATION),
            is_undeprecation: says(UNDEPRECATION_PHRASES),
            is_alarm: has_malware || ((entry.is_prose || says(THIS_RELEASE)) && says(DO_NOT_USE_PHRASES)),
            is_fix: entry.is_prose && all().any(caution::is_a_fix),
        }
    }
}
