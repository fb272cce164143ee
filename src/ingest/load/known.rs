//! The sources that the store had when a run began.

use rustc_hash::FxHashMap;

use crate::ingest::discover::Input;
use crate::ingest::discover::Options;
use crate::sources::Locator;
use crate::store::StoredSource;

#[derive(Default)]
pub struct Known {
    by_locator: FxHashMap<Locator, Vec<StoredSource>>,
}

impl Known {
    pub fn new(sources: Vec<StoredSource>) -> Self {
        let mut by_locator: FxHashMap<Locator, Vec<StoredSource>> = FxHashMap::default();
        for source in sources {
            by_locator.entry(source.locator.clone()).or_default().push(source);
        }
        Self { by_locator }
    }

    pub fn all(&self) -> impl Iterator<Item = &StoredSource> {
        self.by_locator.values().flatten()
    }

    /// One locator has a row for each project and package that was read from it.
    pub fn at(&self, locator: &Locator) -> &[StoredSource] {
        self.by_locator.get(locator).map_or(&[], Vec::as_slice)
    }

    /// The rows that this input made, as opposed to the same file under another `--project`.
    pub fn rows_of(&self, input: &Input) -> Vec<&StoredSource> {
        let identity = input.options.identity();
        let is_own = |row: &&StoredSource| Options::of(row).is_some_and(|options| options.identity() == identity);
        self.at(&input.locator).iter().filter(is_own).collect()
    }

    /// A repository is named after its remote and a file after its folder, but those of one checkout are one project.
    pub fn of_same_checkout(&self, input: &Input) -> Option<&StoredSource> {
        let folder = |locator: &Locator, home: Option<&str>| match locator {
            Locator::Git(path) => Some(if path == "." { String::new() } else { path.clone() }),
            _ => locator.file().and(home).map(str::to_owned),
        };
        let own = folder(&input.locator, input.home_place())?;
        let is_other_way_in = |row: &&StoredSource| {
            row.locator.is_git() != input.locator.is_git()
                && folder(&row.locator, row.home.as_deref()).as_ref() == Some(&own)
                && row.package.is_none()
                && Options::of(row).is_some_and(|options| options.project.is_none())
        };
        self.all().filter(is_other_way_in).min_by_key(|row| row.id)
    }

    /// The input's rows, if the bytes that they were made from would change nothing in them.
    /// Pruning would, where a row holds more than those bytes say.
    pub fn up_to_date(&self, input: &Input, prunes: bool) -> Vec<&StoredSource> {
        let options = Some(input.options.to_json());
        let rows = self.at(&input.locator).iter().filter(|row| row.options == options);
        if prunes && rows.clone().any(|row| row.has_history || row.is_gone) {
            return Vec::new();
        }
        rows.filter(|row| !row.is_gone).collect()
    }
}
