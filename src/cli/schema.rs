//! `relhist schema`

use super::location::Location;
use super::results::Results;
use crate::error::{Error, Result};
use crate::output::{Document, Options, ResultSet, Section};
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
    let tables: Vec<&str> = columns.iter().filter(|column| column.name.is_empty()).map(|column| column.table).collect();
    columns.retain(|column| table.is_none_or(|table| table.eq_ignore_ascii_case(column.table)));
    if let Some(table) = table.filter(|_| columns.is_empty()) {
        return Err(Error::usage(format!("no table `{table}`{}", advice(table, &tables))));
    }
    if !results.are_for_people()? {
        return results
            .of_texts(["table", "column", "meaning"], columns.iter().map(|it| [it.table, it.name, it.meaning]));
    }
    let section = |title: &str, description: &str| Section {
        title: title.into(),
        description: description.into(),
        ..Section::default()
    };
    let views =
        columns.iter().filter(|column| column.name.is_empty()).take(MAIN_VIEWS).map(|it| [it.table, it.meaning]);
    let start =
        section("Start with these views", "They answer most questions. `relhist schema NAME` describes just one.");
    let mut sets = Vec::from_iter(table.is_none().then(|| ResultSet::of_texts(start, ["view", "meaning"], views)));
    for own in columns.chunk_by(|one, other| one.table == other.table) {
        let rows = own[1..].iter().map(|column| [column.name, column.meaning]);
        sets.push(ResultSet::of_texts(section(own[0].table, own[0].meaning), ["column", "meaning"], rows));
    }
    results.of_document(Document { has_sections: true, sets, ..Document::default() })
}

pub fn list_tables(results: Results) -> Result<()> {
    let tables = schema::columns().into_iter().filter(|column| column.name.is_empty());
    results.of_texts(["table", "description"], tables.map(|table| [table.table, table.meaning]))
}
