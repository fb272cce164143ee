//! The last stage of a run: writes one project's plan to the store. It decides nothing.

mod changes;
mod enriched;
mod sources;
mod versions;

use super::plan::{Fate, Plan, Witness};
use super::reporter::Reporter;
use super::update::ProjectUpdate;
use crate::error::Result;
use crate::model::Release;
use crate::reconcile::{Enricher, classify};
use crate::store::{Project, StoredVersion, Writer};

pub struct Work<'a> {
    pub update: &'a ProjectUpdate,
    pub plan: &'a Plan,
    /// Those that the plan's indexes refer to.
    pub stored_versions: Vec<StoredVersion>,
    pub enricher: Enricher<'a>,
    pub enrichment_digest: i64,
    pub rewrites_all: bool,
    pub distrusts_rows: bool,
}

/// A release as one source tells it: all of a version's entries, or some.
pub struct Part {
    pub release: Release,
    pub witness: Witness,
}

/// `parts` has an item for each planned version; None where its entries stay.
pub fn apply(store: &mut Writer, work: &Work, parts: Vec<Option<Vec<Part>>>, reporter: &mut Reporter) -> Result<()> {
    let (update, plan) = (work.update, work.plan);
    let id =
        update.stored.as_ref().map_or_else(|| store.add_project(&update.name, plan.scheme), |stored| Ok(stored.id))?;
    let project = Project {
        id,
        name: update.name.clone(),
        scheme: plan.scheme,
        repository: work.enricher.repository.map(str::to_owned),
        enrichment_digest: Some(work.enrichment_digest),
    };
    store.update_project(&project)?;
    let mut planned: Vec<_> = plan.versions.iter().zip(parts).collect();
    planned.sort_by_key(|(version, _)| !versions::is_released(&version.row));
    let kept: Vec<_> = planned.iter().filter(|(_, parts)| parts.is_none()).map(|(version, _)| *version).collect();
    let told = planned.into_iter().filter_map(|(version, parts)| Some((version, parts?))).collect();
    let (source_ids, written) = enriched::in_groups(told, &work.enricher, |groups| {
        let source_ids = sources::write(store, work, id, reporter)?;
        versions::write(store, work, id, &source_ids, &kept, groups).map(|written| (source_ids, written))
    })?;
    if written.is_some() || work.rewrites_all {
        changes::regroup(store, &project, written.unwrap_or_default())?;
        store.put_history(id, work.enricher.git, classify)?;
        store.replace_aliases(id, work.enricher.aliases.pairs())?;
    }
    let dropped = source_ids.iter().zip(&plan.sources).filter(|(_, source)| source.fate == Fate::Dropped);
    dropped.clone().try_for_each(|(&id, _)| store.drop_source(id))?;
    if dropped.count() == source_ids.len() {
        store.drop_project(id)?;
    }
    Ok(())
}
