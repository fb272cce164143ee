//! `relhist search`

use super::location::Location;
use super::output_args::OutputArgs;
use super::results::Results;
use crate::error::{Error, ErrorKind, Result};
use crate::query::{Arguments, search};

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

    /// Only this project [repeatable]
    #[arg(long)]
    project: Vec<String>,

    /// Only this kind, such as fix or feature [repeatable]
    #[arg(long)]
    kind: Vec<String>,

    /// Only this SIG [repeatable]
    #[arg(long)]
    sig: Vec<String>,

    /// Only this author [repeatable]
    #[arg(long)]
    author: Vec<String>,

    /// Only this component, or those below it [repeatable]
    #[arg(long)]
    component: Vec<String>,

    /// Only changes that also have one of these words [repeatable]
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    mentions: Vec<String>,

    /// Only what this version lacks
    #[arg(long, value_name = "VERSION")]
    from: Option<String>,

    /// Only what this version has
    #[arg(long, value_name = "VERSION")]
    to: Option<String>,

    /// Only what was released on or after this day, or in the last 30d, say
    #[arg(long, value_name = "DATE")]
    since: Option<String>,

    /// Only what was released on or before this day
    #[arg(long, value_name = "DATE")]
    until: Option<String>,

    /// Show at most this many changes
    #[arg(long, value_name = "N")]
    limit: Option<u32>,

    /// Take the words as an FTS5 query, with "phrases", OR, NOT and NEAR
    #[arg(long)]
    fts: bool,

    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        let options = self.output.options();
        let words = self.words.join(" ");
        let report = search::report(self.from.is_some() || self.to.is_some())?;
        let filters = [
            ("project", self.project),
            ("kind", self.kind),
            ("sig", self.sig),
            ("author", self.author),
            ("component", self.component),
            ("mentions", self.mentions),
            ("from", Vec::from_iter(self.from)),
            ("to", Vec::from_iter(self.to)),
            ("since", Vec::from_iter(self.since)),
            ("until", Vec::from_iter(self.until)),
            ("limit", Vec::from_iter(self.limit.map(|limit| limit.to_string()))),
        ];
        let filters: Vec<(String, String)> = filters
            .into_iter()
            .flat_map(|(name, values)| values.into_iter().map(move |value| (name.to_owned(), value)))
            .collect();
        let mut given = search::arguments(&words, self.fts)?;
        given.push(("marks".to_owned(), options.shows_colour().to_string()));
        given.extend(filters.iter().cloned());
        let mut arguments = Arguments::new(&report, &given)?;
        // A page shows what the user typed, and not what the index was asked.
        arguments.asked = [("words".to_owned(), words)].into_iter().chain(filters).collect();
        let mut session = location.session()?;
        Results::new(&options, location).of_report(&mut session, &report, &arguments).map_err(|error| {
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
