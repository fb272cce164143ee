//! `relhist schema`

use super::location::Location;
use super::output_args::OutputArgs;
use super::results::Results;
use crate::error::{Error, Result};
use crate::query::schema;
use crate::suggest::advice;

/// Describe the public tables and columns
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relhist schema
  relhist schema notes")]
pub struct Args {
    /// Only this table or view
    table: Option<String>,

    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        describe(self.table.as_deref(), Results::new(&self.output.options(), location))
    }
}

pub fn describe(table: Option<&str>, results: Results) -> Result<()> {
    let mut columns = schema::columns();
    let tables: Vec<&str> = columns.iter().filter(|column| column.name.is_empty()).map(|column| column.table).collect();
    columns.retain(|column| table.is_none_or(|table| table.eq_ignore_ascii_case(column.table)));
    match table {
        Some(table) if columns.is_empty() => Err(Error::usage(format!("no table `{table}`{}", advice(table, &tables)))),
        _ => results.of_texts(
            ["table", "column", "meaning"],
            columns.iter().map(|column| [column.table, column.name, column.meaning]),
        ),
    }
}

pub fn list_tables(results: Results) -> Result<()> {
    let tables = schema::columns().into_iter().filter(|column| column.name.is_empty());
    results.of_texts(["table", "description"], tables.map(|table| [table.table, table.meaning]))
}
