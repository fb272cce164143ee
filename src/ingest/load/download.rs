//! Gets the bytes of remote sources and of pipes before the store is locked, since both may be slow.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::panic::resume_unwind;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::{thread, vec};

use chrono::Utc;

use super::Known;
use crate::error::{Error, Result};
use crate::ingest::Request;
use crate::ingest::discover::{Access, Input};
use crate::sources::git;
use crate::sources::read;
use crate::sources::remote::{Client, Fetched};

const MAX_REPOSITORIES_AT_ONCE: usize = 6;

/// What came of asking a source for its bytes.
#[derive(Clone, Default)]
pub struct Answer {
    pub etag: Option<String>,
    /// When a server was asked, in microseconds since 1970.
    pub fetched_at: Option<i64>,
    pub warnings: Vec<String>,
    /// The server stopped short of the end of its list.
    pub is_partial: bool,
}

/// Where an answer's bytes are in the temporary file.
type Place = (u64, usize);

/// The bytes wait in one temporary file, so that memory does not grow with the number of sources.
#[derive(Default)]
pub struct Downloads {
    file: Mutex<Option<File>>,
    /// By input; None for one that is read later.
    answers: Vec<Option<Result<Kept>>>,
}

/// An answer has no bytes if the server says that nothing has changed.
type Kept = (Answer, Option<Place>);

impl Downloads {
    pub fn fetch(inputs: &[Input], known: &Known, request: &Request, progress: &dyn Fn(&str)) -> Self {
        let mut downloads = Self { answers: vec![None; inputs.len()], ..Self::default() };
        // Under a rate limit, the sources that have waited longest go first, so that none starves.
        let mut order: Vec<usize> = (0..inputs.len()).filter(|&index| is_slow(&inputs[index])).collect();
        order.sort_by_cached_key(|&index| {
            known.rows_of(&inputs[index]).iter().map(|row| row.fetched_at).max().flatten()
        });
        // Repositories are fetched side by side. Servers ask for one request at a time, so the rest share a thread.
        let (repositories, others): (Vec<usize>, Vec<usize>) =
            order.into_iter().partition(|&index| matches!(inputs[index].access, Access::Git(_)));
        let thread_counts = [repositories.len().min(MAX_REPOSITORIES_AT_ONCE), others.len().min(1)];
        let queues = [repositories, others].map(|indexes| Mutex::new(indexes.into_iter()));

        let work = |queue: &Mutex<vec::IntoIter<usize>>, messages: Sender<String>| {
            let (mut client, mut answers) = (None, Vec::new());
            let say = |message: &str| drop(messages.send(message.to_owned()));
            for index in std::iter::from_fn(|| queue.lock().ok()?.next()) {
                let input = &inputs[index];
                say(&input.shown);
                // A dry run shows what it understands, also of a source that has not changed.
                let rows = known.up_to_date(input, request.prunes);
                let etag = rows.first().filter(|_| !request.is_dry_run).and_then(|row| row.etag.as_deref());
                let put_aside = |(answer, bytes): (Answer, Option<Vec<u8>>)| {
                    Ok((answer, bytes.map(|bytes| downloads.put_aside(&bytes)).transpose()?))
                };
                answers.push((index, ask(input, etag, &mut client, &say).and_then(put_aside)));
            }
            answers
        };
        let answers: Vec<_> = thread::scope(|scope| {
            let (sender, messages) = channel();
            let spawn = |queue| {
                let (work, sender) = (&work, sender.clone());
                scope.spawn(move || work(queue, sender))
            };
            let threads: Vec<_> =
                queues.iter().zip(thread_counts).flat_map(|(queue, count)| vec![queue; count]).map(spawn).collect();
            drop(sender);
            messages.into_iter().for_each(|message| progress(&message));
            threads.into_iter().flat_map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic))).collect()
        });
        answers.into_iter().for_each(|(index, answer)| downloads.answers[index] = Some(answer));
        downloads
    }

    /// Reads a local file only now, so that a run that had to wait never stores an outdated one.
    pub fn take(&self, index: usize, input: &Input) -> Result<(Answer, Option<Vec<u8>>)> {
        let Some(answer) = &self.answers[index] else { return ask(input, None, &mut None, &|_| {}) };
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

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        let mut slot = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let result = slot.take().map_or_else(tempfile::tempfile, Ok).and_then(|file| work(slot.insert(file)));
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
    etag: Option<&str>,
    client: &mut Option<Client>,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<(Answer, Option<Vec<u8>>)> {
    let (max_size, fetched_at) = (input.options.max_size(), Some(Utc::now().timestamp_micros()));
    let fetched = match &input.access {
        Access::Stdin => return Ok((Answer::default(), Some(read::stream(io::stdin().lock(), max_size)?))),
        Access::File(path) => return Ok((Answer::default(), Some(read::file(path, max_size)?))),
        Access::Failed(error) => return Err(error.clone()),
        Access::Git(address) => git::fetch(address, &input.options.selection, etag, &|| None, max_size, progress)?,
        Access::Remote(remote) => client.get_or_insert_with(Client::from_env).fetch(remote, etag, max_size)?,
    };
    Ok(match fetched {
        Fetched::Unchanged => (Answer { fetched_at, ..Answer::default() }, None),
        Fetched::Changed { bytes, etag, warnings, is_partial } => {
            (Answer { etag, fetched_at, warnings, is_partial }, Some(read::unpack(bytes, max_size)?))
        }
    })
}
