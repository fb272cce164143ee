//! Stops a running query, for Ctrl-C or for `--timeout`.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use rusqlite::Connection;

use crate::ctrl_c;
use crate::error::{Error, Result};

const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(20);

pub fn watch<T>(db: &Connection, timeout: Option<Duration>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (handle, started) = (db.get_interrupt_handle(), Instant::now());
    let may_go_on = || match timeout.filter(|&timeout| started.elapsed() >= timeout).map(humantime::format_duration) {
        Some(timeout) => Err(Error::failed(format!("the query was stopped after the --timeout of {timeout}"))),
        None => ctrl_c::check(),
    };
    thread::scope(|scope| {
        let (_working, until_done) = channel::<()>();
        thread::Builder::new().spawn_scoped(scope, move || {
            // An interrupt reaches only the statements that are running, so it is repeated.
            while until_done.recv_timeout(TIME_BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
                if may_go_on().is_err() {
                    handle.interrupt();
                }
            }
        })?;
        work().or_else(|error| may_go_on().and(Err(error)))
    })
}
