//! Keeps failed writes away from rust_xlsxwriter, which would panic or hide their kind.

use std::env;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// How much is written between two looks at the temporary folder.
const STEP: u64 = 64 * 1024;

/// The crate panics if it cannot write a sheet's temporary file, so this tries each stretch of bytes before it does.
pub struct Room {
    trial: File,
    used: u64,
    tried: u64,
}

impl Room {
    pub fn new() -> io::Result<Self> {
        Ok(Self { trial: tempfile::tempfile().map_err(no_room)?, used: 0, tried: 0 })
    }

    pub fn reserve(&mut self, bytes: u64) -> io::Result<()> {
        // The crate writes a row only when the next one begins, and through a buffer.
        let behind = self.used;
        self.used += bytes;
        if self.used + STEP <= self.tried {
            return Ok(());
        }
        self.tried = self.used + 2 * STEP;
        self.try_writing(behind, self.tried - behind).map_err(no_room)
    }

    /// At the same offset, in case the size of a file is limited.
    fn try_writing(&mut self, offset: u64, bytes: u64) -> io::Result<()> {
        self.trial.seek(SeekFrom::Start(offset))?;
        io::copy(&mut io::repeat(b' ').take(bytes), &mut self.trial)?;
        self.trial.set_len(0)
    }
}

fn no_room(cause: io::Error) -> io::Error {
    io::Error::other(format!(
        "cannot build the workbook in {}: {cause}; set TMPDIR to another folder",
        env::temp_dir().display()
    ))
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

pub fn io_error(error: rust_xlsxwriter::XlsxError) -> io::Error {
    match error {
        rust_xlsxwriter::XlsxError::IoError(cause) => cause,
        _ => io::Error::other(error.to_string()),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_full_folder_is_an_error_before_anything_is_written() {
        let trial = File::options().write(true).open("/dev/full").unwrap();
        let error = Room { trial, used: 0, tried: 0 }.reserve(1).unwrap_err().to_string();
        assert!(error.contains("No space left") && error.contains("TMPDIR"), "{error}");
    }
}
