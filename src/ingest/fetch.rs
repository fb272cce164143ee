//! Gets the bytes of remote sources and standard input, before the store is locked: both may be slow.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use super::inputs::{Access, Input};
use crate::error::{Error, Result};
use crate::sources::read;
use crate::sources::remote::{Client, Fetched};

/// What came of asking a source.
#[derive(Default)]
pub struct Delivery {
    /// None if the server says that nothing has changed.
    pub bytes: Option<Vec<u8>>,
    pub etag: Option<String>,
    pub warnings: Vec<String>,
    /// The server stopped short of the end of its list.
    pub is_partial: bool,
}

/// A delivery without its bytes, and their offset and length in the spool.
type Receipt = (Delivery, Option<(u64, usize)>);

/// Deliveries wait in one temporary file, so that memory does not grow with their number.
#[derive(Default)]
pub struct Waiting {
    spool: Mutex<Option<File>>,
    /// By input.
    slots: Vec<Mutex<Option<Result<Receipt>>>>,
}

impl Waiting {
    pub fn fetch(inputs: &[Input], etag_of: impl Fn(&Input) -> Option<String>, on_start: impl Fn(&Input)) -> Self {
        let (mut waiting, mut client) = (Self::default(), None);
        for input in inputs {
            let max_size = input.options.max_size();
            let delivery = match &input.access {
                Access::Stdin => Some(read::stream(io::stdin().lock(), max_size).map(Delivery::of)),
                Access::Remote(remote) => {
                    on_start(input);
                    let fetched =
                        client.get_or_insert_with(Client::from_env).fetch(remote, etag_of(input).as_deref(), max_size);
                    Some(fetched.and_then(|fetched| Delivery::from_server(fetched, max_size)))
                }
                // A pipe, such as `<(curl …)`, may take as long as the network.
                Access::File(path) if path.exists() && !path.is_file() => {
                    Some(read::file(path, max_size).map(Delivery::of))
                }
                Access::File(_) | Access::Failed(_) => None,
            };
            let slot = delivery.map(|delivery| waiting.put_aside(delivery?));
            waiting.slots.push(Mutex::new(slot));
        }
        waiting
    }

    /// Reads a local file only now, so that a run that had to wait never stores an outdated one.
    pub fn take(&self, index: usize, input: &Input) -> Result<Delivery> {
        let slot = self.slots[index].lock().ok().and_then(|mut slot| slot.take());
        match (slot, &input.access) {
            (Some(slot), _) => slot.and_then(|(delivery, place)| {
                Ok(Delivery { bytes: place.map(|place| self.read_back(place)).transpose()?, ..delivery })
            }),
            (None, Access::File(path)) => read::file(path, input.options.max_size()).map(Delivery::of),
            (None, Access::Failed(error)) => Err(error.clone()),
            (None, _) => Err(Error::failed("was not fetched")),
        }
    }

    fn put_aside(&self, mut delivery: Delivery) -> Result<Receipt> {
        let write = |bytes: Vec<u8>| {
            self.with_spool(|spool| Ok((spool.seek(SeekFrom::End(0))?, spool.write_all(&bytes).map(|()| bytes.len())?)))
        };
        let place = delivery.bytes.take().map(write).transpose()?;
        Ok((delivery, place))
    }

    fn read_back(&self, (start, length): (u64, usize)) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.with_spool(|spool| spool.seek(SeekFrom::Start(start)).and_then(|_| spool.read_exact(&mut bytes)))?;
        Ok(bytes)
    }

    fn with_spool<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        let mut spool = self.spool.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let result = spool.take().map_or_else(tempfile::tempfile, Ok).and_then(|file| work(spool.insert(file)));
        result.map_err(|error| Error::failed(format!("cannot use a temporary file: {error}; check TMPDIR")))
    }
}

impl Delivery {
    fn of(bytes: Vec<u8>) -> Self {
        Self { bytes: Some(bytes), ..Self::default() }
    }

    fn from_server(fetched: Fetched, max_size: u64) -> Result<Self> {
        Ok(match fetched {
            Fetched::Unchanged => Self::default(),
            Fetched::Changed { bytes, etag, warnings, is_partial } => {
                Self { bytes: Some(read::unpack(bytes, max_size)?), etag, warnings, is_partial }
            }
        })
    }
}
