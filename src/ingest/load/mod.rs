//! The second stage of a run: gets each source's bytes, and parses those that have changed. It writes nothing.

mod advisories;
mod content;
mod download;
mod kept;
mod known;
mod repository;

use chrono::Utc;

pub use self::advisories::{Advisories, advisories};
pub use self::content::{Content, Package};
pub use self::download::{Answer, Downloads, is_slow};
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
    /// With its content only in a dry run.
    Unchanged {
        source_ids: Vec<i64>,
        answer: Answer,
        content: Option<Content>,
    },
    Changed(Box<NewBytes>, Content),
    /// Its bytes came, but hold no changelog.
    Unreadable(Error),
    Failed(Error),
}

/// What is recorded of a source whose bytes have changed.
pub struct NewBytes {
    pub snapshot: KeptBytes,
    pub digest: String,
    pub answer: Answer,
}

pub fn load(input: &Input, answer: Result<(Answer, Option<Vec<u8>>)>, known: &Known, request: &Request) -> Loaded {
    let (mut answer, bytes) = match answer {
        Ok(answer) => answer,
        Err(error) => return Loaded::Failed(error),
    };
    let ids = |rows: &[&StoredSource]| rows.iter().map(|row| row.id).collect();
    if let rows @ [_, ..] = &fetched_later(input, &answer, known)[..] {
        return Loaded::Unchanged { source_ids: ids(rows), answer: Answer::default(), content: None };
    }
    let rows = known.up_to_date(input, request.prunes);
    let Some(bytes) = bytes else {
        return match rows.is_empty() {
            true => Loaded::Failed(Error::try_later("another run changed it in the store meanwhile; try again")),
            false => Loaded::Unchanged { source_ids: ids(&rows), answer, content: None },
        };
    };
    let (digest, options) = (blake3::hash(&bytes), input.options.to_json());
    let fingerprint = fingerprint(&digest, &options);
    let read = || Content::read(&bytes, &input.locator, &input.options);
    // What a repository tells shows only once it is held against the other witnesses.
    let is_shown = request.is_dry_run && input.locator.is_git();
    if !is_shown && !rows.is_empty() && rows.iter().all(|row| row.fingerprint.as_ref() == Some(&fingerprint)) {
        let content = request.is_dry_run.then(|| read().ok()).flatten();
        return Loaded::Unchanged { source_ids: ids(&rows), answer, content };
    }
    let (snapshot, content) = parallel::join(|| KeptBytes::new(&bytes, options, fingerprint), read);
    match content {
        Ok(mut content) => {
            content.warnings.extend(answer.warnings.drain(..).map(Warning::whole_file));
            // One release's notes in a pipe say nothing about the releases that were piped before.
            answer.is_partial |= input.locator == Locator::Stdin && input.options.release.is_some();
            Loaded::Changed(Box::new(NewBytes { snapshot, digest: digest.to_string(), answer }), content)
        }
        Err(error) => Loaded::Unreadable(error),
    }
}

/// The input's rows that a quicker run has stored from a later request. A time in the future only shows a wrong clock.
fn fetched_later<'a>(input: &Input, answer: &Answer, known: &'a Known) -> Vec<&'a StoredSource> {
    let Some(own) = answer.fetched_at else { return Vec::new() };
    let since = own + 1..=Utc::now().timestamp_micros();
    let mut rows = known.rows_of(input);
    rows.retain(|row| !row.is_gone && row.fetched_at.is_some_and(|time| since.contains(&time)));
    rows
}
