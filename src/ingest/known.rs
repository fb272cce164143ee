//! The sources that the store had when a run began.

use rustc_hash::FxHashMap;

use super::Request;
use super::inputs::Input;
use super::options::Options;
use crate::parse::REVISION;
use crate::store::KnownSource;

#[derive(Default)]
pub struct Known {
    by_locator: FxHashMap<String, Vec<KnownSource>>,
    prunes: bool,
    /// A dry run shows what it understands, also of a source that it would skip.
    pub parses_all: bool,
}

impl Known {
    pub fn new(sources: Vec<KnownSource>, request: &Request) -> Self {
        let mut by_locator: FxHashMap<String, Vec<KnownSource>> = FxHashMap::default();
        for source in sources {
            by_locator.entry(source.locator.clone()).or_default().push(source);
        }
        Self { by_locator, prunes: request.prunes, parses_all: request.is_dry_run }
    }

    pub fn all(&self) -> impl Iterator<Item = &KnownSource> {
        self.by_locator.values().flatten()
    }

    /// One locator has a row for each project and package that was read from it.
    pub fn at(&self, locator: &str) -> &[KnownSource] {
        self.by_locator.get(locator).map_or(&[], Vec::as_slice)
    }

    /// The rows that this input made, as opposed to the same file under another `--project`.
    pub fn rows_of(&self, input: &Input) -> impl Iterator<Item = &KnownSource> {
        self.at(&input.locator).iter().filter(|row| was_read_for(row, input.options.project.as_deref()))
    }

    /// The input's rows, if the bytes that they were made from would change nothing in them.
    pub fn settled(&self, input: &Input) -> Vec<&KnownSource> {
        let options = Some(input.options.to_json());
        let rows = self.at(&input.locator).iter().filter(|row| row.options == options);
        if self.prunes && rows.clone().any(|row| row.has_history || row.is_gone) {
            return Vec::new();
        }
        let rows: Vec<&KnownSource> = rows.filter(|row| !row.is_gone).collect();
        if rows.iter().all(|row| row.parser_revision == Some(REVISION)) { rows } else { Vec::new() }
    }

    pub fn etag_of(&self, input: &Input) -> Option<String> {
        self.settled(input).first().filter(|_| !self.parses_all)?.etag.clone()
    }
}

/// Whether the row was last read with this `--project`, or like it with none.
pub fn was_read_for(row: &KnownSource, project: Option<&str>) -> bool {
    let options = row.options.as_deref().and_then(|json| serde_json::from_str::<Options>(json).ok());
    options.is_some_and(|options| options.project.map(|name| name.to_lowercase()) == project.map(str::to_lowercase))
}
