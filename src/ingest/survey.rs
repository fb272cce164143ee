//! The part of an ingest that needs no store: is a source unchanged, and if not, what does it say?

use rustc_hash::FxHashMap;

use super::Request;
use super::content::{self, Content};
use super::fetch::Delivery;
use super::inputs::Input;
use crate::error::{Error, Result};
use crate::model::Warning;
use crate::parse::REVISION;
use crate::store::{KnownSource, Snapshot};

/// The sources that the store had when the run began.
#[derive(Default)]
pub struct Known {
    by_locator: FxHashMap<String, Vec<KnownSource>>,
    prunes: bool,
    /// A dry run shows what it understands, also of a source that it would skip.
    parses_all: bool,
}

pub enum Finding {
    /// With the ids of its rows in `sources`, and its content only in a dry run.
    Unchanged {
        ids: Vec<i64>,
        etag: Option<String>,
        content: Option<Content>,
    },
    Changed(Box<Changed>),
    /// Its bytes came, but hold no changelog.
    Unreadable(Error),
    Failed(Error),
}

pub struct Changed {
    pub content: Content,
    pub snapshot: Snapshot,
    pub digest: String,
    pub etag: Option<String>,
    pub is_partial: bool,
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

    pub fn at(&self, locator: &str) -> &[KnownSource] {
        self.by_locator.get(locator).map_or(&[], Vec::as_slice)
    }

    /// The input's rows, if the same bytes would change nothing in them.
    fn settled(&self, input: &Input, is_wanted: impl Fn(&KnownSource) -> bool) -> Vec<&KnownSource> {
        let options = input.options.to_json();
        let rows: Vec<&KnownSource> = self
            .at(&input.locator)
            .iter()
            .filter(|row| row.options.as_ref() == Some(&options) && is_wanted(row))
            .collect();
        let needs_work = |row: &&KnownSource| {
            row.parser_revision != Some(REVISION) || row.is_gone || (self.prunes && row.has_history)
        };
        if rows.iter().any(needs_work) { Vec::new() } else { rows }
    }

    pub fn etag_of(&self, input: &Input) -> Option<String> {
        self.settled(input, |_| !self.parses_all).iter().max_by_key(|row| row.snapshot_id)?.etag.clone()
    }
}

pub fn survey(input: &Input, delivery: Result<Delivery>, known: &Known) -> Finding {
    let Delivery { bytes, etag, warnings, is_partial } = match delivery {
        Ok(delivery) => delivery,
        Err(error) => return Finding::Failed(error),
    };
    let ids_of = |rows: Vec<&KnownSource>| rows.iter().map(|row| row.id).collect::<Vec<i64>>();
    let Some(bytes) = bytes else {
        return Finding::Unchanged { ids: ids_of(known.settled(input, |_| true)), etag, content: None };
    };
    let options = input.options.to_json();
    let (digest, fingerprint) = content::identify(&bytes, &options);
    let ids = ids_of(known.settled(input, |row| row.fingerprint.as_ref() == Some(&fingerprint)));
    if !ids.is_empty() {
        let content = known.parses_all.then(|| Content::read(&bytes, &input.options).ok()).flatten();
        return Finding::Unchanged { ids, etag, content };
    }
    match Content::read(&bytes, &input.options) {
        Ok(mut content) => {
            content.warnings.extend(warnings.into_iter().map(Warning::whole_file));
            let snapshot = content::snapshot_of(&bytes, options, fingerprint);
            Finding::Changed(Box::new(Changed { content, snapshot, digest, etag, is_partial }))
        }
        Err(error) => Finding::Unreadable(error),
    }
}
