//! Parses the bytes that the store keeps.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Content, Package, Read};
use crate::error::Result;
use crate::ingest::discover::Options;
use crate::model::Origin;
use crate::sources::Locator;
use crate::store::Writer;
use crate::version::Scheme;

/// Holds a snapshot's other packages until their projects ask for them, so that it is parsed once and not once a package.
#[derive(Default)]
pub struct Kept {
    waiting: FxHashMap<(i64, Option<String>), (Package, Read)>,
}

impl Kept {
    /// One package of the snapshot `id`. It is empty if the snapshot does not have it.
    pub fn take(&mut self, store: &Writer, id: i64, locator: &Locator, key: Option<&str>) -> Result<(Package, Read)> {
        let wanted = (id, key.map(str::to_owned));
        if let Some(found) = self.waiting.remove(&wanted) {
            return Ok(found);
        }
        let snapshot = store.snapshot(id)?;
        let content = Content::read(&snapshot.bytes()?, locator, &Options::from_json(&snapshot.options)?)?;
        let mut absent = Read::default();
        for (package, read) in content.split(locator.to_string(), None) {
            absent = Read { warnings: Vec::new(), ..read.clone() };
            self.waiting.insert((id, package.key.clone()), (package, read));
        }
        Ok(self.waiting.remove(&wanted).unwrap_or((Package::new(None, None, Scheme::Semantic), absent)))
    }

    /// The keys of the packages that were found in a changelog's snapshot, and not asked for.
    pub fn other_packages(&self, snapshot_id: i64, role: Option<Origin>) -> Vec<String> {
        let keys = self.waiting.keys().take_while(|_| role == Some(Origin::Changelog));
        keys.filter(|(id, _)| *id == snapshot_id).filter_map(|(_, key)| key.clone()).sorted().collect()
    }
}
