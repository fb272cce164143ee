//! Reads stored history again from the bytes that the store keeps: on request, and after relhist has learned more.

use std::collections::BTreeMap;

use super::history::{History, Mode};
use super::load::text_of;
use super::plan::{Reading, Texts, Update};
use super::reporter::{Event, Reporter};
use super::update::{ProjectUpdate, Read, earlier_texts};
use crate::error::Result;
use crate::model::{Origin, Warning};
use crate::parse::REVISION;
use crate::store::{Counts, StoredSource};

/// Reads again what an older parser has read. Every command that writes starts with this, so that the rest of it can
/// rely on the kept bytes to say what the claims say.
pub fn catch_up(history: &mut History, reporter: &Reporter) -> Result<()> {
    let is_outdated = |row: &StoredSource| row.snapshot_id.is_some() && row.parser_revision != Some(REVISION);
    let mut projects: Vec<_> =
        history.store.all_sources()?.into_iter().filter(is_outdated).filter_map(|row| row.project).collect();
    projects.dedup();
    // These are not the run's own sources, so what is found in them is said, but fails nothing.
    let observe = |event: Event| match event {
        Event::Failure { source, error } => reporter.mention(source, format!("its entries stay as they are: {error}")),
        Event::Warning { is_new: false, .. } => {}
        other => (reporter.observe)(other),
    };
    let mut aside = Reporter { observe: &observe, counts: Counts::default() };
    projects.iter().try_for_each(|(_, name)| reparse(history, name, is_outdated, Mode::default(), &mut aside))?;
    if !projects.is_empty() {
        (reporter.observe)(Event::Note(
            "the sources that an older relhist had stored were read again from their kept bytes",
        ));
    }
    Ok(())
}

/// What `--reparse` does to one project.
pub fn reparse_project(history: &mut History, name: &str, reporter: &mut Reporter) -> Result<()> {
    reparse(history, name, |_| true, Mode { distrusts_rows: true, ..Mode::default() }, reporter)
}

/// A source that cannot be read keeps its rows.
fn reparse(
    history: &mut History,
    name: &str,
    is_wanted: impl Fn(&StoredSource) -> bool,
    mode: Mode,
    reporter: &mut Reporter,
) -> Result<()> {
    let (mut update, mut new_packages) = (ProjectUpdate::start(&history.store, name)?, Vec::new());
    for index in 0..update.members.len() {
        let Some(row) = update.members[index].row.clone().filter(&is_wanted) else { continue };
        if let Err(error) = replay(history, &mut update, index, &row) {
            reporter.fail(&row.locator.to_string(), &error);
            history.store.mark_reparsed(row.id, None, REVISION)?;
            history.store.replace_warnings(row.id, &[Warning::whole_file(error.to_string())])?;
        } else if row.package.is_none() && row.parser_revision != Some(REVISION) {
            let keys = row.snapshot_id.map_or_else(Vec::new, |id| history.kept.other_packages(id, row.role));
            new_packages
                .extend(keys.into_iter().map(|key| (row.clone(), update.members[index].options.project.clone(), key)));
        }
    }
    history.update(update, mode, reporter)?;
    // An older parser took a changelog of several packages for one. The others now get projects of their own.
    for (row, given, key) in new_packages {
        let name = given.map_or_else(|| key.clone(), |given| format!("{given}/{key}"));
        if history.store.add_package_of(&row, &key, &name)? {
            let mut update = ProjectUpdate::start(&history.store, &name)?;
            let index = update.place_of(&row.locator, Some(&key));
            if let Some(own) = update.members[index].row.clone() {
                replay(history, &mut update, index, &own)?;
            }
            history.update(update, mode, reporter)?;
        }
    }
    Ok(())
}

/// Parses each snapshot that the source's claims come from, in the order in which they were stored.
fn replay(history: &mut History, update: &mut ProjectUpdate, index: usize, row: &StoredSource) -> Result<()> {
    let stored = &update.sources[index].claims;
    let mut last_seen: BTreeMap<i64, i64> = BTreeMap::new();
    for (id, run) in stored.iter().filter_map(|claim| Some((claim.snapshot_id?, claim.seen_run_id))) {
        last_seen.entry(id).and_modify(|last| *last = run.max(*last)).or_insert(run);
    }
    last_seen.extend(row.snapshot_id.map(|current| (current, i64::MAX)));
    let mut ids: Vec<i64> = last_seen.keys().copied().collect();
    ids.sort_by_key(|id| last_seen[id]);

    let (mut readings, mut read, mut previous_id) = (Vec::new(), None, None);
    for &id in &ids {
        let mut kept = history.kept.take(&history.store, id, &row.locator, row.package.as_deref())?;
        let claims = kept.package.as_mut().map(|package| std::mem::take(&mut package.claims)).unwrap_or_default();
        let texts = kept.last_line.filter(|_| ids.len() > 1).and_then(|last_line| {
            let earlier = earlier_texts(&history.store, previous_id, stored, &claims, last_line);
            Some(Texts { now: text_of(&history.store.snapshot(id).ok()?)?, last_line, earlier, previous_id })
        });
        readings.push(Reading { snapshot_id: Some(id), claims, is_partial: false, texts });
        update.parsed.insert((index, Some(id)), kept.package.map(Into::into).unwrap_or_default());
        let (shown, role) = (row.locator.to_string(), row.role.unwrap_or(Origin::Changelog));
        read =
            Some(Read { shown, format: kept.format, role, bytes: None, warnings: kept.warnings, counts_as_read: true });
        previous_id = Some(id);
    }
    (update.sources[index].update, update.members[index].read) = (Update::Reparsed(readings), read);
    Ok(())
}
