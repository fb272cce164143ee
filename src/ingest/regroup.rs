//! Works out a project's changes, and stores those that differ.

use rustc_hash::FxHashSet;

use crate::changes::{self, Dated, Listing};
use crate::error::Result;
use crate::store::{Project, StoredChange, StoredVersion, Writer};
use crate::version::{Scheme, Stage, Version};

pub fn regroup(store: &mut Writer, project: &Project) -> Result<()> {
    let versions = store.versions_of(project.id)?;
    let releases: Vec<Dated> = versions.iter().map(|stored| dated(stored, project.scheme)).collect();
    let (mut listings, mut ids) = (Vec::new(), Vec::new());
    for (release, version) in versions.iter().enumerate() {
        for entry in store.listings_of(version.id)? {
            listings.push(Listing {
                release,
                line: entry.line,
                kind: entry.kind,
                kind_source: entry.kind_source,
                is_breaking: entry.is_breaking,
                keys: entry.keys,
            });
            ids.push((entry.id, entry.change_id, entry.flags));
        }
    }
    let scheme = scheme_of(project.scheme, &releases);
    let grouping = changes::group(&releases, &listings, scheme);
    store.describe_project(project.id, scheme, grouping.is_branching)?;

    let (mut taken, mut moves) = (FxHashSet::default(), Vec::new());
    let mut rows = Vec::with_capacity(grouping.changes.len());
    for change in &grouping.changes {
        // A change keeps its id. When two become one the older id stays, and when one is split, its first part keeps it.
        let inherited = change.entries.iter().map(|&entry| ids[entry].1).filter(|id| !taken.contains(id)).min();
        let id = inherited.unwrap_or_else(|| store.new_change_id());
        taken.insert(id);
        moves.extend(change.entries.iter().filter(|&&entry| ids[entry].1 != id).map(|&entry| (ids[entry].0, id)));
        rows.push(StoredChange {
            id,
            kind: listings[change.wording].kind,
            is_breaking: change.is_breaking,
            entry_id: ids[change.wording].0,
            credit_entry_id: ids[change.credit].0,
            first_version_id: versions[change.first_release].id,
            first_stable_id: change.first_stable.map(|release| versions[release].id),
            home_version_id: versions[change.home_release].id,
            flags: [0, 1, 2].map(|flag| change.entries.iter().any(|&entry| ids[entry].2[flag])),
            first_released_on: change.first_released_on.map(|date| date.to_string()),
        });
    }
    moves.sort_unstable();
    moves.into_iter().try_for_each(|(entry, change)| store.assign_entry(entry, change))?;

    let old = store.changes_of(project.id)?;
    old.iter().filter(|change| !taken.contains(&change.id)).try_for_each(|change| store.drop_change(change.id))?;
    rows.sort_unstable_by_key(|row| row.id);
    let is_stored =
        |row: &StoredChange| old.binary_search_by_key(&row.id, |old| old.id).is_ok_and(|place| old[place] == *row);
    store.put_changes(project.id, rows.iter().filter(|row| !is_stored(row)))
}

fn dated(stored: &StoredVersion, scheme: Scheme) -> Dated {
    let mut version = Version::parse(&stored.version, scheme).unwrap_or_else(Version::unreleased);
    // The source may call it a pre-release though its number does not.
    if stored.is_prerelease && version.stage == Stage::Final {
        version.stage = Stage::Early;
    }
    Dated { version, released_on: stored.released_on }
}

/// A project whose newest version is a date has calendar versions, whatever it began with.
fn scheme_of(stored: Scheme, releases: &[Dated]) -> Scheme {
    match releases.iter().rfind(|release| !release.version.is_unreleased()) {
        _ if stored == Scheme::Debian => Scheme::Debian,
        Some(newest) if newest.version.is_calendar() => Scheme::Calendar,
        _ => Scheme::Semantic,
    }
}
