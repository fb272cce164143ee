//! Deletes a project, or one of its sources.

use std::path::Path;

use super::history::History;
use super::locator::real_path;
use crate::error::{Error, Result};
use crate::sources::remote::Remote;
use crate::store::{Connection, Counts, Writer};
use crate::suggest::advice;

/// `source` is a locator as `status` shows it, or a path to the same file.
pub fn remove(db: Connection, project: &str, source: Option<&str>) -> Result<Counts> {
    let mut history = History::new(Writer::begin(db)?);
    let project = history.store.existing_project(project)?;
    let mut sources = history.store.known_sources()?;
    sources.retain(|known| known.project.as_ref().is_some_and(|own| own.id == project.id));
    if let Some(written) = source {
        let locators: Vec<String> = sources.iter().map(|known| known.locator.clone()).collect();
        let (shown, resolved) = match Remote::parse(written).transpose()? {
            Some(remote) => (remote.locator(), remote.locator()),
            None => (written.to_owned(), real_path(Path::new(written)).display().to_string()),
        };
        sources.retain(|known| known.locator == shown || known.locator == resolved);
        if sources.is_empty() {
            return Err(Error::usage(format!(
                "project `{}` has no source `{shown}`{}",
                project.name,
                advice(&shown, &locators)
            )));
        }
    }
    history.drop_sources(&project, &sources.iter().map(|known| known.id).collect::<Vec<_>>())?;
    let store = history.finish(true)?;
    let counts = store.counts.clone();
    store.commit()?;
    Ok(counts)
}
