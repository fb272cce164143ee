//! `relhist schema`

use super::location::Location;
use super::results::Results;
use crate::error::{Error, Result};
use crate::output::{Options, ResultSet};
use crate::query::schema;
use crate::suggest::advice;

/// `schema.txt` starts with them.
const MAIN_VIEWS: usize = 3;

/// Describe the public tables and columns
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relhist schema
  relhist schema notes")]
pub struct Args {
    /// Only this table or view
    table: Option<String>,

    #[command(flatten)]
    output: Options,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        describe(self.table.as_deref(), Results::new(&self.output, location))
    }
}

pub fn describe(table: Option<&str>, results: Results) -> Result<()> {
    let mut columns = schema::columns();
    columns.retain(|column| table.is_none_or(|table| table.eq_ignore_ascii_case(column.table)));
    if let Some(table) = table.filter(|_| columns.is_empty()) {
        let names = Vec::from_iter(tables().map(|[name, _]| name));
        return Err(Error::usage(format!("no table `{table}`{}", advice(table, &names))));
    }
    if !results.are_for_people()? {
        return results
            .of_texts(["table", "column", "meaning"], columns.iter().map(|it| [it.table, it.name, it.meaning]));
    }
    let mut sets = Vec::new();
    if table.is_none() {
        let about = "They answer most questions. `relhist schema NAME` describes just one.";
        sets.push(ResultSet::of_texts("Start with these views", about, ["view", "meaning"], tables().take(MAIN_VIEWS)));
    }
    for own in columns.chunk_by(|one, other| one.table == other.table) {
        let rows = own[1..].iter().map(|column| [column.name, column.meaning]);
        sets.push(ResultSet::of_texts(own[0].table, own[0].meaning, ["column", "meaning"], rows));
    }
    results.of_sections("", sets)
}

/// Each with its meaning.
pub fn tables() -> impl Iterator<Item = [&'static str; 2]> {
    schema::columns().into_iter().filter(|column| column.name.is_empty()).map(|table| [table.table, table.meaning])
}
