//! The columns by which a reader can narrow a page.

use std::collections::BTreeSet;

use serde::Serialize;

use super::order::version_ranks;
use crate::output::gathered::{Gathered, Part};
use crate::output::presentation::{Form, Role};
use crate::output::text::{LIST_SEPARATOR, as_label};

/// Of a column that no `@role filter` names.
const MOST_UNDECLARED_VALUES: usize = 40;
const LONGEST_UNDECLARED_VALUE: usize = 24;

/// It applies to every table that has a column of its name.
#[derive(Serialize)]
pub struct Filter<'a> {
    #[serde(skip)]
    pub column: &'a str,
    label: String,
    values: Vec<&'a str>,
}

pub fn offered(gathered: &Gathered) -> Vec<Filter<'_>> {
    let tables = || gathered.parts.iter().filter(|part| part.section.presentation.form != Some(Form::Figures));
    let has_roles = tables().any(|part| part.section.presentation.has_roles());
    let mut names: Vec<&str> = Vec::new();
    for part in tables() {
        let declared =
            part.section.presentation.columns_with(Role::Filter, &part.columns).into_iter().map(|(column, _)| column);
        let found = (0..part.columns.len()).filter(|&column| !has_roles && has_a_few_names(part, column));
        for name in declared.chain(found).map(|column| part.columns[column].as_str()) {
            names.extend((!names.contains(&name)).then_some(name));
        }
    }
    let filters = names.into_iter().map(|name| {
        let columns = tables().filter_map(|part| Some((part, part.columns.iter().position(|column| column == name)?)));
        let values: BTreeSet<&str> = columns.flat_map(|(part, column)| items(part, column)).collect();
        let mut values = Vec::from_iter(values);
        match version_ranks(values.iter().copied(), gathered.document.scheme) {
            Some(ranks) => values.sort_by_key(|value| ranks[value]),
            None => values.sort_by_cached_key(|value| value.to_lowercase()),
        }
        Filter { column: name, label: as_label(name), values }
    });
    filters.filter(|filter| filter.values.len() > 1).collect()
}

fn items(part: &Part, column: usize) -> impl Iterator<Item = &str> {
    part.texts(column).flat_map(|text| text.split(LIST_SEPARATOR))
}

/// As kinds and SIGs are. This is how SQL with no header gets its filters.
fn has_a_few_names(part: &Part, column: usize) -> bool {
    let is_name = |item: &str| {
        item.len() <= LONGEST_UNDECLARED_VALUE
            && item.starts_with(char::is_alphabetic)
            && item.chars().all(|character| character.is_alphanumeric() || "-_".contains(character))
    };
    let mut names = BTreeSet::new();
    items(part, column).all(|item| {
        names.insert(item);
        is_name(item) && names.len() <= MOST_UNDECLARED_VALUES
    })
}
