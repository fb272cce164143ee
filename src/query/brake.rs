//! Stops a running statement: for Ctrl-C, for `--timeout`, or because nobody reads its rows any more.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use rusqlite::{Connection, InterruptHandle};

use crate::error::{Error, ErrorKind, Result};

/// How many steps SQLite takes between looks at the flags.
const STEPS_BETWEEN_LOOKS: i32 = 500;

static HAS_CTRL_C: AtomicBool = AtomicBool::new(false);

/// Stops the running statement. Says whether that was asked for already, and has not helped.
pub fn interrupt() -> bool {
    HAS_CTRL_C.swap(true, Relaxed)
}

/// For one run of a report.
pub struct Brake {
    /// Stops a statement at its next row, however costly its rows are.
    handle: InterruptHandle,
    /// Stops the statements that start later, which the handle does not reach.
    is_pulled: Arc<AtomicBool>,
    timeout: Option<Duration>,
}

impl Brake {
    pub fn new(db: &mut Connection, timeout: Option<Duration>) -> Result<Self> {
        HAS_CTRL_C.store(false, Relaxed);
        let is_pulled = Arc::new(AtomicBool::new(false));
        let seen = Arc::clone(&is_pulled);
        db.progress_handler(STEPS_BETWEEN_LOOKS, Some(move || seen.load(Relaxed) || HAS_CTRL_C.load(Relaxed)))?;
        Ok(Self { handle: db.get_interrupt_handle(), is_pulled, timeout })
    }

    pub fn pull(&self) {
        self.is_pulled.store(true, Relaxed);
        self.handle.interrupt();
    }

    /// Pulls at the timeout, unless the sender of `running` is dropped before.
    pub fn watch_the_clock(&self, running: &Receiver<()>) {
        if self.timeout.is_some_and(|timeout| running.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout)) {
            self.pull();
        }
    }

    /// Fails with the reason, if Ctrl-C or the timeout has come.
    pub fn check(&self) -> Result<()> {
        match self.timeout.filter(|_| self.is_pulled.load(Relaxed)).map(humantime::format_duration) {
            _ if HAS_CTRL_C.load(Relaxed) => Err(Error::new(ErrorKind::Interrupted, "interrupted")),
            Some(timeout) => Err(Error::failed(format!("the query was stopped after the --timeout of {timeout}"))),
            None => Ok(()),
        }
    }
}
