//! Reads stored history again from the bytes that the store keeps: on request, and after relhist has learned more.

use super::updater::{Mode, Updater};
use super::{Event, Reporter};
use crate::error::Result;
use crate::ingest::discover::Options;
use crate::ingest::plan::ProjectUpdate;
use crate::model::Warning;
use crate::parse::REVISION;
use crate::store::{self, Connection, StoredSource, Writer};

/// A temporary copy of a store of an older format, as the next ingest will leave it.
pub fn upgraded_copy(db: &Connection) -> Result<Connection> {
    let (mut updater, mut reporter) = (Updater::new(Writer::begin(store::copy_of(db)?)?)?, Reporter::new(&|_| {}));
    catch_up(&mut updater, &reporter)?;
    for project in updater.store.all_projects()? {
        if updater.is_outdated(&project) {
            updater.update(ProjectUpdate::start(&updater.store, &project.name)?, Mode::default(), &mut reporter)?;
        }
    }
    updater.finish()?.commit()
}

/// Reads again what an older parser has read. Every command that writes starts with this, so that the rest of it can
/// rely on the kept bytes to say what the claims say.
pub fn catch_up(updater: &mut Updater, reporter: &Reporter) -> Result<()> {
    let mut projects: Vec<_> =
        updater.store.all_sources()?.into_iter().filter(is_outdated).filter_map(|row| row.project).collect();
    projects.dedup();
    // These are not the run's own sources, so what is found in them is said, but fails nothing.
    let observe = |event: Event| match event {
        Event::Failure { source, error, .. } => {
            reporter.mention(source, format!("its entries stay as they are: {error}"))
        }
        Event::Warning { is_new: false, .. } => {}
        other => (reporter.observe)(other),
    };
    let mut aside = Reporter::new(&observe);
    projects.iter().try_for_each(|(_, name)| reparse(updater, name, Mode::default(), &mut aside))?;
    if !projects.is_empty() {
        // Every digest is new, whether or not its entry is.
        updater.store.counts.entries_changed = 0;
        (reporter.observe)(Event::Note(
            "the sources that an older relhist had stored were read again from their kept bytes",
        ));
    }
    Ok(())
}

fn is_outdated(row: &StoredSource) -> bool {
    row.snapshot_id.is_some() && row.parser_revision != Some(REVISION)
}

/// What `--reparse` does to one project.
pub fn reparse_project(updater: &mut Updater, name: &str, reporter: &mut Reporter) -> Result<()> {
    reparse(updater, name, Mode { distrusts_rows: true, ..Mode::default() }, reporter)
}

/// A source that cannot be read keeps its rows.
fn reparse(updater: &mut Updater, name: &str, mode: Mode, reporter: &mut Reporter) -> Result<()> {
    let is_wanted = |row: &StoredSource| mode.distrusts_rows || is_outdated(row);
    let (mut update, mut new_packages) = (ProjectUpdate::start(&updater.store, name)?, Vec::new());
    for index in 0..update.members.len() {
        let Some(row) = update.members[index].row.clone().filter(is_wanted) else { continue };
        if let Err(error) = update.replay(&updater.store, &mut updater.kept, index, &row) {
            reporter.fail(&row.locator.to_string(), None, &error);
            updater.store.mark_parsed(row.id, None, row.root_commit.as_deref())?;
            updater.store.replace_warnings(row.id, &[Warning::whole_file(error.to_string())])?;
        } else if row.package.is_none() && row.parser_revision != Some(REVISION) {
            let keys = row.snapshot_id.map_or_else(Vec::new, |id| updater.kept.other_packages(id, row.role));
            new_packages.extend(keys.into_iter().map(|key| (row.clone(), key)));
        }
    }
    updater.update(update, mode, reporter)?;
    // An older parser took a changelog of several packages for one. The others now get projects of their own.
    for (row, key) in new_packages {
        let given = Options::of(&row).and_then(|options| options.project);
        let name = given.map_or_else(|| key.clone(), |given| format!("{given}/{key}"));
        if updater.store.add_package_of(&row, &key, &name)? {
            let mut update = ProjectUpdate::start(&updater.store, &name)?;
            let index = update.place_of(&row.locator, Some(&key));
            if let Some(own) = update.members[index].row.clone() {
                update.replay(&updater.store, &mut updater.kept, index, &own)?;
            }
            updater.update(update, mode, reporter)?;
        }
    }
    Ok(())
}
