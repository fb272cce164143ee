//! Holds output back until it is taller than the screen, then hands it to a pager.

use std::env;
use std::io::{self, BufRead, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering::Relaxed;

use unicode_width::UnicodeWidthStr;

use crate::ctrl_c::IS_PAGING;

/// The exit codes by which a shell says that it could not start a program.
const NOT_STARTED: [i32; 2] = [126, 127];

/// The pager's command line, unless the user has set it to nothing.
pub fn chosen_command() -> Option<String> {
    let command = env::var("RELHIST_PAGER").or_else(|_| env::var("PAGER")).unwrap_or_else(|_| "less -FRX".into());
    (!command.trim().is_empty()).then_some(command)
}

/// `screen` is its columns and lines.
pub fn page(mut text: impl BufRead, mut terminal: impl Write, command: &str, screen: (usize, usize)) -> io::Result<()> {
    let mut held = Vec::new();
    // The prompt needs a line too.
    while height(&held, screen.0) < screen.1 {
        if text.read_until(b'\n', &mut held)? == 0 {
            return terminal.write_all(&held);
        }
    }
    let mut text = held.as_slice().chain(text);
    let Ok(mut pager) = spawn(command) else { return io::copy(&mut text, &mut terminal).map(drop) };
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
