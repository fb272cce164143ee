//! Turns Ctrl-C into an error, so that a half-written file is removed and the shell goes on.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::{Error, ErrorKind, Result};

static IS_PRESSED: AtomicBool = AtomicBool::new(false);
/// A second Ctrl-C ends the process, unless that would leave a pager behind on the terminal.
pub static IS_PAGING: AtomicBool = AtomicBool::new(false);

/// Also forgets an earlier Ctrl-C.
pub fn catch() {
    static HANDLER: Once = Once::new();
    IS_PRESSED.store(false, Relaxed);
    HANDLER.call_once(|| {
        let _ = ctrlc::set_handler(|| {
            if IS_PRESSED.swap(true, Relaxed) && !IS_PAGING.load(Relaxed) {
                std::process::exit(130);
            }
        });
    });
}

pub fn check() -> Result<()> {
    if IS_PRESSED.load(Relaxed) { Err(Error::new(ErrorKind::Interrupted, "interrupted")) } else { Ok(()) }
}
