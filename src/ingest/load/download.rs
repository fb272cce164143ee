//! Gets what may be slow before the store is locked: the bytes of remote sources and of pipes, and advisories.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Mutex, PoisonError};

use chrono::Utc;
use tempfile::SpooledTempFile;

use super::Known;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::ingest::Request;
use crate::ingest::discover::{Access, Input, Inputs};
use crate::packages::Ecosystem;
use crate::parallel::{self, Pace};
use crate::sources::advisories::{Database, Reading};
use crate::sources::remote::{Client, Fetched};
use crate::sources::{git, read};
use crate::store::{self, Connection, StoredSource, kept_bytes};

const MAX_JOBS_AT_ONCE: usize = 6;

/// What came of asking a source for its bytes.
#[derive(Clone, Default)]
pub struct Answer {
    pub etag: Option<String>,
    /// When a server was asked, in microseconds since 1970.
    pub fetched_at: Option<i64>,
    pub warnings: Vec<String>,
    /// The server stopped short of the end of its list.
    pub is_partial: bool,
    /// The kept snapshot of a repository that this one goes on from, with all its tags.
    pub builds_on: Option<i64>,
}

/// An answer has no bytes if the server says that nothing has changed.
pub type Download<Bytes = Vec<u8>> = (Answer, Option<Bytes>);

/// Where an answer's bytes are in the temporary file.
type Place = (u64, usize);

/// The bytes wait in one temporary file, so that memory does not grow with the number of sources.
pub struct Downloads {
    /// It is made when the first bytes come.
    file: Mutex<SpooledTempFile>,
    /// By input; None for one that is read later.
    answers: Vec<Option<Result<Download<Place>>>>,
}

impl Downloads {
    /// `db` says what to ask servers for, and has what earlier runs kept of repositories.
    pub fn fetch(inputs: &[Input], db: Option<Connection>, request: &Request, progress: &dyn Fn(&str)) -> Result<Self> {
        let known = Known::new(db.as_ref().map_or(Ok(Vec::new()), store::all_sources)?);
        let (db, client) = (db.map(Mutex::new), Client::default());
        let mut downloads = Self { file: Mutex::new(SpooledTempFile::new(0)), answers: vec![None; inputs.len()] };
        // Under a rate limit, the sources that have waited longest go first, so that none starves.
        let mut order: Vec<usize> = (0..inputs.len()).filter(|&index| is_slow(&inputs[index])).collect();
        order.sort_by_cached_key(|&index| {
            known.rows_of(&inputs[index]).iter().map(|row| row.fetched_at).max().flatten()
        });
        // Repositories are fetched side by side. Servers ask for one request at a time, so the rest are one job.
        let (repositories, others): (Vec<usize>, Vec<usize>) =
            order.into_iter().partition(|&index| inputs[index].locator.is_git());
        let (sender, messages) = channel();
        let jobs = std::iter::once(&others[..]).chain(repositories.chunks(1)).map(move |job| (job, sender.clone()));

        let download = |input: &Input, say: &(dyn Fn(&str) + Sync)| {
            say(&input.shown);
            // A dry run shows also what has not changed, and only a new reading of a repository prunes its deleted tags.
            let is_read_anew = request.is_dry_run || (request.prunes && input.locator.is_git());
            let row = known.up_to_date(input, request.prunes).first().copied().filter(|_| !is_read_anew);
            let previous = || kept_bytes(&*db.as_ref()?.lock().ok()?, row?.snapshot_id?).ok()?.bytes().ok();
            let (answer, bytes) = ask(input, row, &previous, &client, say)?;
            Ok((answer, bytes.map(|bytes| downloads.put_aside(&bytes)).transpose()?))
        };
        let work = |(job, messages): (&[usize], Sender<String>)| {
            let say = |message: &str| drop(messages.send(message.to_owned()));
            Vec::from_iter(job.iter().map(|&index| (index, download(&inputs[index], &say))))
        };
        let pace = Pace { workers: MAX_JOBS_AT_ONCE, ahead: inputs.len() + 1 };
        let answers: Vec<_> = parallel::map_in_order(jobs.collect(), pace, work, |answers| {
            messages.into_iter().for_each(|message| progress(&message));
            answers.flatten().collect()
        });
        answers.into_iter().for_each(|(index, answer)| downloads.answers[index] = Some(answer));
        Ok(downloads)
    }

