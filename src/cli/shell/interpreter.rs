//! Runs the shell's statements and dot commands.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Args;
use crate::cli::location::Location;
use crate::cli::results::Results;
use crate::cli::{Command, command_line, console, query, schema};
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

pub fn command_names() -> Vec<&'static str> {
    COMMANDS.iter().filter_map(|(usage, _)| usage.split(' ').next()).collect()
}

pub struct Interpreter<'a> {
    location: &'a Location,
    /// The shell's own flags. Its `-o` holds for one result.
    defaults: Args,
    session: Session,
    /// From `.output`. Its extension, if known, outranks the shell's format.
    next_file: Option<PathBuf>,
    statement: String,
    pub is_done: bool,
}

impl<'a> Interpreter<'a> {
    pub fn new(location: &'a Location, defaults: Args) -> Result<Self> {
        let session = location.session()?;
        Ok(Self { location, defaults, session, next_file: None, statement: String::new(), is_done: false })
    }

    pub fn is_mid_statement(&self) -> bool {
        !is_blank(&self.statement)
    }

    pub fn forget_statement(&mut self) {
        self.statement.clear();
    }

    pub fn take_line(&mut self, line: &str) -> Result<()> {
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
                    .inspect_err(|_| self.forget_statement())?;
            }
        }
        if !self.is_mid_statement() {
            self.forget_statement();
        }
        Ok(())
    }

    fn next_options(&mut self) -> Options {
        let options = Options { path: self.defaults.output.path.take(), ..self.defaults.output.clone() };
        Options { path: self.next_file.take(), ..Options::default() }.or(options)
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
            [".tables"] => Results::new(&self.next_options(), self.location)
                .of_texts(["table", "description"], schema::tables())?,
            [".schema"] | [".schema", _] => {
                schema::describe(words.get(1).map(String::as_str), Results::new(&self.next_options(), self.location))?
            }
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
