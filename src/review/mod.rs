//! Reviews what changed between two lock files.
//!
//! `search` finds each package's notes and reads them in a store of its own, which lives in memory for just that long.
//! What it finds goes to a `Ledger`, and the reports here show that.

mod cache;
mod coverage;
mod findings;
mod ledger;
mod release_pages;
mod search;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use self::findings::Findings;
pub use self::ledger::{Concern, Ledger, View};
use self::search::Search;
pub use self::search::Settings;
use crate::error::Result;
use crate::packages::{Bump, Finder, Home, Whereabouts};

/// Repositories that are worked on at once. Most of that is waiting for a server, and each holds one package in memory.
const WORKERS: usize = 6;

/// `progress` is told of each package that is done.
pub fn review(bumps: &[Bump], finder: &Finder, settings: &Settings, progress: &dyn Fn(&str)) -> Result<Ledger> {
    let ledger = Ledger::new()?;
    let mut by_home = BTreeMap::<Home, Vec<(usize, Whereabouts)>>::new();
    for (index, bump) in bumps.iter().enumerate() {
        let whereabouts = finder.find(bump.package());
        by_home.entry(whereabouts.home.clone()).or_default().push((index, whereabouts));
    }
    // The packages of a repository go to one worker, so that a slow server holds up only that one.
    let (search, waiting) = (Search::new(settings), Mutex::new(by_home.into_iter()));
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(WORKERS);
        for sender in std::iter::repeat_n(sender, WORKERS) {
            let (search, next) = (&search, &next);
            scope.spawn(move || {
                std::iter::from_fn(next).try_for_each(|(home, packages)| {
                    let visit = search.visit(&home);
                    let mut found = packages.iter().map(|(index, at)| (*index, visit.findings(&bumps[*index], at)));
                    found.try_for_each(|found| sender.send(found).ok())
                })
            });
        }
        receiver.into_iter().try_for_each(|(index, findings): (usize, Findings)| {
            progress(&bumps[index].package().name);
            ledger.add(index, &bumps[index], &findings)
        })
    })?;
    Ok(ledger)
}
