//! Lets a query run to its end, however slowly its output is read.
//!
//! While a statement runs, no ingest can finish. So what the reader is not ready for, as behind a pager, waits in a
//! temporary file.

use std::io::{self, Read, Seek, Write};
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::{mem, panic};

use tempfile::{SpooledTempFile, spooled_tempfile};

const BYTES_IN_MEMORY: usize = 1 << 20;
/// Past this, as for a result that never ends, the query waits for the reader after all.
const MOST_BYTES_ON_DISK: u64 = 1 << 30;

pub struct Spool {
    backlog: Arc<Mutex<SpooledTempFile>>,
    /// The bell that tells the reader of a backlog, and the reader's thread.
    reader: Option<(SyncSender<()>, JoinHandle<io::Result<()>>)>,
}

/// The end that the bytes come out of.
pub struct Outlet {
    backlog: Arc<Mutex<SpooledTempFile>>,
    bell: Receiver<()>,
    taken: SpooledTempFile,
}

impl Spool {
    /// `read` runs on a thread of its own.
    pub fn new(read: impl FnOnce(Outlet) -> io::Result<()> + Send + 'static) -> io::Result<Self> {
        let (backlog, (ring, bell)) = (Arc::new(Mutex::new(spooled_tempfile(BYTES_IN_MEMORY))), sync_channel(1));
        let outlet = Outlet { backlog: Arc::clone(&backlog), bell, taken: spooled_tempfile(0) };
        Ok(Self { backlog, reader: Some((ring, thread::Builder::new().spawn(|| read(outlet))?)) })
    }

    /// Waits until the reader has ended.
    pub fn finish(&mut self) -> io::Result<()> {
        let Some((bell, thread)) = self.reader.take() else { return Ok(()) };
        drop(bell);
        thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    }

    /// None if there is no room, be it for the limit or for a full disk.
    fn add(&self, bytes: &[u8]) -> Option<usize> {
        let mut backlog = self.backlog.lock().unwrap_or_else(PoisonError::into_inner);
        backlog.stream_position().ok().filter(|&size| size < MOST_BYTES_ON_DISK)?;
        backlog.write(&bytes[..bytes.len().min(BYTES_IN_MEMORY)]).ok()
    }

    /// As `Write::write` does.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        while let Some((bell, _)) = &self.reader {
            match self.add(bytes) {
                Some(added) if bell.try_send(()) != Err(TrySendError::Disconnected(())) => return Ok(added),
                // This waits until the reader has heard the last ring, and so takes the backlog.
                None if bell.send(()).is_ok() => {}
                _ => self.finish()?,
            }
        }
        Err(io::ErrorKind::BrokenPipe.into())
    }
}

/// A pager left running would fight the shell for the terminal.
impl Drop for Spool {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}

impl Read for Outlet {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        crate::ctrl_c::check().map_err(io::Error::other)?;
        loop {
            let read = self.taken.read(buffer)?;
            if read > 0 || buffer.is_empty() || self.bell.recv().is_err() {
                return Ok(read);
            }
            let mut backlog = self.backlog.lock().unwrap_or_else(PoisonError::into_inner);
            self.taken = mem::replace(&mut backlog, spooled_tempfile(BYTES_IN_MEMORY));
            self.taken.rewind()?;
        }
    }
}
