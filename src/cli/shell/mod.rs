//! `relhist shell`: runs statements and dot commands, from a prompt or from a script.

mod completion;

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use self::completion::Words;
use super::location::Location;
use super::query::{self, catalog};
use super::results::Results;
use super::{Command, command_line, console, schema};
use crate::error::{Error, Result};
use crate::output::Options;
use crate::query::{Report, Session, is_blank, statement_end};
use crate::suggest::advice;

const COMMANDS: &[(&str, &str)] = &[
    (".run REPORT [FLAGS]", "Run a report, as `relhist query` does"),
    (".reports", "List the reports"),
    (".tables", "List the tables and views"),
    (".schema [TABLE]", "Describe the tables and columns"),
    (".format NAME", "Write results as table, csv, tsv, json, jsonl, markdown or html"),
    (".output FILE", "Write the next result to this file"),
    (".help", "Show this list"),
    (".quit", "Leave"),
];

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

struct Interpreter<'a> {
    location: &'a Location,
    /// The shell's own flags. Its `-o` holds for one result.
    defaults: Args,
    session: Session,
    /// From `.output`. Its extension, if known, outranks the shell's format.
    next_file: Option<PathBuf>,
    statement: String,
    is_done: bool,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        let catalog = io::stdin().is_terminal().then(|| catalog(location, &self.queries)).transpose()?;
        let (session, statement) = (location.session()?, String::new());
        let interpreter =
            &mut Interpreter { location, defaults: self, session, next_file: None, statement, is_done: false };
        match catalog {
            Some(catalog) => converse(interpreter, Words::new(&catalog)),
            None => run_script(interpreter),
        }
    }
}

/// Stops at the first error, as a script should.
fn run_script(interpreter: &mut Interpreter) -> Result<()> {
    let place = |line: usize| format!("standard input:{line}");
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
            Err(ReadlineError::Interrupted) => interpreter.statement.clear(),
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

fn command_names() -> Vec<&'static str> {
    COMMANDS.iter().filter_map(|(usage, _)| usage.split(' ').next()).collect()
}

impl Interpreter<'_> {
    fn is_mid_statement(&self) -> bool {
        !is_blank(&self.statement)
    }

    fn take_line(&mut self, line: &str) -> Result<()> {
        if line.trim_start().starts_with('.') && !self.is_mid_statement() {
            return self.run_command(&shlex::split(line).ok_or_else(|| Error::usage("a quote is not closed"))?);
        }
        self.statement.extend([line, "\n"]);
        while line.contains(';')
            && let Some(end) = statement_end(&self.statement)
        {
            let sql: String = self.statement.drain(..end).collect();
            if !is_blank(&sql) {
                Report::typed(sql.trim())
                    .and_then(|report| self.run(Some(report)))
                    .inspect_err(|_| self.statement.clear())?;
            }
        }
        if !self.is_mid_statement() {
            self.statement.clear();
        }
        Ok(())
    }

    fn next_options(&mut self) -> Options {
        let options = Options { path: self.defaults.output.path.take(), ..self.defaults.output.clone() };
        Options { path: self.next_file.take(), ..Options::default() }.or(options)
    }

    fn write(&mut self, write: impl FnOnce(Results) -> Result<()>) -> Result<()> {
        write(Results::new(&self.next_options(), self.location))
    }

    /// Without a report, it lists them.
    fn run(&mut self, report: Option<Report>) -> Result<()> {
        let mut args = query::Args::default();
        (args.report, args.queries) = (report, self.defaults.queries.clone());
        self.query(args)
    }

    fn query(&mut self, mut args: query::Args) -> Result<()> {
        (args.output, args.timeout) = (args.output.or(self.next_options()), args.timeout.or(self.defaults.timeout));
        args.run(self.location, Some(&mut self.session))
    }

    fn run_command(&mut self, words: &[String]) -> Result<()> {
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [".quit" | ".exit" | ".q"] => self.is_done = true,
            [".help"] => COMMANDS.iter().try_for_each(|(usage, help)| console::say(&format!("{usage:21}{help}")))?,
            [".format" | ".mode", name] => self.defaults.output.format = Some(name.parse()?),
            [".output" | ".once", file] => self.next_file = Some(file.into()),
            [".reports"] => self.run(None)?,
            [".tables"] => self.write(|results| results.of_texts(["table", "description"], schema::tables()))?,
            [".schema"] => self.write(|results| schema::describe(None, results))?,
            [".schema", table] => self.write(|results| schema::describe(Some(table), results))?,
            [".run" | ".report", _, ..] => self.run_report(&words[1..])?,
            [name, ..] if let Some(at) = command_names().iter().position(|known| *known == name) => {
                return Err(Error::usage(format!("write it as `{}`", COMMANDS[at].0)));
            }
            [name, ..] => return Err(Error::usage(format!("no command `{name}`{}", advice(name, &command_names())))),
            [] => {}
        }
        Ok(())
    }

    fn run_report(&mut self, words: &[String]) -> Result<()> {
        if words[0] == "-" {
            return Err(Error::usage("the shell is reading standard input; name a report or a file"));
        }
        if words.iter().any(|word| matches!(word.split('=').next(), Some("--db" | "--config"))) {
            return Err(Error::usage("the shell has its store already; start another with `relhist shell --db FILE`"));
        }
        let folders = self.defaults.queries.iter().flat_map(|folder| ["--queries".into(), folder.into()]);
        let line = ["relhist", "query"].into_iter().chain(words.iter().map(String::as_str)).map(OsString::from);
        match command_line::parse(&Vec::from_iter(line.chain(folders)), Some(self.location))?.map(|cli| cli.command) {
            Some(Command::Query(args)) => self.query(*args),
            _ => Ok(()),
        }
    }
}
