//! Turns the ways in which rust_xlsxwriter meets a failed write into plain errors.

use std::cell::Cell;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// The crate panics when the disk that holds its temporary file is full.
pub fn guarded<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                report(panic);
            }
        }));
    });
    IS_GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(false);
    outcome.unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map_or("unknown cause", String::as_str);
        let folder = std::env::temp_dir();
        Err(io::Error::other(format!("cannot build the workbook in {}; is it full? ({cause})", folder.display())))
    })
}

/// Keeps a write error from the zip writer, which would hide its kind and complain on standard error.
pub struct FirstError<W>(io::Result<W>);

impl<W> FirstError<W> {
    pub fn new(out: W) -> Self {
        Self(Ok(out))
    }

    pub fn into_result(self) -> io::Result<W> {
        self.0
    }
}

impl<W: Write> Write for FirstError<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Ok(out) = &mut self.0
            && let Err(error) = out.write_all(bytes)
        {
            self.0 = Err(error);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = guarded::<()>(|| panic::panic_any(String::from("no space"))).unwrap_err();
        assert!(error.to_string().ends_with("is it full? (no space)"));
    }
}
