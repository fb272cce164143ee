//! Holds output back until it is taller than the screen, then hands it to a pager.

use std::env;
use std::io::{self, Write};
use std::mem;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use unicode_width::UnicodeWidthStr;

/// The exit codes by which a shell says that it could not start a program.
const NOT_STARTED: [i32; 2] = [126, 127];

static IS_PAGING: AtomicBool = AtomicBool::new(false);

/// Whether a pager has the terminal, and so takes Ctrl-C for itself.
pub fn is_paging() -> bool {
    IS_PAGING.load(Ordering::Relaxed)
}

/// The pager's command line, unless the user has set it to nothing.
pub fn chosen_command() -> Option<String> {
    let command = env::var("RELHIST_PAGER").or_else(|_| env::var("PAGER")).unwrap_or_else(|_| "less -FRX".into());
    (!command.trim().is_empty()).then_some(command)
}

pub struct Pager<W: Write> {
    terminal: W,
    command: String,
    /// Columns and lines.
    screen: (usize, usize),
    state: State,
}

enum State {
    Holding(Vec<u8>),
    Paging(Child),
    Plain,
}

impl<W: Write> Pager<W> {
    pub fn new(terminal: W, command: String, screen: (usize, usize)) -> Self {
        Self { terminal, command, screen, state: State::Holding(Vec::new()) }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.close()
    }

    fn close(&mut self) -> io::Result<()> {
        self.wait()?;
        if let State::Holding(held) = mem::replace(&mut self.state, State::Plain) {
            self.terminal.write_all(&held)?;
        }
        self.terminal.flush()
    }

    /// Closes the pager's input and waits for it to end.
    fn wait(&mut self) -> io::Result<()> {
        let State::Paging(child) = &mut self.state else { return Ok(()) };
        let status = child.wait();
        IS_PAGING.store(false, Ordering::Relaxed);
        if status?.code().is_some_and(|code| NOT_STARTED.contains(&code)) {
            let advice = "set RELHIST_PAGER, or add --no-pager";
            return Err(io::Error::other(format!("cannot start the pager `{}`; {advice}", self.command)));
        }
        Ok(())
    }
}

impl<W: Write> Write for Pager<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.state {
            State::Plain => self.terminal.write(bytes),
            State::Paging(child) => {
                let written = child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write(bytes);
                // A closed pipe is the user quitting, unless the pager never ran.
                written.map_err(|error| self.wait().err().unwrap_or(error))
            }
            State::Holding(held) => {
                held.extend_from_slice(bytes);
                let (columns, lines) = self.screen;
                // The prompt needs a line too.
                if height(held, columns) >= lines {
                    let held = mem::take(held);
                    self.state = spawn(&self.command).map_or(State::Plain, State::Paging);
                    IS_PAGING.store(matches!(self.state, State::Paging(_)), Ordering::Relaxed);
                    self.write_all(&held)?;
                }
                Ok(bytes.len())
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.terminal.flush()
    }
}

/// A pager left running would fight the shell for the terminal.
impl<W: Write> Drop for Pager<W> {
    fn drop(&mut self) {
        let _ = self.close();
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

fn spawn(line: &str) -> io::Result<Child> {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn shown_without_pager(command: &str, text: &str) -> String {
        let mut terminal = Vec::new();
        let mut pager = Pager::new(&mut terminal, command.into(), (10, 3));
        text.split_inclusive('\n').for_each(|line| pager.write_all(line.as_bytes()).unwrap());
        pager.finish().unwrap();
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
        let mut pager = Pager::new(Vec::new(), "./no-such-pager 2>/dev/null".into(), (10, 3));
        let error = pager.write_all(b"1\n2\n3\n4\n").and_then(|()| pager.finish()).unwrap_err();
        assert!(error.to_string().contains("--no-pager"), "{error}");
    }

    #[test]
    fn height_counts_folds_but_not_colours() {
        assert_eq!(height("\x1b[1m12345\x1b[0m\n\n日本語\n".as_bytes(), 5), 4);
    }
}
