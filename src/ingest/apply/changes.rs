//! Works out a project's changes, and stores those that differ.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::model::VersionRow;
use crate::reconcile::changes::{self, Dated, Listing};
use crate::store::{Flags, Project, StoredChange, StoredListing, Writer};

/// By the ids of the versions whose entries were all just written, which then need not be read back.
pub type NewListings = FxHashMap<i64, Vec<StoredListing>>;

/// What is needed of an entry beside its listing.
struct Stored {
    id: i64,
    change_id: i64,
    flags: Flags,
}

pub fn regroup(store: &mut Writer, project: &Project, mut new: NewListings) -> Result<()> {
    let versions = store.versions_of(project)?;
    let dated =
        |row: &VersionRow| Dated { version: row.version.clone(), released_on: row.released_on.map(|(date, _)| date) };
    let releases: Vec<Dated> = versions.iter().map(|stored| dated(&stored.row)).collect();
    let expected = new.values().map(Vec::len).sum();
    let (mut listings, mut stored) = (Vec::with_capacity(expected), Vec::with_capacity(expected));
    for (release, version) in versions.iter().enumerate() {
        for entry in new.remove(&version.id).map_or_else(|| store.listings_of(version.id), Ok)? {
            listings.push(Listing {
                release,
                line: entry.line,
                kind: entry.kind,
                kind_source: entry.kind_source,
                is_breaking: entry.is_breaking,
                keys: entry.keys,
            });
            stored.push(Stored { id: entry.id, change_id: entry.change_id, flags: entry.flags });
        }
    }
    let grouping = changes::group(&releases, &listings, project.scheme);
    store.mark_branching(project.id, grouping.is_branching)?;

    let (mut taken, mut moves) = (FxHashSet::default(), Vec::new());
    let mut rows = Vec::with_capacity(grouping.changes.len());
    for change in grouping.changes {
        // A change keeps its id. When two become one the older id stays, and when one is split, its first part keeps it.
        let inherited =
            change.entries.iter().map(|&entry| stored[entry].change_id).filter(|id| !taken.contains(id)).min();
        let id = inherited.unwrap_or_else(|| store.new_change_id());
        taken.insert(id);
        moves.extend(
            change.entries.iter().filter(|&&entry| stored[entry].change_id != id).map(|&entry| (stored[entry].id, id)),
        );
        rows.push(StoredChange {
            id,
            kind: listings[change.wording].kind,
            is_breaking: change.is_breaking,
            entry_id: stored[change.wording].id,
            credit_entry_id: stored[change.credit].id,
            first_version_id: versions[change.first_release].id,
            first_stable_id: change.first_stable.map(|release| versions[release].id),
            home_version_id: versions[change.home_release].id,
            flags: change.entries.iter().map(|&entry| stored[entry].flags).fold(Flags::default(), Flags::or),
            first_released_on: change.first_released_on.map(|date| date.to_string()),
        });
    }
    moves.sort_unstable();
    moves.into_iter().try_for_each(|(entry, change)| store.assign_entry(entry, change))?;

    let old = store.changes_of(project.id)?;
    rows.sort_unstable_by_key(|row| row.id);
    old.iter().filter(|change| !is_among(change, &rows)).try_for_each(|change| store.drop_change(change.id))?;
    store.add_changes(project.id, rows.iter().filter(|row| !is_among(row, &old)))
}

/// `changes` are in order of id.
fn is_among(change: &StoredChange, changes: &[StoredChange]) -> bool {
    changes.binary_search_by_key(&change.id, |other| other.id).is_ok_and(|place| changes[place] == *change)
}
