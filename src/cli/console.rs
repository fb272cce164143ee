//! Messages for people. Whatever a changelog or a server put in them stays text.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use crate::error::{Error, Result};
use crate::ingest::Event;
use crate::output::{printable, takes_colour};

pub fn error(message: &str) {
    labelled("error", AnsiColor::Red, message);
}

pub fn note(message: &str) {
    labelled("note", AnsiColor::Yellow, message);
}

/// Shows an event that is a warning as `file:line: message`, which editors read.
pub fn warning(event: Event) {
    let Event::Warning { source, warning, .. } = event else { return };
    let line = warning.line.map(|line| format!(":{line}")).unwrap_or_default();
    let _ = writeln!(io::stderr(), "{}", printable(&format!("{source}{line}: {}", warning.message)));
}

fn labelled(label: &str, colour: AnsiColor, message: &str) {
    let style = if takes_colour(&io::stderr()) { colour.on_default().bold() } else { Style::new() };
    let _ = writeln!(io::stderr(), "{style}{label}:{style:#} {}", printable(message));
}

/// A line on standard output. Unlike `println!`, it does not panic on a closed pipe.
pub fn say(text: &str) -> Result<()> {
    write(format!("{}\n", printable(text)).as_bytes())
}

pub fn write(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    let written = out.write_all(bytes).and_then(|()| out.flush());
    written.map_err(|error| Error::from(error).at("cannot write to standard output"))
}

/// `1 entry`, `21,406 entries`.
pub fn count(number: i64, noun: &str) -> String {
    let noun = match noun.strip_suffix('y') {
        _ if number == 1 => noun.to_owned(),
        Some(stem) => format!("{stem}ies"),
        None => format!("{noun}s"),
    };
    format!("{} {noun}", indicatif::HumanCount(number.unsigned_abs()))
}
