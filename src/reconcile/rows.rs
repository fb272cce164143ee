//! All of a project's rows, from its plan and what its witnesses say.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::advisories;
use super::changes::{self, Change, Dated, Join, Listing};
use super::contributions::{self, GitRows, Noted};
use super::entries::{self, Content, Finisher, SecondOpinions};
use super::links::{self, Bounds, Holders, Link, Linker, OwnRevert, Presences, Run};
use super::meaning::Topics;
use super::people::Aliases;
use super::releases::Plan;
use super::settings::Settings;
use crate::model::{Entry, Origin, Release};
use crate::parallel;

/// What the plan asks to have read.
pub struct Testimony<'a> {
    pub project: &'a str,
    /// One for each planned version.
    pub versions: Vec<Notes>,
    /// What the outranked claims say.
    pub outranked: Vec<Release>,
    pub settings: &'a Settings,
    /// The address that bare references link to.
    pub repository: Option<&'a str>,
}

pub enum Notes {
    /// A release for each of the version's witnesses.
    Read(Vec<Release>),
    /// Nothing that its entries depend on has changed.
    Stored(Vec<Entry>),
}

/// A *listing* is an index into all the entries of `contents`, taken in turn.
pub struct Rows<'a> {
    /// One for each planned version.
    pub contents: Vec<Content>,
    pub changes: Vec<ChangeRow>,
    pub joins: Vec<Join>,
    pub is_branching: bool,
    /// The sets of releases that hold something.
    pub spans: Vec<Vec<Run>>,
    pub git: GitRows<'a>,
    pub aliases: Aliases,
    /// The people who are known by nothing else, and so are not taken for anyone in another project.
    pub first_names: FxHashSet<String>,
}

pub struct ChangeRow {
    pub change: Change,
    /// Indexes into the sets of releases.
    pub spans: Vec<usize>,
    /// Git does not have its work and it is no backport, so the change itself is what people are counted by.
    pub is_contribution: bool,
    pub fixes_about: Option<String>,
}

impl Rows<'_> {
    pub fn listings(&self) -> Vec<Listing<'_>> {
        listings_of(&self.contents)
    }
}

fn listings_of(contents: &[Content]) -> Vec<Listing<'_>> {
    let releases = contents.iter().map(|content| &content.release.entries).enumerate();
    releases.flat_map(|(release, entries)| entries.iter().map(move |entry| Listing { release, entry })).collect()
}

pub fn rows<'a>(plan: &'a Plan, testimony: Testimony) -> Rows<'a> {
    let Testimony { project, versions, outranked, settings, repository } = testimony;
    let history = plan.history.as_ref();
    let bounds = history.map_or_else(Vec::new, |history| Bounds::of_each(&plan.versions, history));
    let (opinions, linker) = (SecondOpinions::of(&outranked), history.map(Linker::new));
    let read = |(index, notes): (usize, Notes)| match (&plan.versions[index], notes) {
        (version, Notes::Read(told)) => {
            let git = history.zip(linker.as_ref()).map(|(history, linker)| (history, linker, bounds[index]));
            entries::read(version, told, &opinions, git)
        }
        (version, Notes::Stored(entries)) => {
            Content { release: Release { entries, ..Release::new(version.row.version.clone(), 0) }, details: None }
        }
    };
    let mut contents = parallel::map(versions.into_iter().enumerate().collect(), read);

    if let Some(history) = history {
        links::add_silent_backports(plan, history, &mut contents);
        advisories::add_from_commits(plan, history, &mut contents);
    }
    let aliases = Aliases::new(&settings.people, history, contents.iter().flat_map(Content::citations));
    let corrections = settings.corrections_of(project);
    let finisher = Finisher {
        settings,
        corrections,
        aliases: &aliases,
        topics: Topics::new(&settings.topics),
        scheme: plan.scheme,
        history,
        repository,
    };
    parallel::map(contents.iter_mut().collect(), |content| finisher.finish(content));

    let (listings, links) = (listings_of(&contents), links_of(&contents));
    let rows = plan.versions.iter().map(|version| &version.row);
    let dated =
        rows.map(|row| Dated { version: row.version.clone(), released_on: row.released_on.map(|(date, _)| date) });
    let dated: Vec<Dated> = dated.collect();
    let mut grouping = changes::group(&dated, &listings, plan.scheme);

    let presences = history.map(Presences::new);
    let (mut holders, before_git) =
        (Holders::new(plan, presences.as_ref(), grouping.is_branching), contributions::versions_before_git(plan));
    let row = |change: Change| {
        let listed: Vec<_> = change.entries.iter().map(|&entry| (listings[entry].release, links[entry])).collect();
        let is_outside_git = listed.iter().all(|(version, links)| *version < before_git && links.is_empty());
        let is_contribution = is_outside_git && listings[change.wording].entry.origin != Origin::Guide;
        let fixes_about = joined(change.entries.iter().flat_map(|&entry| &listings[entry].entry.topics));
        // A release is never said to have the fix of a vulnerability that it has reverted.
        let is_security = change.entries.iter().any(|&entry| listings[entry].entry.is_security);
        let own_revert = if is_security { OwnRevert::Counts } else { OwnRevert::IsIgnored };
        ChangeRow { fixes_about, spans: holders.of_change(&listed, own_revert), is_contribution, change }
    };
    let mut changes: Vec<ChangeRow> = grouping.changes.into_iter().map(row).collect();
    if grouping.is_branching {
        let counted = changes.iter().filter(|row| row.is_contribution).map(|row| &row.change);
        let backports = changes::reworded_backports(&dated, &listings, counted);
        count_once(&mut changes, &backports);
        grouping.joins.extend(backports);
    }
    let noted = Noted { listings: &listings, links: &links, changes: &changes };
    let git = history
        .zip(presences.as_ref())
        .map(|(history, presences)| {
            contributions::of_history(plan, history, &noted, &finisher, presences, &mut holders)
        })
        .unwrap_or_default();
    let first_names = history.into_iter().flat_map(|history| history.people.first_names());
    let first_names = first_names.filter(|name| !settings.names_person(name)).map(str::to_owned).collect();
    let (spans, joins, is_branching) = (holders.into_runs(), grouping.joins, grouping.is_branching);
    Rows { contents, changes, joins, is_branching, spans, git, aliases, first_names }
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
pub fn joined<'a>(names: impl Iterator<Item = &'a String>) -> Option<String> {
    let names: BTreeSet<&str> = names.map(String::as_str).collect();
    (!names.is_empty()).then(|| Vec::from_iter(names).join("; "))
}

/// Those of each listing.
fn links_of(contents: &[Content]) -> Vec<&[Link]> {
    let mut all = Vec::new();
    for Content { release, details } in contents {
        match details {
            Some(details) => all.extend(details.iter().map(|details| &details.links[..])),
            None => all.extend(release.entries.iter().map(|_| &[][..])),
        }
    }
    all
}
