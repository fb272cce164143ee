//! `relhist status`

use std::time::Duration;

use chrono::{SecondsFormat, TimeDelta, Utc};

use super::location::Location;
use super::results::Results;
use super::{command_line, console};
use crate::error::{Error, Result};
use crate::output::Options;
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
    #[arg(long, value_name = "DURATION", value_parser = command_line::duration)]
    max_age: Option<Duration>,

    /// Only this project [repeatable]
    #[arg(long)]
    project: Vec<String>,

    #[command(flatten)]
    output: Options,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        let before = |age| Utc::now().checked_sub_signed(TimeDelta::from_std(age).ok()?);
        let oldest = self.max_age.map(|age| before(age).unwrap_or_default().to_rfc3339_opts(SecondsFormat::Secs, true));
        let mut given = Vec::from_iter(self.project.into_iter().map(|name| ("project".to_owned(), name)));
        given.extend(oldest.map(|time| ("oldest".to_owned(), time)));
        let report = status_report()?;
        let mut session = location.session()?;
        let arguments = Arguments::new(&report, &given)?;
        let shown = Results::new(&self.output, location).of_report(&mut session, arguments.clone());
        let sources = session.rows(arguments)?;
        let is_stale = |row: &&Row| row[STATE].text() == "stale";
        let stale: Vec<_> = sources.iter().filter(is_stale).map(|row| row[SOURCE].text()).collect();
        let Some(age) = self.max_age.map(humantime::format_duration) else { return shown };
        let too_old = |sources: &str| Err(Error::failed(format!("{sources}: no success within --max-age {age}")));
        match &stale[..] {
            [] if sources.is_empty() => Err(Error::failed("the store has no source")),
            [] => shown,
            [one] => too_old(one),
            [first, rest @ ..] => {
                too_old(&format!("{first} and {}", console::count(rest.len() as i64, "other source")))
            }
        }
    }
}
