//! Suggests a `git:` source where a checkout's notes lack what its repository knows.

use crate::error::Result;
use crate::ingest::discover::{Folder, Inputs};
use crate::ingest::run::{Event, Reporter};
use crate::store::{StoredSource, Writer};

/// At most one line, and none in a run that found nothing new. `store` is None if nothing could be read at all.
pub fn suggest_git(store: Option<&Writer>, inputs: &Inputs, reporter: &Reporter) -> Result<()> {
    let checkouts = Vec::from_iter(inputs.folders.iter().filter(|folder| folder.path.join(".git").exists()));
    if checkouts.is_empty() || reporter.counts.sources_read + reporter.counts.sources_failed == 0 && store.is_some() {
        return Ok(());
    }
    let rows = store.map_or(Ok(Vec::new()), Writer::all_sources)?;
    for checkout in checkouts {
        if let Some(lack) = store.map_or(Ok(Some("has no notes")), |store| lack_of(store, &rows, checkout))? {
            let path = checkout.path.display();
            (reporter.observe)(Event::Note(&format!("{path} {lack}; `relhist ingest git:{path}` adds what git knows")));
            break;
        }
    }
    Ok(())
}

fn lack_of(store: &Writer, rows: &[StoredSource], checkout: &Folder) -> Result<Option<&'static str>> {
    // The shortest home is the checkout's own, and not that of a package in it.
    let inside = rows.iter().filter(|row| row.project.is_some() && row.locator.is_within(&checkout.stored_path));
    let Some(own) = inside.min_by_key(|row| row.home.as_ref().map(String::len)) else {
        return Ok(Some("has no notes"));
    };
    let has_git = rows.iter().any(|row| row.project == own.project && row.locator.is_git());
    let Some((project_id, _)) = own.project.as_ref().filter(|_| !has_git) else { return Ok(None) };
    Ok(match store.lacks_dates_and_authors(*project_id)? {
        (true, true) => Some("has notes that lack dates and authors"),
        (true, false) => Some("has notes that lack dates"),
        (false, true) => Some("has notes that lack authors"),
        (false, false) => None,
    })
}
