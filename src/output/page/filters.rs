//! The columns by which a reader can narrow a page, and the order of versions, which its script does not know.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use serde::Serialize;

use crate::model::Kind;
use crate::output::cell::Cell;
use crate::output::gathered::Gathered;
use crate::output::presentation::{Form, Role};
use crate::output::text::{LIST_SEPARATOR, as_label};
use crate::version::{Scheme, Version};

/// Of a column that no `@role filter` names.
const MOST_UNDECLARED_VALUES: usize = 40;
const LONGEST_UNDECLARED_VALUE: usize = 24;

/// It applies to every table that has a column of its name.
#[derive(Serialize)]
pub struct Filter<'a> {
    pub column: &'a str,
    label: String,
    values: Vec<&'a str>,
}

pub fn offered(sections: &[Gathered], scheme: Option<Scheme>) -> Vec<Filter<'_>> {
    let tables = || sections.iter().filter(|gathered| gathered.section.presentation.form != Some(Form::Figures));
    let has_roles = tables().any(|gathered| gathered.section.presentation.has_roles());
    let names = tables().flat_map(|gathered| {
        let found = (0..gathered.columns.len()).filter(|&column| !has_roles && has_a_few_names(gathered, column));
        found.chain(gathered.columns_with(Role::Filter)).map(|column| gathered.columns[column].as_str())
    });
    let filters = names.unique().map(|name| {
        let rows = tables().flat_map(|gathered| gathered.rows.iter().filter_map(|row| values_of(gathered, row, name)));
        let mut values = rows.flatten().unique().collect_vec();
        match version_ranks(values.iter().copied(), scheme) {
            Some(ranks) => values.sort_by_key(|value| ranks[value]),
            None => values.sort_by_cached_key(|value| value.to_lowercase()),
        }
        Filter { column: name, label: as_label(name), values }
    });
    filters.filter(|filter| filter.values.len() > 1).collect()
}

/// The choices that show a row. None if its table lacks the filter's column.
pub fn values_of<'a>(gathered: &Gathered, row: &'a [Cell], filter: &str) -> Option<Vec<&'a str>> {
    let cell = |name: &str| Some(&row[gathered.columns.iter().position(|column| column == name)?]);
    let mut values: Vec<&str> = cell(filter)?.text.split(LIST_SEPARATOR).filter(|item| !item.is_empty()).collect();
    let is_flagged =
        |kind: &&str| filter == "kind" && cell(&format!("is_{kind}")).is_some_and(|it| it.number == Some(1.0));
    values.extend(Kind::FLAGGED.map(Kind::name).into_iter().filter(is_flagged));
    Some(values)
}

/// As kinds and SIGs are. This is how SQL with no header gets its filters.
fn has_a_few_names(gathered: &Gathered, column: usize) -> bool {
    let is_name = |item: &str| {
        item.len() <= LONGEST_UNDECLARED_VALUE
            && item.starts_with(char::is_alphabetic)
            && item.chars().all(|character| character.is_alphanumeric() || "-_".contains(character))
    };
    let names = gathered.texts(column).flat_map(|text| text.split(LIST_SEPARATOR)).unique();
    names.enumerate().all(|(count, name)| count < MOST_UNDECLARED_VALUES && is_name(name))
}

/// The place of each text in version order, if all are versions. A list counts as its first version.
pub fn version_ranks<'a>(
    texts: impl Iterator<Item = &'a str>,
    scheme: Option<Scheme>,
) -> Option<HashMap<&'a str, usize>> {
    let texts: BTreeSet<&str> = texts.collect();
    let keyed_by = |scheme| {
        let key = |text: &str| Some(Version::parse(text.split(LIST_SEPARATOR).next()?, scheme)?.sort_key);
        texts.iter().map(|&text| Some((key(text)?, text))).collect::<Option<BTreeSet<_>>>()
    };
    let keyed = scheme.into_iter().chain([Scheme::Semantic, Scheme::Debian]).find_map(keyed_by)?;
    Some(keyed.into_iter().map(|(_, text)| text).zip(1..).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_ranked_and_other_text_is_not() {
        let ascending = ["1.9.0", "1.10.0-rc.1", "1.10.0; 2.0.0", "Unreleased"];
        let ranks = version_ranks(ascending.into_iter().rev(), None).unwrap();
        assert_eq!(ascending.map(|version| ranks[version]), [1, 2, 3, 4]);
        assert_eq!(version_ranks(["1.0-1", "1.0"].into_iter(), Some(Scheme::Debian)).unwrap()["1.0-1"], 2);
        assert!(version_ranks(["1.0", "fix"].into_iter(), None).is_none());
    }
}
