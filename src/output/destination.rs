//! Where the bytes go: standard output, a pager, a device, or a file that is replaced only on success.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::{env, mem, panic};

use atomic_write_file::AtomicWriteFile;
use tempfile::{SpooledTempFile, spooled_tempfile};
use terminal_size::{Height, Width, terminal_size};
use unicode_width::UnicodeWidthStr;

use super::paths;
use crate::ctrl_c::IS_PAGING;

/// Columns and lines of a terminal that does not tell its size.
const USUAL_SCREEN: (usize, usize) = (80, 24);

/// The exit codes by which a shell says that it could not start a program.
const NOT_STARTED: [i32; 2] = [126, 127];

const SPOOLED_BYTES_IN_MEMORY: usize = 1 << 20;
/// Past this, as for a result that never ends, the query waits for the reader after all.
const MOST_SPOOLED_BYTES: u64 = 1 << 30;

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
        let opened = match (path, chosen_pager().filter(|_| may_page && io::stdout().is_terminal())) {
            (Some(path), _) => file(path),
            (None, Some(pager)) => Spool::new(move |text| page(BufReader::new(text), io::stdout(), &pager, screen()))
                .map(|spool| (Target::Stream(spool), true)),
            (None, None) => stream(io::stdout()),
        };
        let (target, is_terminal) = opened.map_err(|error| named(error, &name))?;
        Ok(Self { target, name, is_terminal })
    }

    /// The width to fit a table to, if there is one.
    pub fn width(&self) -> Option<usize> {
        let given = env::var("COLUMNS").ok().and_then(|columns| columns.trim().parse().ok());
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

/// The pager's command line, unless the user has set it to nothing.
fn chosen_pager() -> Option<String> {
    let command = env::var("RELHIST_PAGER").or_else(|_| env::var("PAGER")).unwrap_or_else(|_| "less -FRX".into());
    (!command.trim().is_empty()).then_some(command)
}

/// Holds the text back until it is taller than the screen, then hands it to a pager. `screen` is its columns and lines.
fn page(mut text: impl BufRead, mut terminal: impl Write, command: &str, screen: (usize, usize)) -> io::Result<()> {
    let mut held = Vec::new();
    // The prompt needs a line too.
    while height(&held, screen.0) < screen.1 {
        if text.read_until(b'\n', &mut held)? == 0 {
            return terminal.write_all(&held);
        }
    }
    let mut text = held.as_slice().chain(text);
    let Ok(mut pager) = spawn_pager(command) else { return io::copy(&mut text, &mut terminal).map(drop) };
    IS_PAGING.store(true, Relaxed);
    let copied = pager.stdin.as_mut().map_or(Ok(0), |input| io::copy(&mut text, input));
    let status = pager.wait();
    IS_PAGING.store(false, Relaxed);
    match (status?.code(), copied) {
        (Some(code), _) if NOT_STARTED.contains(&code) => {
            Err(io::Error::other(format!("cannot start the pager `{command}`; set RELHIST_PAGER, or add --no-pager")))
        }
        // A closed pipe is the user quitting.
        (_, Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
        _ => Ok(()),
    }
}

/// The lines that the text takes on a screen that folds long ones.
fn height(text: &[u8], columns: usize) -> usize {
    let width_without_colours = |line: &str| {
        let mut parts = line.split('\x1b');
        let first = parts.next().map_or(0, str::width);
        first + parts.map(|part| part.split_once('m').map_or(0, |(_, text)| text.width())).sum::<usize>()
    };
    String::from_utf8_lossy(text).lines().map(|line| width_without_colours(line).div_ceil(columns.max(1)).max(1)).sum()
}

fn spawn_pager(line: &str) -> io::Result<Child> {
    let mut command;
    if line.contains(['|', '&', ';', '<', '>', '$', '`', '=', '~']) {
        command = Command::new("sh");
        command.args(["-c", line]);
    } else {
        let mut words = shlex::Shlex::new(line);
        command = Command::new(words.next().unwrap_or_default());
        command.args(words);
    }
    // Without -R, PAGER=less shows the colour codes as text.
    command.env("LESS", env::var("LESS").map_or("-FRX".into(), |flags| format!("-R {flags}")));
    command.stdin(Stdio::piped()).spawn()
}

/// Lets a query run to its end, however slowly its output is read. While a statement runs, no ingest can finish.
/// So what the reader is not ready for, as behind a pager, waits in a temporary file.
struct Spool {
    backlog: Arc<Mutex<SpooledTempFile>>,
    /// The bell that tells the reader of a backlog, and the reader's thread.
    reader: Option<(SyncSender<()>, JoinHandle<io::Result<()>>)>,
}

/// The end of a spool that the bytes come out of.
struct Outlet {
    backlog: Arc<Mutex<SpooledTempFile>>,
    bell: Receiver<()>,
    taken: SpooledTempFile,
}

impl Spool {
    /// `read` runs on a thread of its own.
    fn new(read: impl FnOnce(Outlet) -> io::Result<()> + Send + 'static) -> io::Result<Self> {
        let (backlog, (ring, bell)) =
            (Arc::new(Mutex::new(spooled_tempfile(SPOOLED_BYTES_IN_MEMORY))), sync_channel(1));
        let outlet = Outlet { backlog: Arc::clone(&backlog), bell, taken: spooled_tempfile(0) };
        Ok(Self { backlog, reader: Some((ring, thread::Builder::new().spawn(|| read(outlet))?)) })
    }

    /// Waits until the reader has ended.
    fn finish(&mut self) -> io::Result<()> {
        let Some((bell, thread)) = self.reader.take() else { return Ok(()) };
        drop(bell);
        thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    }

    /// None if there is no room, be it for the limit or for a full disk.
    fn add(&self, bytes: &[u8]) -> Option<usize> {
        let mut backlog = self.backlog.lock().unwrap_or_else(PoisonError::into_inner);
        backlog.stream_position().ok().filter(|&size| size < MOST_SPOOLED_BYTES)?;
        backlog.write(&bytes[..bytes.len().min(SPOOLED_BYTES_IN_MEMORY)]).ok()
    }

    /// As `Write::write` does.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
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
            self.taken = mem::replace(&mut backlog, spooled_tempfile(SPOOLED_BYTES_IN_MEMORY));
            self.taken.rewind()?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown_without_pager(command: &str, text: &str) -> String {
        let mut terminal = Vec::new();
        page(text.as_bytes(), &mut terminal, command, (10, 3)).unwrap();
        String::from_utf8(terminal).unwrap()
    }

    #[test]
    #[cfg(unix)]
    fn only_a_tall_result_is_paged() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let command = format!("cat > '{}'", file.path().display());
        assert_eq!(shown_without_pager(&command, "1\n2\n"), "1\n2\n");
        assert_eq!(shown_without_pager(&command, "1\n2\n3\n4\n"), "");
        assert_eq!(std::fs::read_to_string(file).unwrap(), "1\n2\n3\n4\n");
    }

    #[test]
    fn a_missing_pager_means_plain_output() {
        assert_eq!(shown_without_pager("./no-such-pager -P 'a b'", "1\n2\n3\n4\n"), "1\n2\n3\n4\n");
    }

    #[test]
    #[cfg(unix)]
    fn a_pipeline_that_cannot_start_is_an_error() {
        let error = page(&b"1\n2\n3\n4\n"[..], io::sink(), "./no-such-pager 2>/dev/null", (10, 3)).unwrap_err();
        assert!(error.to_string().contains("--no-pager"), "{error}");
    }

    #[test]
    fn height_counts_folds_but_not_colours() {
        assert_eq!(height("\x1b[1m12345\x1b[0m\n\n日本語\n".as_bytes(), 5), 4);
    }
}
