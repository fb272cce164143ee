//! `relhist search`

use clap::{ArgMatches, Command};

use super::command_line;
use super::location::Location;
use super::results::Results;
use crate::error::{Error, ErrorKind, Result};
use crate::output::Options;
use crate::query::{Arguments, Parameter, Report, search};

/// Find changes by their words, best match first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relhist search kube-proxy crash --kind fix
  relhist search 'initializ*' --sig node
  relhist search kubelet --from 1.25.9 --to 1.28.4
  relhist search --fts 'dns NOT cache'
  relhist search -- --feature-gates")]
pub struct Args {
    /// All must be there, each taken literally; end one with * for a prefix
    #[arg(required = true)]
    words: Vec<String>,

    /// Take the words as an FTS5 query, with "phrases", OR, NOT and NEAR
    #[arg(long)]
    fts: bool,

    /// Has the values of the flags that `search.sql` declares.
    #[arg(skip)]
    pub filters: ArgMatches,

    #[command(flatten)]
    output: Options,
}

fn filters(report: &Report) -> impl Iterator<Item = &Parameter> {
    report.parameters.iter().filter(|parameter| !search::MADE_PARAMETERS.contains(&parameter.name.as_str()))
}

pub fn with_filter_flags(command: Command) -> Command {
    command.args(search::report().iter().flat_map(filters).map(command_line::flag))
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        let (options, words, report) = (self.output, self.words.join(" "), search::report()?);
        let filters = command_line::flag_values(filters(&report), &self.filters);
        let mut given = search::arguments(&words, self.fts)?;
        given.push(("marks".to_owned(), options.shows_colour().to_string()));
        given.extend(filters.iter().cloned());
        let report = report.narrowed_to(&given, false)?;
        let mut arguments = Arguments::new(&report, &given)?;
        // A page shows what the user typed, and not what the index was asked.
        arguments.asked = [("words".to_owned(), words)].into_iter().chain(filters).collect();
        let mut session = location.session()?;
        Results::new(&options, location).of_report(&mut session, arguments).map_err(|error| {
            let is_about_the_query = self.fts && error.kind == ErrorKind::Sql;
            match error.message.lines().next().and_then(|line| line.split_once(": ")).filter(|_| is_about_the_query) {
                Some((_, cause)) => {
                    Error::usage(format!("--fts: {cause}; put words with signs in double quotes, or leave out --fts"))
                }
                None => error,
            }
        })
    }
}
