//! Parses the bytes that the store keeps.

use rustc_hash::FxHashMap;

use super::{Content, Package};
use crate::error::Result;
use crate::ingest::discover::Options;
use crate::model::{Origin, Warning};
use crate::sources::Locator;
use crate::store::Writer;

/// One package of a kept snapshot.
pub struct KeptPackage {
    pub format: &'static str,
    pub last_line: Option<u32>,
    /// The snapshot's warnings, if this is its first package.
    pub warnings: Vec<Warning>,
    /// None if the snapshot does not have it.
    pub package: Option<Package>,
}

/// Holds a snapshot's other packages until their projects ask for them, so that it is parsed once and not once a package.
#[derive(Default)]
pub struct Kept {
    waiting: FxHashMap<(i64, Option<String>), KeptPackage>,
}

impl Kept {
    pub fn take(
        &mut self,
        store: &Writer,
        snapshot_id: i64,
        locator: &Locator,
        key: Option<&str>,
    ) -> Result<KeptPackage> {
        let wanted = (snapshot_id, key.map(str::to_owned));
        if let Some(found) = self.waiting.remove(&wanted) {
            return Ok(found);
        }
        let snapshot = store.snapshot(snapshot_id)?;
        let content = Content::read(&snapshot.bytes()?, locator, &Options::from_json(&snapshot.options)?)?;
        let (last_line, Content { format, packages, mut warnings, .. }) = (content.last_line(), content);
        for package in packages {
            let (key, warnings) = (package.key.clone(), std::mem::take(&mut warnings));
            self.waiting
                .insert((snapshot_id, key), KeptPackage { format, last_line, warnings, package: Some(package) });
        }
        let absent = || KeptPackage { format, last_line, warnings: Vec::new(), package: None };
        Ok(self.waiting.remove(&wanted).unwrap_or_else(absent))
    }

    /// The keys of the packages that were found in a changelog's snapshot, and not asked for.
    pub fn other_packages(&self, snapshot_id: i64, role: Option<Origin>) -> Vec<String> {
        let keys = self.waiting.keys().take_while(|_| role == Some(Origin::Changelog));
        let mut others: Vec<String> =
            keys.filter(|(id, _)| *id == snapshot_id).filter_map(|(_, key)| key.clone()).collect();
        others.sort();
        others
    }
}
