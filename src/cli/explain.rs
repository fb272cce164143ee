//! `relhist explain`

use super::console;
use super::location::{Location, open_existing};
use super::results::Results;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::ingest;
use crate::output::{Options, ResultSet};
use crate::reconcile::explain::{Explanation, Question};

/// Say why the store has what it has: which rule decided, and on what evidence
#[derive(clap::Args)]
#[command(after_help = "With no question, it says which files and tags were taken or passed over.

Examples:
  relhist explain --ref 107
  relhist explain --version 1.1.0 --project lighthouse
  relhist explain --author dev-a")]
pub struct Args {
    /// The entries with this reference: where they stand, and why they have their kind, flags, authors and change
    #[arg(long = "ref", value_name = "REF", group = "question")]
    reference: Option<String>,

    /// Which witnesses have this version, and which one won
    #[arg(long, group = "question")]
    version: Option<String>,

    /// Which names are this person, and on what evidence
    #[arg(long, value_name = "NAME", group = "question")]
    author: Option<String>,

    /// Only this project
    #[arg(long)]
    project: Option<String>,

    #[command(flatten)]
    output: Options,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        let (question, absence) = match (&self.reference, &self.version, &self.author) {
            (Some(written), ..) => {
                (Question::Reference(written), format!("no entry or commit has the reference `{written}`"))
            }
            (_, Some(written), _) => (Question::Version(written), format!("no source lists a version `{written}`")),
            (.., Some(name)) => (Question::Author(name), format!("nobody is credited as `{name}`")),
            _ => (Question::Sources, "the store has no project".to_owned()),
        };
        let (store, config) = (location.store()?, location.config()?);
        // A `relhist.toml` that this command was not given is most often beside the store.
        let base = config.as_ref().map(Config::folder).or(store.parent()).unwrap_or(&store);
        let explanations =
            ingest::explain(&open_existing(&store)?, base, self.project.as_deref(), question, &console::warning)?;
        if explanations.is_empty() {
            return Err(Error::failed(absence));
        }
        let results = Results::new(&self.output, location);
        if !results.are_for_people()? {
            let rows = explanations.iter().flat_map(|own| {
                cells(own).map(|[fact, value, rule, evidence]| [own.subject.as_str(), fact, value, rule, evidence])
            });
            return results.of_texts(["subject", "fact", "value", "rule", "evidence"], rows);
        }
        let set = |own: &Explanation| {
            ResultSet::of_texts(&own.subject, "", ["fact", "value", "rule", "evidence"], cells(own))
        };
        results.of_sections("", explanations.iter().map(set).collect())
    }
}

fn cells(explanation: &Explanation) -> impl Iterator<Item = [&str; 4]> {
    explanation.reasons.iter().map(|(value, reason)| [reason.fact.name(), value, reason.rule, &reason.evidence])
}
