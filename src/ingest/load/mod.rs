//! The second stage of a run: gets each source's bytes, and parses those that have changed. It writes nothing.

mod content;
mod download;
mod repository;

use chrono::Utc;
use rustc_hash::FxHashMap;

pub use self::content::{Content, Kept, Package, Read};
pub use self::download::{Advisories, Answer, Download, Downloads, advisories, is_slow};
use super::Request;
use super::discover::{Input, Options};
use crate::error::{Error, Result};
use crate::model::Warning;
use crate::parallel;
use crate::sources::Locator;
use crate::store::{KeptBytes, StoredSource, fingerprint};

pub enum Loaded {
    /// The ids of its rows. It has its content only in a dry run.
    Unchanged(Vec<i64>, Answer, Option<Content>),
    Changed(Box<NewBytes>, Content),
    /// Its bytes came, but hold no changelog.
    Unreadable(Error),
}

/// What is recorded of a source whose bytes have changed.
pub struct NewBytes {
    pub snapshot: KeptBytes,
    pub digest: String,
    pub answer: Answer,
}

pub fn load(input: &Input, (mut answer, bytes): Download, known: &Known, request: &Request) -> Result<Loaded> {
    let ids = |rows: &[&StoredSource]| rows.iter().map(|row| row.id).collect();
    if let rows @ [_, ..] = &fetched_later(input, &answer, known)[..] {
        return Ok(Loaded::Unchanged(ids(rows), Answer::default(), None));
    }
    let rows = known.up_to_date(input, request.prunes);
    let bytes = match bytes {
        Some(bytes) => bytes,
        None if rows.is_empty() => Err(Error::try_later("another run changed it in the store meanwhile; try again"))?,
        None => return Ok(Loaded::Unchanged(ids(&rows), answer, None)),
    };
    let (digest, options) = (blake3::hash(&bytes), input.options.to_json());
    let fingerprint = fingerprint(&digest, &options);
    let read = || Content::read(&bytes, &input.locator, &input.options);
    // What a repository tells shows only once it is held against the other witnesses.
    let is_shown = request.is_dry_run && input.locator.is_git();
    if !is_shown && !rows.is_empty() && rows.iter().all(|row| row.fingerprint.as_ref() == Some(&fingerprint)) {
        return Ok(Loaded::Unchanged(ids(&rows), answer, request.is_dry_run.then(|| read().ok()).flatten()));
    }
    let (snapshot, content) = parallel::join(|| KeptBytes::new(&bytes, options, fingerprint), read);
    Ok(match content {
        Ok(mut content) => {
            content.warnings.extend(answer.warnings.drain(..).map(Warning::whole_file));
            // One release's notes in a pipe say nothing about the releases that were piped before.
            answer.is_partial |= input.locator == Locator::Stdin && input.options.release.is_some();
            Loaded::Changed(Box::new(NewBytes { snapshot, digest: digest.to_string(), answer }), content)
        }
        Err(error) => Loaded::Unreadable(error),
    })
}

/// The input's rows that a quicker run has stored from a later request. A time in the future only shows a wrong clock.
fn fetched_later<'a>(input: &Input, answer: &Answer, known: &'a Known) -> Vec<&'a StoredSource> {
    let Some(own) = answer.fetched_at else { return Vec::new() };
    let since = own + 1..=Utc::now().timestamp_micros();
    let mut rows = known.rows_of(input);
    rows.retain(|row| !row.is_gone && row.fetched_at.is_some_and(|time| since.contains(&time)));
    rows
}

/// The sources that the store had when a run began.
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
