//! `relhist status`

use std::time::Duration;

use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};

use super::location::Location;
use super::output_args::OutputArgs;
use super::results::Results;
use super::{console, duration};
use crate::error::{Error, Result};
use crate::query::{Arguments, status_report};
use crate::value::Row;

// Columns of the report.
const SOURCE: usize = 1;
const STATE: usize = 2;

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
        let arguments = Arguments::new(&report, &given)?;
        let shown = Results::new(&options, location).of_report(&mut session, &report, &arguments);
        let sources = session.rows(&report, &arguments)?;
        let is_stale = |row: &&Row| row[STATE].text() == "stale";
        let stale: Vec<_> = sources.iter().filter(is_stale).map(|row| row[SOURCE].text()).collect();
        match (self.max_age.map(humantime::format_duration), stale.first()) {
            (Some(age), Some(first)) => {
                let more = if stale.len() > 1 {
                    format!(" and {}", console::count(stale.len() as i64 - 1, "other source"))
                } else {
                    String::new()
                };
                Err(Error::failed(format!("{first}{more}: no success within --max-age {age}")))
            }
            (Some(_), None) if sources.is_empty() => Err(Error::failed("the store has no source")),
            _ => shown,
        }
    }
}
