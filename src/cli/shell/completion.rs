//! Tab completion at the prompt.

use std::collections::{BTreeMap, BTreeSet};

use rustyline::completion::Completer;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::command_names;
use crate::output::Format;
use crate::query::{Catalog, Report, schema};

const FUNCTIONS: [&str; 3] = ["version_key", "version_series", "fts_query"];

pub struct Words {
    /// Each with its flags.
    reports: BTreeMap<String, Vec<String>>,
    columns: Vec<schema::Column>,
}

impl Words {
    pub fn new(catalog: &Catalog) -> Self {
        let flags =
            |report: Report| report.parameters.iter().map(|parameter| format!("--{}", parameter.name)).collect();
        let reports = catalog.all().filter_map(|(name, report)| Some((name.to_owned(), flags(report.ok()?))));
        Self { reports: reports.collect(), columns: schema::columns() }
    }

    /// Where the word before the cursor starts, and what it may become.
    fn complete_line(&self, typed: &str) -> (usize, Vec<String>) {
        let is_command = typed.starts_with('.');
        let is_in_word = |c: char| if is_command { !c.is_whitespace() } else { c.is_alphanumeric() || c == '_' };
        let before = typed.trim_end_matches(is_in_word);
        let tables = || self.columns.iter().map(|column| column.table);
        let choices: BTreeSet<&str> = match before.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            [] if is_command => command_names().into_iter().collect(),
            [".run"] => self.reports.keys().map(String::as_str).collect(),
            [".run", report, ..] => self.reports.get(report).into_iter().flatten().map(String::as_str).collect(),
            [".format"] => Format::NAMES.iter().copied().collect(),
            [".schema"] | [.., "from" | "join"] => tables().collect(),
            _ if is_command => BTreeSet::new(),
            _ => self.columns.iter().map(|column| column.name).chain(tables()).chain(FUNCTIONS).collect(),
        };
        let word = typed[before.len()..].to_lowercase();
        let fitting = choices.into_iter().filter(|choice| !choice.is_empty() && choice.starts_with(&word));
        (before.len(), fitting.map(str::to_owned).collect())
    }
}

impl Completer for Words {
    type Candidate = String;

    fn complete(&self, line: &str, position: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.complete_line(&line[..position]))
    }
}

impl Hinter for Words {
    type Hint = String;
}
impl Highlighter for Words {}
impl Validator for Words {}
impl Helper for Words {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn completes_tables_columns_reports_and_flags() {
        let words = Words::new(&Catalog::new(&[]).unwrap());
        let complete = |typed| words.complete_line(typed).1;
        assert_eq!(complete("SELECT * FROM no"), ["notes"]);
        assert_eq!(
            words.complete_line("SELECT n.is_br"),
            (9, vec!["is_branching".to_owned(), "is_breaking".to_owned()])
        );
        assert_eq!(complete(".run upgrade-"), ["upgrade-gaps", "upgrade-plan"]);
        assert_eq!(complete(".run upgrade --fr"), ["--from"]);
        assert_eq!(complete(".fo"), [".format"]);
    }
}
