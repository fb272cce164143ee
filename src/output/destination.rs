//! Where the bytes go: standard output, a pager, a device, or a file that is replaced only on success.

use std::fs::{self, File};
use std::io::{self, BufReader, IsTerminal, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use terminal_size::{Height, Width, terminal_size};

use super::spool::Spool;
use super::{pager, paths};

/// Columns and lines of a terminal that does not tell its size.
const USUAL_SCREEN: (usize, usize) = (80, 24);

pub struct Destination {
    target: Target,
    /// What errors call it.
    name: String,
    pub is_terminal: bool,
}

enum Target {
    /// To what cannot be replaced: standard output, a pager, a device, a FIFO or an open descriptor.
    Stream(Spool),
    /// On Linux it has no name until it is whole, so that even a killed process leaves nothing behind.
    Replacement(AtomicWriteFile),
}

impl Destination {
    /// Without a path it is standard output.
    pub fn open(path: Option<&Path>, may_page: bool) -> io::Result<Self> {
        let name = path.map_or("standard output".to_owned(), |path| path.display().to_string());
        let opened = match (path, pager::chosen_command().filter(|_| may_page && io::stdout().is_terminal())) {
            (Some(path), _) => file(path),
            (None, Some(pager)) => {
                Spool::new(move |text| pager::page(BufReader::new(text), io::stdout(), &pager, screen()))
                    .map(|spool| (Target::Stream(spool), true))
            }
            (None, None) => stream(io::stdout()),
        };
        let (target, is_terminal) = opened.map_err(|error| named(error, &name))?;
        Ok(Self { target, name, is_terminal })
    }

    /// The width to fit a table to, if there is one.
    pub fn width(&self) -> Option<usize> {
        let given = std::env::var("COLUMNS").ok().and_then(|columns| columns.trim().parse().ok());
        given.filter(|&columns| columns > 0).or_else(|| self.is_terminal.then(|| screen().0))
    }

    pub fn finish(self) -> io::Result<()> {
        let finished = match self.target {
            Target::Stream(mut spool) => spool.finish(),
            Target::Replacement(file) => file.commit(),
        };
        finished.map_err(|error| named(error, &self.name))
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.target {
            Target::Stream(spool) => spool.write(bytes),
            Target::Replacement(file) => file.write(bytes),
        };
        written.map_err(|error| named(error, &self.name))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Also says whether it is a terminal.
fn file(path: &Path) -> io::Result<(Target, bool)> {
    let target = paths::follow_links(path);
    if path.try_exists()? {
        // Also for a regular file, since renaming alone would get past its write protection.
        let file = File::options().append(true).open(path)?;
        if !fs::metadata(path)?.is_file() || paths::is_descriptor(&target) {
            return stream(file);
        }
    }
    Ok((Target::Replacement(AtomicWriteFile::open(target)?), false))
}

fn stream(mut out: impl Write + IsTerminal + Send + 'static) -> io::Result<(Target, bool)> {
    let is_terminal = out.is_terminal();
    let spool = Spool::new(move |mut bytes| io::copy(&mut bytes, &mut out).and_then(|_| out.flush()))?;
    Ok((Target::Stream(spool), is_terminal))
}

fn named(error: io::Error, name: &str) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write to {name}: {error}"))
}

fn screen() -> (usize, usize) {
    terminal_size().map_or(USUAL_SCREEN, |(Width(columns), Height(lines))| (columns.into(), lines.into()))
}
