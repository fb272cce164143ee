//! The list of reports.

use itertools::Itertools;

use super::flags::spelling;
use crate::cli::console;
use crate::cli::results::Results;
use crate::error::Result;
use crate::output::ResultSet;
use crate::query::{Catalog, Provenance, Report, Session};

/// The `@group`s of our reports, each with its heading, in the order of the list. A user's own groups follow them.
const GROUPS: [(&str, &str); 5] = [
    ("upgrading", "Plan an upgrade"),
    ("fixes", "Find out where a fix is"),
    ("people", "See who did what"),
    ("history", "Study a project's history"),
    ("news", "Follow what is new"),
];
const NO_GROUP: (&str, &str) = ("own", "Your own reports");

/// People get a heading for each group. Programs get one table, in order of name.
pub fn list(catalog: &Catalog, results: Results) -> Result<()> {
    let reports = working_reports(catalog)?;
    if !results.are_for_people()? {
        let row =
            |report: &Report| [report.name.clone(), required_flags(report), report.summary(), group(report).into()];
        return results.of_texts(["report", "requires", "description", "group"], reports.iter().map(row));
    }
    let place = |name: &&str| GROUPS.iter().position(|(known, _)| known == name).unwrap_or(GROUPS.len());
    let set = |name: &str| {
        let title = GROUPS.iter().chain([&NO_GROUP]).find(|(known, _)| *known == name).map_or(name, |(_, title)| title);
        let rows = reports.iter().filter(|report| group(report) == name);
        let rows = rows.map(|report| [format!("{} {}", report.name, required_flags(report)), report.summary()]);
        ResultSet::of_texts(title, "", ["report", "description"], rows)
    };
    let sets = reports.iter().map(group).sorted().dedup().sorted_by_key(place).map(set).collect();
    results.of_sections("Reports", sets)
}

/// A broken report is named on standard error instead.
fn working_reports(catalog: &Catalog) -> Result<Vec<Report>> {
    let (mut reports, empty) = (Vec::new(), Session::empty()?);
    let checked = |report: Report| match report.provenance {
        Provenance::BuiltIn => Ok(report),
        _ => empty.compiles(&report).map(|()| report),
    };
    for (name, report) in catalog.all() {
        match report.and_then(checked) {
            Ok(report) => reports.push(report),
            Err(error) => console::note(&format!("the report `{name}` is broken: {error}")),
        }
    }
    Ok(reports)
}

fn group(report: &Report) -> &str {
    report.group.as_deref().unwrap_or(NO_GROUP.0)
}

fn required_flags(report: &Report) -> String {
    report.parameters.iter().filter(|parameter| parameter.must_be_given()).map(spelling).join(" ")
}
