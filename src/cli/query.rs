//! `relhist query`

use std::path::PathBuf;
use std::time::Duration;

use super::location::Location;
use super::output_args::OutputArgs;
use super::report_flags::{Target, catalog, spelling};
use super::results::Results;
use super::{console, duration, ingest};
use crate::error::Result;
use crate::output;
use crate::query::{Arguments, Catalog, Session};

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
    target: Option<String>,

    /// A value for `:NAME`; a plain integer is bound as one, anything else as text
    #[arg(short = 'p', long = "param", value_name = "NAME=VALUE", value_parser = parse_param)]
    params: Vec<(String, String)>,

    /// Read this changelog into memory and answer from it, with no store [repeatable]
    #[arg(long, value_name = "SOURCE")]
    source: Vec<PathBuf>,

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
    pub fn run(self, location: &Location, target: Option<Target>) -> Result<()> {
        self.run_with(location, target, self.output.options())
    }

    pub fn options(&self) -> output::Options {
        self.output.options()
    }

    pub fn run_with(&self, location: &Location, target: Option<Target>, options: output::Options) -> Result<()> {
        let store = location.store()?;
        let results = Results::new(&options, Some(&store));
        let Some(mut target) = target else { return list(&catalog(&self.queries)?, results) };
        target.given.extend(self.params.iter().cloned());
        let Target { report, given } = &target;
        if self.show_sql {
            Arguments::partial(report, given)?;
            return console::write(report.standalone(given).as_bytes());
        }
        target.check_unflagged()?;
        let arguments = Arguments::new(report, given)?;
        let mut session = match &self.source[..] {
            [] => location.session()?.0,
            sources => Session::new(ingest::into_memory(sources)?)?,
        };
        session.timeout = self.timeout;
        results.of_report(&mut session, report, &arguments)
    }
}

pub fn list(catalog: &Catalog, results: Results) -> Result<()> {
    let (mut rows, empty) = (Vec::new(), Session::empty()?);
    for name in catalog.names() {
        let checked =
            |report| if catalog.is_built_in(name) { Ok(report) } else { empty.compiles(&report).map(|()| report) };
        match catalog.get(name).map(|report| report.and_then(checked)) {
            Some(Ok(report)) => {
                let required = report.parameters.iter().filter(|parameter| parameter.must_be_given());
                let flags: Vec<String> = required.map(spelling).collect();
                rows.push([name.to_owned(), flags.join(" "), report.summary()]);
            }
            Some(Err(error)) => console::note(&format!("the report `{name}` is broken: {error}")),
            None => {}
        }
    }
    results.of_texts(["report", "requires", "description"], rows)
}
