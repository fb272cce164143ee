//! The list of reports.

use super::flags::spelling;
use crate::cli::console;
use crate::cli::results::Results;
use crate::error::Result;
use crate::output::{Document, Format, Options, Section};
use crate::query::{Catalog, Provenance, Report, Session, Sink};
use crate::value::Value;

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
pub fn list(catalog: &Catalog, options: &Options, mut results: Results) -> Result<()> {
    let reports = working_reports(catalog)?;
    if options.format()? != Format::Table || options.no_header {
        let row =
            |report: &Report| [report.name.clone(), required_flags(report), report.summary(), group(report).into()];
        return results.of_texts(["report", "requires", "description", "group"], reports.iter().map(row));
    }
    let mut groups: Vec<&str> = reports.iter().map(group).collect();
    groups.sort_by_key(|name| (GROUPS.iter().position(|(known, _)| known == name).unwrap_or(GROUPS.len()), *name));
    groups.dedup();
    let description = "Run one with `relhist query REPORT`; add --help to see its flags.".to_owned();
    results.document(&Document {
        title: "Reports".to_owned(),
        description,
        has_sections: true,
        ..Document::default()
    })?;
    for name in groups {
        let title = GROUPS.iter().chain([&NO_GROUP]).find(|(known, _)| *known == name).map_or(name, |(_, title)| title);
        let section = Section { name: name.to_owned(), title: title.to_owned(), ..Section::default() };
        results.section(&section, &["report", "description"].map(str::to_owned))?;
        for report in reports.iter().filter(|report| group(report) == name) {
            let call = format!("{} {}", report.name, required_flags(report));
            results.row(&[Value::Text(call.trim_end()), Value::Text(&report.summary())])?;
        }
    }
    results.finish()
}

/// A broken report is named on standard error instead.
fn working_reports(catalog: &Catalog) -> Result<Vec<Report>> {
    let (mut reports, empty) = (Vec::new(), Session::empty()?);
    let checked = |report: Report| match report.provenance {
        Provenance::BuiltIn => Ok(report),
        _ => empty.compiles(&report).map(|()| report),
    };
    for name in catalog.names() {
        match catalog.get(name).map(|report| report.and_then(checked)) {
            Some(Ok(report)) => reports.push(report),
            Some(Err(error)) => console::note(&format!("the report `{name}` is broken: {error}")),
            None => {}
        }
    }
    Ok(reports)
}

fn group(report: &Report) -> &str {
    report.group.as_deref().unwrap_or(NO_GROUP.0)
}

fn required_flags(report: &Report) -> String {
    let required = report.parameters.iter().filter(|parameter| parameter.must_be_given());
    required.map(spelling).collect::<Vec<_>>().join(" ")
}
