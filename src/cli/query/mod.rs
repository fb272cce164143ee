//! `relhist query`

pub mod flags;
mod list;
mod target;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

pub use self::target::{catalog, load};
use super::location::Location;
use super::results::Results;
use super::{command_line, console, ingest};
use crate::error::{Error, ErrorKind, Result};
use crate::output::Options;
use crate::query::{Arguments, Report, Session};

/// Run a saved report or SQL; with no argument, list the reports
#[derive(Default, clap::Args)]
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

    /// What `target` names. The values of its flags are among `params`.
    #[arg(skip)]
    pub report: Option<Report>,

    /// A value for `:NAME`; a plain integer is bound as one, anything else as text
    #[arg(short = 'p', long = "param", value_name = "NAME=VALUE", value_parser = parse_param)]
    pub params: Vec<(String, String)>,

    /// Give only this section of a report, as an ordinary result
    #[arg(long, value_name = "NAME")]
    section: Option<String>,

    /// Exit with 1 if the answer may be incomplete, as when the notes do not cover a range
    #[arg(long)]
    strict: bool,

    /// Read this changelog into memory and answer from it, with no store [repeatable]
    #[arg(long, value_name = "SOURCE")]
    source: Vec<PathBuf>,

    /// The version of a --source that has no version heading [default: one release, "unnamed"]
    #[arg(long, value_name = "VERSION", requires = "source")]
    release: Option<String>,

    /// A folder of your own reports, beside those in RELHIST_QUERIES [repeatable]
    #[arg(long, value_name = "DIR")]
    pub queries: Vec<PathBuf>,

    /// Print the report's SQL and do not run it; `=all` keeps the filters that are not given, and `=plain` is for sqlite3
    #[arg(long, value_name = "all|plain", num_args = 0..=1, require_equals = true, value_parser = ["all", "plain"], hide_possible_values = true)]
    show_sql: Option<Option<String>>,

    /// Stop the query after this long
    #[arg(long, value_name = "SECONDS", value_parser = command_line::duration)]
    pub timeout: Option<Duration>,

    #[command(flatten)]
    pub output: Options,
}

fn parse_param(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("write it as NAME=VALUE")
}

impl Args {
    /// The shell has a `session` of its own.
    pub fn run(self, location: &Location, session: Option<&mut Session>) -> Result<()> {
        let (mut results, given) = (Results::new(&self.output, location), &self.params);
        results.sources = &self.source;
        let Some(mut report) = self.report else { return list::list(&catalog(location, &self.queries)?, results) };
        Arguments::new(&report, given)?;
        let shown_as = self.show_sql.as_ref().map(Option::as_deref);
        if shown_as != Some(Some("all")) {
            report = report.narrowed_to(given, shown_as.is_some())?;
        }
        if let Some(name) = &self.section {
            report = report.only_section(name)?;
        }
        if let Some(None | Some("all")) = shown_as {
            return console::write(report.standalone(given).as_bytes());
        }
        flags::require(&report, given)?;
        let session = match (session, &self.source[..]) {
            (Some(session), []) => session,
            (None, []) => &mut location.session()?,
            (_, sources) => &mut Session::new(ingest::into_memory(sources, self.release)?)?,
        };
        let arguments = Arguments::new(&report, given)?;
        if shown_as.is_some() {
            return console::write(session.plain_sql(arguments)?.as_bytes());
        }
        session.timeout = self.timeout;
        let shown = results.of_report(session, arguments);
        // A reader who stops early, as `head` does, makes no answer complete.
        let is_answered = shown.as_ref().err().is_none_or(|error| error.kind == ErrorKind::PipeClosed);
        match session.gaps.first().filter(|_| self.strict && is_answered) {
            Some(gap) => Err(Error::failed(format!("--strict: the answer may be incomplete, since {gap}"))),
            None => shown,
        }
    }
}
