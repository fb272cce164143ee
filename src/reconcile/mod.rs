//! Holds all witnesses of one project against each other, and gives its rows, each with its reason. Pure.
//!
//! It takes three steps. [`releases::plan`] settles the versions from the claims and the tags, and says whose notes it
//! needs, so that a run need not read those that cannot have changed. [`list`] makes the entries of those notes, and
//! [`rows`] everything else.

pub mod changes;
mod contributions;
mod entries;
pub mod explain;
pub mod history;
pub mod identity;
mod links;
mod meaning;
mod people;
pub mod releases;
mod settings;
pub mod tags;
mod words;

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::changes::{Change, Dated, Grouping, Join, Listing};
pub use self::contributions::GitRows;
use self::entries::{Content, Finisher, SecondOpinions};
use self::links::{Git, Holders, Run};
pub use self::meaning::{TOPIC_NAMES, UserTopic, event_in, is_alarming, mentions, warnings_in};
use self::people::Aliases;
use self::releases::{Plan, VersionPlan};
pub use self::settings::{Correction, Organisation, Person, Settings};
use crate::model::{Entry, Origin, Release};
use crate::parallel;

/// Raise this when a change here gives other rows for the same releases: stored projects are then worked out again.
pub const REVISION: i64 = 5;

/// What the plan asks to have read.
pub struct Testimony {
    /// One for each planned version.
    pub versions: Vec<Notes>,
    /// What the outranked claims say.
    pub outranked: Vec<Release>,
    /// The address that bare references link to.
    pub repository: Option<String>,
}

pub enum Notes {
    /// A release for each of the version's witnesses.
    Read(Vec<Release>),
    /// Nothing that its entries depend on has changed.
    Stored(Vec<Entry>),
}

/// A project's finished entries. A *listing* is an index into all those of `contents`, taken in turn.
pub struct Listed<'a> {
    /// One for each planned version.
    pub contents: Vec<Content>,
    pub finisher: Finisher<'a>,
    plan: &'a Plan,
    git: Option<Git<'a>>,
}

pub struct Rows<'a> {
    pub listings: Vec<Listing<'a>>,
    pub changes: Vec<ChangeRow>,
    pub joins: Vec<Join>,
    pub is_branching: bool,
    /// The sets of releases that hold something.
    pub spans: Vec<Vec<Run>>,
    pub git: GitRows<'a>,
}

pub struct ChangeRow {
    pub change: Change,
    /// Indexes into the sets of releases.
    pub spans: Vec<usize>,
    /// Git does not have its work and it is no backport, so the change itself is what people are counted by.
    pub is_contribution: bool,
    pub fixes_about: Option<String>,
}

pub fn list<'a>(plan: &'a Plan, testimony: Testimony, project: &str, settings: &'a Settings) -> Listed<'a> {
    let Testimony { versions, outranked, repository } = testimony;
    let history = plan.history.as_ref();
    let (opinions, git) = (SecondOpinions::of(&outranked), history.map(|history| Git::new(history, &plan.versions)));
    let read = |(index, notes): (usize, Notes)| match notes {
        Notes::Read(parts) => entries::read(plan, index, parts, &opinions, git.as_ref()),
        Notes::Stored(entries) => {
            let release = Release { entries, ..Release::new(plan.versions[index].row.version.clone(), 0) };
            Content { release, details: None }
        }
    };
    let mut contents = parallel::map(versions.into_iter().enumerate().collect(), read);

    if let Some(git) = &git {
        git.add_silent_backports(&mut contents);
        git.add_advisories(&mut contents);
    }
    let aliases = Aliases::new(&settings.people, history, &contents);
    let corrections = settings.corrections_of(project);
    let finisher = Finisher { settings, corrections, aliases, scheme: plan.scheme, history, repository };
    parallel::map(contents.iter_mut().collect(), |content| finisher.finish(content));
    Listed { contents, finisher, plan, git }
}

pub fn rows<'a>(Listed { contents, finisher, plan, git }: &'a Listed) -> Rows<'a> {
    let entries = contents.iter().enumerate().flat_map(|(release, own)| own.entries().map(move |it| (release, it)));
    let listings = Vec::from_iter(entries.map(|(release, (entry, details))| Listing { release, entry, details }));
    let dated = Vec::from_iter(plan.versions.iter().map(|VersionPlan { row, witnesses, .. }| Dated {
        version: row.version.clone(),
        released_on: row.date(),
        is_from_a_tag: witnesses.first().is_some_and(|&witness| plan.claim(witness).is_from_a_tag()),
    }));
    let Grouping { is_branching, changes, mut joins } = changes::group(&dated, &listings, plan.scheme);

    let (mut holders, before_git) = (Holders::new(plan, is_branching), contributions::versions_before_git(plan));
    let row = |change: Change| {
        let own = Vec::from_iter(change.entries.iter().map(|&entry| listings[entry]));
        let is_outside_git = own.iter().all(|it| it.release < before_git && it.details.links.is_empty());
        ChangeRow {
            spans: holders.of_change(&own),
            is_contribution: is_outside_git && listings[change.wording].entry.origin != Origin::Guide,
            fixes_about: joined(own.iter().flat_map(|listing| &listing.entry.topics).map(String::as_str)),
            change,
        }
    };
    let mut changes: Vec<ChangeRow> = changes.into_iter().map(row).collect();
    if is_branching {
        let counted = changes.iter().filter(|row| row.is_contribution).map(|row| &row.change);
        let backports = changes::reworded_backports(&dated, &listings, counted);
        count_once(&mut changes, &backports);
        joins.extend(backports);
    }
    let git = git.as_ref().map(|git| contributions::of_history(git, &listings, &changes, finisher, &mut holders));
    Rows { listings, changes, joins, is_branching, spans: holders.into_runs(), git: git.unwrap_or_default() }
}

/// A backport is no contribution. Its original takes over what it is a fix about, if its own words do not say.
fn count_once(changes: &mut [ChangeRow], backports: &[Join]) {
    let change_of = changes_of_listings(changes);
    for [backport, original] in backports.iter().map(|join| join.entries.map(|listing| change_of[listing])) {
        changes[backport].is_contribution = false;
        changes[original].fixes_about = changes[original].fixes_about.take().or(changes[backport].fixes_about.clone());
    }
}

/// For each listing, the index of its change.
pub fn changes_of_listings(changes: &[ChangeRow]) -> Vec<usize> {
    let mut all = vec![0; changes.iter().map(|row| row.change.entries.len()).sum()];
    for (index, row) in changes.iter().enumerate() {
        row.change.entries.iter().for_each(|&listing| all[listing] = index);
    }
    all
}

/// As the views show a list. None for an empty one.
fn joined<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    Some(names.sorted().dedup().join("; ")).filter(|list| !list.is_empty())
}

/// The values of each key, in the order that they came in.
fn grouped<Key: Hash + Eq, Value>(pairs: impl IntoIterator<Item = (Key, Value)>) -> FxHashMap<Key, Vec<Value>> {
    pairs.into_iter().into_group_map_with_hasher(FxBuildHasher)
}

/// The name of the first rule that holds.
fn first_rule<const COUNT: usize>(rules: [(&'static str, bool); COUNT]) -> Option<&'static str> {
    rules.into_iter().find_map(|(name, holds)| holds.then_some(name))
}