    /// Reads a local file only now, so that a run that had to wait never stores an outdated one.
    pub fn take(&self, index: usize, input: &Input) -> Result<Download> {
        let Some(answer) = &self.answers[index] else {
            return ask(input, None, &|| None, &Client::default(), &|_| {});
        };
        let (answer, place) = answer.clone()?;
        Ok((answer, place.map(|place| self.read_back(place)).transpose()?))
    }

    fn put_aside(&self, bytes: &[u8]) -> Result<Place> {
        self.with_file(|file| Ok((file.seek(SeekFrom::End(0))?, file.write_all(bytes).map(|()| bytes.len())?)))
    }

    fn read_back(&self, (start, length): Place) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.with_file(|file| file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)))?;
        Ok(bytes)
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut SpooledTempFile) -> io::Result<T>) -> Result<T> {
        let result = work(&mut self.file.lock().unwrap_or_else(PoisonError::into_inner));
        result.map_err(|error| Error::failed(format!("cannot use a temporary file: {error}; check TMPDIR")))
    }
}

pub fn is_slow(input: &Input) -> bool {
    match &input.access {
        Access::Stdin | Access::Remote(_) | Access::Git(_) => true,
        // A pipe, such as `<(curl …)`, may take as long as the network.
        Access::File(path) => !input.was_found_in_folder && path.exists() && !path.is_file(),
        Access::Failed(_) => false,
    }
}

fn ask(
    input: &Input,
    row: Option<&StoredSource>,
    previous: &dyn Fn() -> Option<Vec<u8>>,
    client: &Client,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Download> {
    let (max_size, fetched_at) = (input.options.max_size(), Some(Utc::now().timestamp_micros()));
    let etag = row.and_then(|row| row.etag.as_deref());
    let fetched = match &input.access {
        Access::Stdin => return Ok((Answer::default(), Some(read::stream(io::stdin().lock(), max_size)?))),
        Access::File(path) => return Ok((Answer::default(), Some(read::file(path, max_size)?))),
        Access::Failed(error) => return Err(error.clone()),
        Access::Git(address) => {
            let selection =
                git::Selection { project: input.options.project.clone(), ..input.options.selection.clone() };
            git::fetch(address, &selection, etag, previous, max_size, progress)?
        }
        Access::Remote(remote) => client.fetch(remote, etag, max_size)?,
    };
    Ok(match fetched {
        Fetched::Unchanged => (Answer { fetched_at, ..Answer::default() }, None),
        Fetched::Changed { bytes, etag, warnings, is_partial, is_a_sequel } => {
            let builds_on = row.and_then(|row| row.snapshot_id).filter(|_| is_a_sequel);
            (Answer { etag, fetched_at, warnings, is_partial, builds_on }, Some(read::unpack(bytes, max_size)?))
        }
    })
}

/// What came of asking about one ecosystem's packages.
pub struct Advisories<'a> {
    pub ecosystem: Ecosystem,
    pub packages: BTreeSet<&'a str>,
    pub reading: Reading,
}

/// Of all that the lock files pin, direct or not, and of the packages that the sources are said to be published as.
pub fn advisories<'a>(request: &Request, inputs: &'a Inputs, progress: &dyn Fn(&str)) -> Result<Vec<Advisories<'a>>> {
    let mut by_ecosystem = BTreeMap::<Ecosystem, BTreeSet<&str>>::new();
    for lock_file in &inputs.lock_files {
        by_ecosystem.entry(lock_file.ecosystem).or_default().extend(lock_file.locked.iter().map(|it| it.name.as_str()));
    }
    for (ecosystem, package) in inputs.list.iter().flat_map(|input| &input.options.packages) {
        by_ecosystem.entry(*ecosystem).or_default().insert(package);
    }
    let read = |(ecosystem, packages)| {
        let database = Database::chosen(request.advisories, request.config.and_then(Config::advisories))?;
        Ok(Advisories { reading: database.read(ecosystem, &packages, false, progress)?, ecosystem, packages })
    };
    by_ecosystem.into_iter().map(read).collect()
}
