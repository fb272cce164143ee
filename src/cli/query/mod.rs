//! `relhist query`

mod command_line;
mod flags;
mod list;
mod target;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args as _, Command, FromArgMatches};

pub use self::command_line::CommandLine;
pub use self::list::list;
pub use self::target::{Target, catalog};
use super::location::Location;
use super::output_args::OutputArgs;
use super::results::Results;
use super::{console, duration, ingest};
use crate::error::{Error, ErrorKind, Result};
use crate::output;
use crate::query::{Arguments, Session};

/// Run a saved report or SQL; with no argument, list the reports
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relhist query
  relhist query upgrade --help
  relhist query top-authors --kind fix --sig node -o authors.xlsx
  relhist query 'SELECT version, text FROM notes WHERE authors = :who' -p who=pohly
  relhist query releases --source CHANGELOG.md")]
pub struct Args {
    /// A report's name, a SELECT statement, a .sql file, or - for standard input
    #[arg(value_name = "REPORT|SQL|FILE")]
    target: Option<OsString>,

    /// A value for `:NAME`; a plain integer is bound as one, anything else as text
    #[arg(short = 'p', long = "param", value_name = "NAME=VALUE", value_parser = parse_param)]
    params: Vec<(String, String)>,

    /// Give only this section of a report, as an ordinary result
    #[arg(long, value_name = "NAME")]
    section: Option<String>,

    /// Exit with 1 if the answer may be incomplete, as when the notes do not cover a range
    #[arg(long)]
    strict: bool,

    /// Read this changelog into memory and answer from it, with no store [repeatable]
    #[arg(long, value_name = "SOURCE")]
    source: Vec<PathBuf>,

    /// The version of a --source that has no version heading
    #[arg(long, value_name = "VERSION", requires = "source")]
    release: Option<String>,

    /// A folder of your own reports, beside those in RELHIST_QUERIES [repeatable]
    #[arg(long, value_name = "DIR")]
    queries: Vec<PathBuf>,

    /// Print the SQL as a file that runs as it is, and do not run it
    #[arg(long)]
    show_sql: bool,

    /// Stop the query after this long
    #[arg(long, value_name = "SECONDS", value_parser = duration::parse)]
    pub timeout: Option<Duration>,

    #[command(flatten)]
    output: OutputArgs,
}

fn parse_param(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("write it as NAME=VALUE")
}

impl Args {
    /// Parses the words that follow `relhist query`, for the shell. None if help was asked for, and shown.
    pub fn from_words(words: &[OsString], location: &Location) -> Result<Option<(Self, Option<Target>)>> {
        let query = Self::augment_args(Command::new("query"));
        let program = Location::augment_args(Command::new("relhist")).subcommand(query);
        let words = [&["relhist".into(), "query".into()], words].concat();
        let Some(CommandLine { matches, target }) = CommandLine::parse(program, &words, Some(location))? else {
            return Ok(None);
        };
        let args = matches.subcommand_matches("query").map(Self::from_arg_matches).transpose();
        Ok(args.map_err(|error| Error::usage(error.to_string()))?.map(|args| (args, target)))
    }

    pub fn run(self, location: &Location, target: Option<Target>) -> Result<()> {
        self.run_with(location, target, self.output.options())
    }

    pub fn options(&self) -> output::Options {
        self.output.options()
    }

    pub fn run_with(&self, location: &Location, target: Option<Target>, options: output::Options) -> Result<()> {
        let mut results = Results::new(&options, location);
        results.sources = &self.source;
        let Some(Target { mut report, mut given }) = target else {
            return list(&catalog(location, &self.queries)?, &options, results);
        };
        given.extend(self.params.iter().cloned());
        if let Some(name) = &self.section {
            report = report.only_section(name)?;
        }
        if self.show_sql {
            Arguments::partial(&report, &given)?;
            return console::write(report.standalone(&given).as_bytes());
        }
        flags::check_unflagged(&report, &given)?;
        let arguments = Arguments::new(&report, &given)?;
        let mut session = match &self.source[..] {
            [] => location.session()?,
            sources => Session::new(ingest::into_memory(sources, self.release.clone())?)?,
        };
        session.timeout = self.timeout;
        let shown = results.of_report(&mut session, &report, &arguments);
        // A reader who stops early, as `head` does, makes no answer complete.
        let is_answered = shown.as_ref().err().is_none_or(|error| error.kind == ErrorKind::PipeClosed);
        match session.gaps().first().filter(|_| self.strict && is_answered) {
            Some(gap) => Err(Error::failed(format!("--strict: the answer may be incomplete, since {gap}"))),
            None => shown,
        }
    }
}
