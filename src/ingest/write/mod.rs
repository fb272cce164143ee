//! The last stage of a run: writes what differs to the store. It decides nothing.

pub mod advisories;
mod entries;
pub mod failures;
pub mod lock_files;
pub mod settings;
mod sources;
mod versions;

use self::failures::Failure;
use super::plan::ProjectUpdate;
use super::run::{Mode, Planned, Reporter};
use crate::error::Result;
use crate::model::StoredEntry;
use crate::reconcile::Rows;
use crate::reconcile::releases::Fate;
use crate::store::{Project, StoredDerived, Writer};

pub struct Work<'a> {
    pub update: &'a ProjectUpdate,
    pub planned: &'a Planned,
    pub rows: &'a Rows<'a>,
    /// Those of each planned version.
    pub stored_entries: Vec<Vec<StoredEntry>>,
    pub rules_digest: i64,
    pub mode: Mode,
}

pub fn project(store: &mut Writer, work: &Work, derived: StoredDerived, reporter: &mut Reporter) -> Result<()> {
    let Work { update, planned: Planned { plan, repository, .. }, rows, .. } = work;
    let id =
        update.stored.as_ref().map_or_else(|| store.add_project(&update.name, plan.scheme), |stored| Ok(stored.id))?;
    store.update_project(&Project {
        id,
        name: update.name.clone(),
        scheme: plan.scheme,
        repository: repository.clone(),
        doubt: plan.doubt.clone(),
        is_branching: rows.is_branching,
        rules_digest: Some(work.rules_digest),
    })?;
    store.start_project(id, rows.first_names.clone());

    let source_ids = sources::write(store, work, id, reporter)?;
    let version_ids = versions::write(store, work, id, &source_ids)?;
    let ids = entries::write(store, work, id, &source_ids, version_ids)?;
    store.put_derived(rows, ids, derived)?;
    store.replace_aliases(id, rows.aliases.pairs())?;
    store.replace_robots(id, &rows.aliases.robots)?;

    let dropped = source_ids.iter().zip(&plan.sources).filter(|(_, source)| source.fate == Fate::Dropped);
    dropped.clone().try_for_each(|(&id, _)| store.drop_source(id))?;
    if dropped.count() == source_ids.len() { store.drop_project(id) } else { Ok(()) }
}
