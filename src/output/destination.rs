//! Where the bytes go: standard output, a pager, a device, or a file that is replaced only on success.

use std::env;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use terminal_size::{Height, Width, terminal_size};

use super::pager::{self, Pager};
use super::paths;

const BUFFER_BYTES: usize = 64 * 1024;
/// Columns and lines of a terminal that does not tell its size.
const USUAL_SCREEN: (usize, usize) = (80, 24);

pub struct Destination {
    out: BufWriter<Sink>,
    is_terminal: bool,
}

enum Sink {
    Stdout(io::Stdout),
    Pager(Pager<io::Stdout>),
    /// A device, a FIFO or an open descriptor, none of which can be replaced.
    Direct(File),
    /// On Linux it has no name until it is whole, so that even a killed process leaves nothing behind.
    Replacement(AtomicWriteFile),
}

impl Destination {
    pub fn stdout(may_page: bool) -> Self {
        let is_terminal = io::stdout().is_terminal();
        match pager::chosen_command().filter(|_| may_page && is_terminal) {
            Some(command) => Self::new(Sink::Pager(Pager::new(io::stdout(), command, screen())), is_terminal),
            None => Self::new(Sink::Stdout(io::stdout()), is_terminal),
        }
    }

    pub fn file(path: &Path) -> io::Result<Self> {
        let target = paths::follow_links(path);
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            found => Some(found?),
        };
        if let Some(existing) = &existing {
            // Also for a regular file, since renaming alone would get past its write protection.
            let file = File::options().append(true).open(path)?;
            if !existing.is_file() || paths::is_descriptor(&target) {
                let is_terminal = file.is_terminal();
                return Ok(Self::new(Sink::Direct(file), is_terminal));
            }
        }
        Ok(Self::new(Sink::Replacement(AtomicWriteFile::open(target)?), false))
    }

    fn new(sink: Sink, is_terminal: bool) -> Self {
        Self { out: BufWriter::with_capacity(BUFFER_BYTES, sink), is_terminal }
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    pub fn may_page(&self) -> bool {
        matches!(self.out.get_ref(), Sink::Pager(_))
    }

    /// The width to fit a table to, if there is one.
    pub fn width(&self) -> Option<usize> {
        let given = env::var("COLUMNS").ok().and_then(|columns| columns.trim().parse().ok());
        given.filter(|&columns| columns > 0).or_else(|| self.is_terminal.then(|| screen().0))
    }

    pub fn finish(self) -> io::Result<()> {
        match self.out.into_inner().map_err(|error| error.into_error())? {
            Sink::Stdout(mut stdout) => stdout.flush(),
            Sink::Pager(pager) => pager.finish(),
            Sink::Direct(_) => Ok(()),
            Sink::Replacement(file) => file.commit(),
        }
    }
}

fn screen() -> (usize, usize) {
    terminal_size().map_or(USUAL_SCREEN, |(Width(columns), Height(lines))| (columns.into(), lines.into()))
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::Pager(pager) => pager,
            Self::Direct(file) => file,
            Self::Replacement(file) => file,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.out.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
