//! `relhist shell`

mod completion;
mod interpreter;

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use self::completion::Words;
use self::interpreter::Interpreter;
use super::location::Location;
use super::query::catalog;
use super::{command_line, console};
use crate::error::{Error, Result};
use crate::output::Options;

/// Write SQL at a read-only prompt, or run a script from standard input
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relhist shell
  relhist shell --format csv < questions.sql")]
pub struct Args {
    /// A folder of your own reports, beside those in RELHIST_QUERIES [repeatable]
    #[arg(long, value_name = "DIR")]
    queries: Vec<PathBuf>,

    /// Stop each query after this long
    #[arg(long, value_name = "SECONDS", value_parser = command_line::duration)]
    timeout: Option<Duration>,

    #[command(flatten)]
    output: Options,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        let catalog = io::stdin().is_terminal().then(|| catalog(location, &self.queries)).transpose()?;
        let interpreter = &mut Interpreter::new(location, self)?;
        match catalog {
            Some(catalog) => converse(interpreter, Words::new(&catalog)),
            None => run_script(interpreter),
        }
    }
}

/// Stops at the first error, as a script should.
fn run_script(interpreter: &mut Interpreter) -> Result<()> {
    let mut first_line = 1;
    // The last statement needs no semicolon. A lock on standard input would make `.run --source -` wait for ever.
    for (number, line) in (1..).zip(BufReader::new(io::stdin()).lines().chain([Ok(";".to_owned())])) {
        if !interpreter.is_mid_statement() {
            first_line = number;
        }
        let outcome =
            line.map_err(Error::from).and_then(|line| interpreter.take_line(line.trim_start_matches('\u{feff}')));
        outcome.map_err(|error| error.at(place(first_line)))?;
        if interpreter.is_done {
            return Ok(());
        }
    }
    match interpreter.is_mid_statement() {
        true => Err(Error::failed("a quote or a comment in this statement is not closed").at(place(first_line))),
        false => Ok(()),
    }
}

fn place(line: usize) -> String {
    format!("standard input:{line}")
}

fn converse(interpreter: &mut Interpreter, words: Words) -> Result<()> {
    let unusable = |error: ReadlineError| Error::failed(format!("the terminal cannot be used: {error}"));
    let config =
        Config::builder().completion_type(CompletionType::List).max_history_size(1000).map_err(unusable)?.build();
    let mut editor: Editor<Words, FileHistory> = Editor::with_config(config).map_err(unusable)?;
    editor.set_helper(Some(words));
    // History is a convenience: the prompt works without a home folder that can be written.
    let history = std::env::home_dir().map(|home| home.join(".relhist_history"));
    let _ = history.as_ref().map(|file| editor.load_history(file));
    console::say("End SQL with `;`. Tab completes, .help lists the commands, Ctrl-D leaves.")?;
    let mut typed = String::new();
    while !interpreter.is_done {
        match editor.readline(if interpreter.is_mid_statement() { "     ..> " } else { "relhist> " }) {
            Ok(line) => {
                typed.extend([&line, "\n"]);
                match interpreter.take_line(&line) {
                    Err(error) if error.needs_showing() => console::error(&error.message),
                    _ => {}
                }
            }
            Err(ReadlineError::Interrupted) => interpreter.forget_statement(),
            Err(ReadlineError::Eof) => break,
            Err(error) => return Err(unusable(error)),
        }
        if !interpreter.is_mid_statement() {
            let _ = editor.add_history_entry(std::mem::take(&mut typed).trim());
            let _ = history.as_ref().map(|file| editor.append_history(file));
        }
    }
    Ok(())
}
