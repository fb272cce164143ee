//! Says when a filter asks for something that many of the changes do not tell.

use super::scope::{Notice, Scope};
use super::versions::Span;
use crate::error::Result;
use crate::model::Kind;
use crate::query::arguments::Arguments;
use crate::query::types::Type;

pub fn check(scope: &Scope, arguments: &Arguments, span: &Span) -> Result<Vec<Notice>> {
    let series = arguments.array(Type::Series).or_else(|| Some(serde_json::json!([span.series.as_ref()?]).to_string()));
    // How many of `rows` are in the versions that were asked about, and how many of those fail `condition`.
    let count = |rows: &str, condition: &str| -> rusqlite::Result<(i64, i64)> {
        let sql = format!(
            "SELECT count(*), count(*) FILTER (WHERE NOT ({condition})) FROM {rows} AND v.project_id IN {}
             AND (?1 IS NULL OR v.sort_key > ?1) AND (?2 IS NULL OR v.sort_key <= ?2)
             AND (?3 IS NULL OR v.series IN (SELECT value FROM json_each(?3)))",
            scope.ids
        );
        scope.db.query_row(&sql, (&span.after, &span.last, &series), |row| row.try_into())
    };
    let mut notices = Vec::new();
    if arguments.texts(Type::Date).next().is_some() {
        let (all, undated) =
            count("versions v WHERE version <> 'Unreleased' AND NOT is_pending", "released_on NOT NULL")?;
        let message =
            format!("the date filter leaves out {undated} undated version{}", if undated == 1 { "" } else { "s" });
        notices.extend((undated > 0).then_some(Notice { message, is_gap: undated * 2 >= all }));
    }
    let entries = format!("versions v CROSS JOIN entries e ON e.version_id = v.id WHERE {}", within_dates(arguments));
    for (parameter, condition, lack) in filters(arguments) {
        let Some(parameter) = parameter else { continue };
        let (all, lacking) = count(&entries, &condition)?;
        if all > 0 && lacking * 2 >= all {
            let percent = lacking * 100 / all;
            notices.push(Notice::gap(format!("{percent}% of the changes {lack}, so --{parameter} cannot match them")));
        }
    }
    Ok(notices)
}

/// A condition on `versions v`. The dates have been parsed, so they hold nothing but digits and dashes.
fn within_dates(arguments: &Arguments) -> String {
    let ends = arguments.report.ranges.iter().flat_map(|range| range.iter().zip([">=", "<="]));
    let bounds =
        ends.filter_map(|(name, sign)| Some(format!("v.released_on {sign} '{}'", arguments.text(Type::Date, name)?)));
    bounds.chain(["true".to_owned()]).collect::<Vec<_>>().join(" AND ")
}

/// For each sort of filter: its parameter if it is in use, SQL for whether the entry `e` has what it looks at, and
/// the words for those that do not.
fn filters<'a>(arguments: &'a Arguments) -> [(Option<&'a str>, String, &'static str); 4] {
    let of_type = |value_type| arguments.texts(value_type).next().map(|(name, _)| name);
    let kinds: Vec<Kind> = arguments.texts(Type::Kind).filter_map(|(_, name)| Kind::from_name(name)).collect();
    let goes_by_kind = !kinds.contains(&Kind::Other) && kinds.iter().any(|kind| !Kind::FLAGGED.contains(kind));
    let component = arguments.report.component.as_deref().filter(|name| arguments.text(Type::Text, name).is_some());
    let change_has = |table| {
        format!("EXISTS (SELECT 1 FROM entries o JOIN {table} ON entry_id = o.id WHERE o.change_id = e.change_id)")
    };
    [
        (of_type(Type::Sig), change_has("entry_sigs"), "have no SIG"),
        (of_type(Type::Author), change_has("entry_authors"), "credit nobody"),
        (of_type(Type::Kind).filter(|_| goes_by_kind), "e.kind <> 'other'".to_owned(), "have no known kind"),
        (component, "e.component NOT NULL".to_owned(), "have no component"),
    ]
}
