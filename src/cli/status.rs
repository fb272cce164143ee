//! `relhist status`

use std::time::Duration;

use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};

use super::location::Location;
use super::output_args::OutputArgs;
use super::results::Results;
use super::{console, duration};
use crate::error::{Error, Result};
use crate::output::{Document, Section};
use crate::query::{Arguments, Sink, status_report};
use crate::value::Value;

/// Show each source's last success and error
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relhist status
  relhist status --max-age 2d")]
pub struct Args {
    /// Exit with 1 if a source has had no success within this long, such as 36h or 2d
    #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
    max_age: Option<Duration>,

    /// Only this project [repeatable]
    #[arg(long)]
    project: Vec<String>,

    #[command(flatten)]
    output: OutputArgs,
}

/// Passes the rows on, and notes the stale ones.
struct Watch<'a> {
    results: Results<'a>,
    /// Where the columns `source` and `state` are.
    places: [Option<usize>; 2],
    sources: usize,
    stale: Vec<String>,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        let before = |age| {
            TimeDelta::from_std(age)
                .ok()
                .and_then(|age| Utc::now().checked_sub_signed(age))
                .unwrap_or(DateTime::UNIX_EPOCH)
        };
        let oldest =
            self.max_age.map(|age| ("oldest".to_owned(), before(age).to_rfc3339_opts(SecondsFormat::Secs, true)));
        let given: Vec<(String, String)> =
            self.project.into_iter().map(|name| ("project".to_owned(), name)).chain(oldest).collect();
        let (report, options) = (status_report()?, self.output.options());
        let mut session = location.session()?;
        let mut watch =
            Watch { results: Results::new(&options, location), places: [None; 2], sources: 0, stale: Vec::new() };
        session.run(&report, &Arguments::new(&report, &given)?, &mut watch)?;
        let shown = watch.results.finish();
        match (self.max_age.map(humantime::format_duration), watch.stale.first()) {
            (Some(age), Some(first)) => {
                let more = if watch.stale.len() > 1 {
                    format!(" and {}", console::count(watch.stale.len() as i64 - 1, "other source"))
                } else {
                    String::new()
                };
                Err(Error::failed(format!("{first}{more}: no success within --max-age {age}")))
            }
            (Some(_), None) if watch.sources == 0 => Err(Error::failed("the store has no source")),
            _ => shown,
        }
    }
}

impl Sink for Watch<'_> {
    fn document(&mut self, document: &Document) -> Result<()> {
        self.results.document(document)
    }

    fn section(&mut self, section: &Section, names: &[String]) -> Result<()> {
        self.places = ["source", "state"].map(|wanted| names.iter().position(|name| name == wanted));
        self.results.section(section, names)
    }

    fn row(&mut self, cells: &[Value]) -> Result<()> {
        self.sources += 1;
        if let [Some(Value::Text(source)), Some(Value::Text("stale"))] = self.places.map(|place| cells.get(place?)) {
            self.stale.push((*source).to_owned());
        }
        self.results.row(cells)
    }

    fn note(&mut self, message: &str) {
        self.results.note(message);
    }
}
