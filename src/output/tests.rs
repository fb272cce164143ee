//! What the tests of the formats share. `tests/cli` tests them from end to end.

use super::{ResultSet, Section, presentation};
use crate::value::Value;

pub fn names(columns: &str) -> Vec<String> {
    columns.split(' ').map(String::from).collect()
}

pub fn text(text: &str) -> Value {
    text.into()
}

pub fn section<'a>(name: &str, directives: impl IntoIterator<Item = &'a str>) -> Section {
    let presentation = presentation::tests::presentation(directives).unwrap();
    Section { name: name.into(), presentation, ..Section::default() }
}

pub fn set(columns: &[String], rows: &[impl AsRef<[Value]>]) -> ResultSet<'static> {
    let rows: Vec<_> = rows.iter().map(|row| Ok(row.as_ref().to_vec())).collect();
    ResultSet::new(Section::default(), columns.to_vec(), rows.into_iter()).unwrap()
}
