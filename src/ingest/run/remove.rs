//! Deletes a project, or one of its sources.

use std::path::Path;

use super::reparse::{catch_up, reparse_project};
use super::updater::{Mode, Updater};
use crate::error::{Error, Result};
use crate::ingest::discover::{Options, Spec};
use crate::ingest::plan::ProjectUpdate;
use crate::ingest::run::{Event, Reporter};
use crate::reconcile::releases::Update;
use crate::sources::Locator;
use crate::store::{Connection, Counts, Writer};
use crate::suggest::advice;

/// `source` is a locator as `status` shows it, or a path to the same file.
pub fn remove(db: Connection, project: &str, source: Option<&str>, observe: &dyn Fn(Event)) -> Result<Counts> {
    let (mut updater, mut reporter) = (Updater::new(Writer::begin(db)?)?, Reporter::new(observe));
    let project = updater.store.existing_project(project)?;
    catch_up(&mut updater, &reporter)?;
    updater.store.counts = Counts::default();

    let mut update = ProjectUpdate::start(&updater.store, &project.name)?;
    let meant = source.map(locators_meant_by).transpose()?;
    for source in &mut update.sources {
        if meant.as_ref().is_none_or(|meant| meant.contains(&source.locator)) {
            source.update = Update::Removed;
        }
    }
    if let Some([_, shown]) = meant.filter(|_| !update.has_updates()) {
        let locators: Vec<String> = update.sources.iter().map(|source| source.locator.to_string()).collect();
        let advice = advice(&shown.to_string(), &locators);
        return Err(Error::usage(format!("project `{}` has no source `{shown}`{advice}", project.name)));
    }
    let with_its_handles = updater.store.projects_with_handles_of(project.id)?;
    updater.update(update, Mode::default(), &mut reporter)?;
    let counts = updater.store.counts.clone();
    with_its_handles.iter().try_for_each(|name| reparse_project(&mut updater, name, &mut Reporter::new(&|_| {})))?;
    updater.finish()?.commit()?;
    Ok(counts)
}

/// The text as a locator, and the locator that `ingest` would give it. The second has no secret.
fn locators_meant_by(written: &str) -> Result<[Locator; 2]> {
    Ok([Locator::parse(written), Spec::new(Path::new(written), Options::default(), None)?.locator()])
}
