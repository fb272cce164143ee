//! Runs the shell's statements and dot commands.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::cli::command_line::CommandLine;
use crate::cli::location::Location;
use crate::cli::results::Results;
use crate::cli::{Command, console, query, schema};
use crate::error::{Error, Result};
use crate::output::Options;
use crate::query::{Arguments, Report, Session, is_blank, statement_end};
use crate::suggest::advice;

pub const COMMANDS: &[(&str, &str)] = &[
    (".run REPORT [FLAGS]", "Run a report, as `relhist query` does"),
    (".reports", "List the reports"),
    (".tables", "List the tables and views"),
    (".schema [TABLE]", "Describe the tables and columns"),
    (".format NAME", "Write results as table, csv, tsv, json, jsonl, markdown or html"),
    (".output FILE", "Write the next result to this file"),
    (".help", "Show this list"),
    (".quit", "Leave"),
];

pub struct Interpreter<'a> {
    location: &'a Location,
    /// Of the user's reports.
    folders: &'a [PathBuf],
    session: Session,
    /// Its `path` holds for one result.
    options: Options,
    /// From `.output`. Its extension, if known, outranks the shell's format.
    next_file: Option<PathBuf>,
    statement: String,
    pub is_done: bool,
}

impl<'a> Interpreter<'a> {
    pub fn new(
        location: &'a Location,
        folders: &'a [PathBuf],
        timeout: Option<Duration>,
        options: Options,
    ) -> Result<Self> {
        let mut session = location.session()?;
        session.timeout = timeout;
        Ok(Self { location, folders, session, options, next_file: None, statement: String::new(), is_done: false })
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
                self.run_sql(sql.trim()).inspect_err(|_| self.forget_statement())?;
            }
        }
        if !self.is_mid_statement() {
            self.forget_statement();
        }
        Ok(())
    }

    fn next_options(&mut self) -> Options {
        let options = Options { path: self.options.path.take(), ..self.options.clone() };
        Options { path: self.next_file.take(), ..Options::default() }.or(options)
    }

    fn run_sql(&mut self, sql: &str) -> Result<()> {
        let (report, options) = (Report::typed(sql)?, self.next_options());
        Results::new(&options, self.location).of_report(&mut self.session, &report, &Arguments::new(&report, &[])?)
    }

    fn run_command(&mut self, words: &[String]) -> Result<()> {
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [".quit" | ".exit" | ".q"] => self.is_done = true,
            [".help"] => COMMANDS.iter().try_for_each(|(usage, help)| console::say(&format!("{usage:21}{help}")))?,
            [".format" | ".mode", name] => self.options.format = Some(name.parse()?),
            [".output" | ".once", file] => self.next_file = Some(file.into()),
            [".reports"] => query::list(
                &query::catalog(self.location, self.folders)?,
                Results::new(&self.next_options(), self.location),
            )?,
            [".tables"] => schema::list_tables(Results::new(&self.next_options(), self.location))?,
            [".schema"] | [".schema", _] => {
                schema::describe(words.get(1).map(String::as_str), Results::new(&self.next_options(), self.location))?
            }
            [".run" | ".report", _, ..] => self.run_report(&words[1..])?,
            [name, ..] => {
                let names: Vec<&str> = COMMANDS.iter().filter_map(|(usage, _)| usage.split(' ').next()).collect();
                let usage =
                    names.iter().position(|known| *known == name).map(|at| format!("write it as `{}`", COMMANDS[at].0));
                return Err(Error::usage(
                    usage.unwrap_or_else(|| format!("no command `{name}`{}", advice(name, &names))),
                ));
            }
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
        let folders = self.folders.iter().flat_map(|folder| ["--queries".into(), folder.into()]);
        let line = ["relhist", "query"].into_iter().chain(words.iter().map(String::as_str)).map(OsString::from);
        let parsed = CommandLine::parse(&line.chain(folders).collect::<Vec<_>>(), Some(self.location))?;
        let Some((Command::Query(args), target)) = parsed.map(|line| (line.cli.command, line.target)) else {
            return Ok(());
        };
        let options = args.output.options().or(self.next_options());
        args.run(self.location, target, &options, Some(&mut self.session))
    }
}
