//! Says when a filter asks for something that many of the changes do not tell.

use super::scope::{Notice, Scope};
use super::versions::Span;
use crate::error::Result;
use crate::model::Kind;
use crate::query::arguments::Arguments;
use crate::query::types::Type;

/// Of more entries than twice this, an even sample is read, so that the check stays cheap beside the question.
const SAMPLE: i64 = 400;

/// These are also found by an entry's flags, whatever its kind.
const FLAGGED_KINDS: [Kind; 3] = [Kind::Security, Kind::Removal, Kind::Deprecation];

struct Filter<'a> {
    parameter: &'a str,
    /// SQL for whether the entry `e` has what the filter looks at.
    is_told: &'static str,
    /// Follows "62% of the changes".
    lack: &'static str,
}

pub fn check(scope: &Scope, arguments: &Arguments, span: &Span) -> Result<Vec<Notice>> {
    let series = arguments.array(Type::Series).or_else(|| Some(serde_json::json!([span.series.as_ref()?]).to_string()));
    let asked = Asked { scope, span, series };
    let mut notices = Vec::new();
    if arguments.texts(Type::Date).next().is_some() {
        notices.extend(undated_versions(&asked)?);
    }
    let filters = filters(arguments);
    if filters.is_empty() {
        return Ok(notices);
    }
    let entries = format!("versions v CROSS JOIN entries e ON e.version_id = v.id WHERE {}", within_dates(arguments));
    let step = (asked.count(&entries, "true")?.0 / SAMPLE).max(1);
    // Scattered by a large factor, since neighbouring entries often follow a pattern.
    let sample = format!("{entries} AND e.id * 2654435761 % 4294967291 % {step} = 0");
    for Filter { parameter, is_told, lack } in filters {
        let (all, untold) = asked.count(&sample, is_told)?;
        if all > 0 && untold * 2 >= all {
            let share = format!("{}{}%", if step > 1 { "about " } else { "" }, untold * 100 / all);
            notices.push(Notice::gap(format!("{share} of the changes {lack}, so --{parameter} cannot match them")));
        }
    }
    Ok(notices)
}

/// The versions that a question is about.
struct Asked<'a> {
    scope: &'a Scope<'a>,
    span: &'a Span,
    /// A JSON array.
    series: Option<String>,
}

impl Asked<'_> {
    /// How many of `rows` are in these versions, and how many of those fail `condition`.
    /// `rows` is a FROM clause with `versions v`, and a WHERE clause.
    fn count(&self, rows: &str, condition: &str) -> Result<(i64, i64)> {
        let sql = format!(
            "SELECT count(*), count(*) FILTER (WHERE NOT ({condition})) FROM {rows} AND v.project_id IN {}
             AND (?1 IS NULL OR v.sort_key > ?1) AND (?2 IS NULL OR v.sort_key <= ?2)
             AND (?3 IS NULL OR v.series IN (SELECT value FROM json_each(?3)))",
            self.scope.ids
        );
        let values = (&self.span.after, &self.span.last, &self.series);
        Ok(self.scope.db.query_row(&sql, values, |row| Ok((row.get(0)?, row.get(1)?)))?)
    }
}

fn undated_versions(asked: &Asked) -> Result<Option<Notice>> {
    let released = format!("versions v WHERE version <> 'Unreleased' AND NOT {}", asked.scope.is_pending());
    let (all, undated) = asked.count(&released, "released_on NOT NULL")?;
    let message =
        format!("the date filter leaves out {undated} undated version{}", if undated == 1 { "" } else { "s" });
    Ok((undated > 0).then_some(Notice { message, is_gap: undated * 2 >= all }))
}

/// A condition on `versions v`. The dates have been parsed, so they hold nothing but digits and dashes.
fn within_dates(arguments: &Arguments) -> String {
    let ends = arguments.report.ranges.iter().flat_map(|range| range.iter().zip([">=", "<="]));
    let bounds =
        ends.filter_map(|(name, sign)| Some(format!("v.released_on {sign} '{}'", arguments.text(Type::Date, name)?)));
    bounds.chain(["true".to_owned()]).collect::<Vec<_>>().join(" AND ")
}

/// The filters that are in use.
fn filters<'a>(arguments: &'a Arguments) -> Vec<Filter<'a>> {
    let of_type = |value_type| arguments.texts(value_type).next().map(|(name, _)| name);
    let kinds: Vec<Kind> = arguments.texts(Type::Kind).filter_map(|(_, name)| Kind::from_name(name)).collect();
    let goes_by_kind = !kinds.contains(&Kind::Other) && kinds.iter().any(|kind| !FLAGGED_KINDS.contains(kind));
    let component = arguments.report.component.as_deref().filter(|name| arguments.text(Type::Text, name).is_some());
    let all = [
        (
            of_type(Type::Sig),
            "EXISTS (SELECT 1 FROM entries o JOIN entry_sigs ON entry_id = o.id WHERE o.change_id = e.change_id)",
            "have no SIG",
        ),
        (
            of_type(Type::Author),
            "EXISTS (SELECT 1 FROM entries o JOIN entry_authors ON entry_id = o.id WHERE o.change_id = e.change_id)",
            "credit nobody",
        ),
        (of_type(Type::Kind).filter(|_| goes_by_kind), "e.kind <> 'other'", "have no known kind"),
        (component, "e.component NOT NULL", "have no component"),
    ];
    all.into_iter()
        .filter_map(|(parameter, is_told, lack)| Some(Filter { parameter: parameter?, is_told, lack }))
        .collect()
}
