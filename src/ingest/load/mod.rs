//! The second stage of a run: gets each source's bytes, and parses those that have changed. It writes nothing.

mod advisories;
mod content;
mod download;
mod kept;
mod known;
mod repository;

use chrono::Utc;

pub use self::advisories::{Advisories, advisories};
pub use self::content::{Content, Package, Read};
pub use self::download::{Answer, Download, Downloads, is_slow};
pub use self::kept::Kept;
pub use self::known::Known;
use crate::error::{Error, Result};
use crate::ingest::Request;
use crate::ingest::discover::Input;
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
