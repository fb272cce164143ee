//! Which of a repository's tags are the releases of one project, and when each was made.
//!
//! `families` groups the tags by their prefixes, `lineage` finds the families that are the project's, and `ancestry`
//! holds those tags against the commits that they point at.

mod ancestry;
mod families;
mod lineage;

use chrono::NaiveDate;

use self::families::Candidate;
use crate::model::snapshot::Snapshot;
use crate::model::{Fact, Reasons};
use crate::version::{Scheme, Version};

/// Notes that date a version further than this from its tag may mean another package's release of that number.
const MAX_DAYS_FROM_NOTES: i64 = 90;
/// A reason names no more tags than this.
const MAX_NAMED: usize = 12;

#[derive(Debug, Clone)]
pub struct Tag {
    pub version: Version,
    pub name: String,
    pub commit_hash: String,
    pub date: Option<NaiveDate>,
}

impl Tag {
    /// Whether notes that give its version this date may mean the same release.
    pub fn is_near(&self, written: NaiveDate) -> bool {
        self.date.is_none_or(|date| are_near(date, written))
    }
}

fn are_near(a: NaiveDate, b: NaiveDate) -> bool {
    (a - b).num_days().abs() <= MAX_DAYS_FROM_NOTES
}

#[derive(Default)]
pub struct Choice {
    /// In version order, each version once.
    pub tags: Vec<Tag>,
    /// The one that was given, or else the one that ancestry shows.
    pub scheme: Scheme,
    /// Some have no package's name in them, as when all packages are released together.
    pub is_shared: bool,
    /// The prefix that the user gave shows that the root's changelog is another package's.
    pub disowns_changelog: bool,
    /// Why the highest of them may not be the latest release.
    pub doubt: Option<String>,
    pub warning: Option<String>,
    pub reasons: Reasons,
}

/// `in_notes` are the versions of the project's notes, with their written dates. A snapshot that has no commits yet
/// gives the choice that the names alone lead to.
pub fn choose(snapshot: &Snapshot, in_notes: &[(&Version, Option<NaiveDate>)], scheme: Option<Scheme>) -> Choice {
    let mut choice = Choice { scheme: scheme.unwrap_or_default(), ..Choice::default() };
    let (package, is_scheme_open, scheme) = (&snapshot.package, scheme.is_none(), choice.scheme);
    let listed = families::listed(in_notes, &package.known_versions, scheme);
    let families = families::of(snapshot, &listed, scheme, &mut choice.reasons);
    let example = families.iter().max_by_key(|family| family.tags.len()).map(|family| family.last().tag.name.clone());

    let mut own = lineage::follow(families, snapshot, listed.len(), &mut choice);
    let mut reasons = Reasons::default();
    if is_scheme_open && let Some(shown) = ancestry::scheme_shown(&own, in_notes, &snapshot.commits, &mut reasons) {
        let mut choice = choose(snapshot, in_notes, Some(shown));
        choice.reasons.0.extend(reasons.0);
        return choice;
    }
    ancestry::check(&mut own, snapshot, &mut choice);

    let is_of_the_root = package.tag_prefix.is_some() && package.folder.is_none();
    choice.disowns_changelog = is_of_the_root && !own.is_empty() && !own.iter().any(|tag| tag.is_listed);
    choice.warning = match (&package.tag_prefix, example) {
        _ if !own.is_empty() => None,
        (Some(prefix), _) => Some(format!("no tag is `{prefix}` and a version; check --tag-prefix")),
        (None, Some(example)) => Some(format!(
            "no tags were found for {}; if those like `{example}` are its releases, name their start with --tag-prefix",
            package.name
        )),
        (None, None) => None,
    };
    choice.tags = own.into_iter().map(|candidate| candidate.tag).collect();
    choice
}

/// Gives one reason for all of these tags.
fn note<'a>(reasons: &mut Reasons, rule: &'static str, names: impl IntoIterator<Item = &'a str>) {
    match &Vec::from_iter(names)[..] {
        [] => {}
        all @ [first, .., last] if all.len() > MAX_NAMED => {
            reasons.add(Fact::Tag, rule, format!("{} tags, from {first} to {last}", all.len()));
        }
        all => reasons.add(Fact::Tag, rule, all.join(", ")),
    }
}

/// Takes out the tags that a rule holds for, and says so.
fn pass_over(
    tags: &mut Vec<Candidate>,
    reasons: &mut Reasons,
    rule: &'static str,
    mut holds: impl FnMut(&Candidate) -> bool,
) {
    let passed: Vec<Candidate> = tags.extract_if(.., |tag| holds(tag)).collect();
    note(reasons, rule, passed.iter().map(Candidate::name));
}

#[cfg(test)]
mod tests;
