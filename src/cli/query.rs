//! `relhist query`: finds the report or the SQL that is named and runs it, or lists the reports.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::command_line::{self, spelling};
use super::location::Location;
use super::results::Results;
use super::{console, ingest};
use crate::error::{Error, ErrorKind, Result};
use crate::output::{Options, ResultSet};
use crate::query::{Arguments, Catalog, Provenance, Report, Session, is_sql_file};
use crate::suggest::advice;

/// The `@group`s of our reports, each with its heading, in the order of the list. A user's own groups follow them.
const GROUPS: [(&str, &str); 5] = [
    ("upgrading", "Plan an upgrade"),
    ("fixes", "Find out where a fix is"),
    ("people", "See who did what"),
    ("history", "Study a project's history"),
    ("news", "Follow what is new"),
];
const NO_GROUP: (&str, &str) = ("own", "Your own reports");

/// Run a saved report or SQL; with no argument, list the reports
#[derive(Default, clap::Args)]
#[command(after_help = "Examples:
  relhist query
  relhist query upgrade --help
  relhist query top-authors --kind fix --sig node -o authors.xlsx
  relhist query 'SELECT version, text FROM notes WHERE authors = :who' -p who=pohly
  relhist query releases --source CHANGELOG.md")]
pub struct Args {
    /// A report's name, a SELECT statement, a .sql file, or - for standard input
    #[arg(value_name = "REPORT|SQL|FILE")]
    target: Option<OsString>,

    /// What `target` names. The values of its flags are among `params`.
    #[arg(skip)]
    pub report: Option<Report>,

    /// A value for `:NAME`; a plain integer is bound as one, anything else as text
    #[arg(short = 'p', long = "param", value_name = "NAME=VALUE", value_parser = parse_param)]
    pub params: Vec<(String, String)>,

    /// Give only this section of a report, as an ordinary result
    #[arg(long, value_name = "NAME")]
    section: Option<String>,

    /// Exit with 1 if the answer may be incomplete, as when the notes do not cover a range
    #[arg(long)]
    strict: bool,

    /// Read this changelog into memory and answer from it, with no store [repeatable]
    #[arg(long, value_name = "SOURCE")]
    source: Vec<PathBuf>,

    /// The version of a --source that has no version heading [default: one release, "unnamed"]
    #[arg(long, value_name = "VERSION", requires = "source")]
    release: Option<String>,

    /// A folder of your own reports, beside those in RELHIST_QUERIES [repeatable]
    #[arg(long, value_name = "DIR")]
    pub queries: Vec<PathBuf>,

    /// Print the report's SQL and do not run it; `=all` keeps the filters that are not given, and `=plain` is for sqlite3
    #[arg(long, value_name = "all|plain", num_args = 0..=1, require_equals = true, value_parser = ["all", "plain"], hide_possible_values = true)]
    show_sql: Option<Option<String>>,

    /// Stop the query after this long
    #[arg(long, value_name = "SECONDS", value_parser = command_line::duration)]
    pub timeout: Option<Duration>,

    #[command(flatten)]
    pub output: Options,
}

fn parse_param(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("write it as NAME=VALUE")
}

impl Args {
    /// The shell has a `session` of its own.
    pub fn run(self, location: &Location, session: Option<&mut Session>) -> Result<()> {
        let (mut results, given) = (Results::new(&self.output, location), &self.params);
        results.sources = &self.source;
        let Some(mut report) = self.report else { return list(&catalog(location, &self.queries)?, results) };
        Arguments::new(&report, given)?;
        let shown_as = self.show_sql.as_ref().map(Option::as_deref);
        if shown_as != Some(Some("all")) {
            report = report.narrowed_to(given, shown_as.is_some())?;
        }
        if let Some(name) = &self.section {
            report = report.only_section(name)?;
        }
        if let Some(None | Some("all")) = shown_as {
            return console::write(report.standalone(given).as_bytes());
        }
        command_line::require_values(&report, given)?;
        let session = match (session, &self.source[..]) {
            (Some(session), []) => session,
            (None, []) => &mut location.session()?,
            (_, sources) => &mut Session::new(ingest::into_memory(sources, self.release)?)?,
        };
        let arguments = Arguments::new(&report, given)?;
        if shown_as.is_some() {
            return console::write(session.plain_sql(arguments)?.as_bytes());
        }
        session.timeout = self.timeout;
        let shown = results.of_report(session, arguments);
        // A reader who stops early, as `head` does, makes no answer complete.
        let is_answered = shown.as_ref().err().is_none_or(|error| error.kind == ErrorKind::PipeClosed);
        match session.gaps.first().filter(|_| self.strict && is_answered) {
            Some(gap) => Err(Error::failed(format!("--strict: the answer may be incomplete, since {gap}"))),
            None => shown,
        }
    }
}

/// The reports in `folders`, then those of RELHIST_QUERIES, then those of `relhist.toml`, then ours.
pub fn catalog(location: &Location, folders: &[PathBuf]) -> Result<Catalog> {
    let listed = std::env::var_os("RELHIST_QUERIES").unwrap_or_default();
    let from_environment = std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty());
    let from_config = match location.config() {
        Ok(config) => config.and_then(|config| config.queries),
        // A store that is named otherwise can be asked while that file is broken.
        Err(error) if location.store().is_ok() => {
            console::note(&format!("{error}; any reports that this file names are left out"));
            None
        }
        Err(error) => return Err(error),
    };
    Catalog::new(&folders.iter().cloned().chain(from_environment).chain(from_config).collect::<Vec<_>>())
}

/// `target` is a report's name, a `.sql` file, `-` for standard input, or SQL.
pub fn load(target: &OsStr, catalog: &Catalog) -> Result<Report> {
    let (word, path) = (target.to_string_lossy(), Path::new(target));
    if word == "-" {
        let mut bytes = Vec::new();
        std::io::stdin().read_to_end(&mut bytes)?;
        return Report::from_bytes(Provenance::Typed, "-", "standard input", &bytes);
    }
    let is_one_word = !word.contains(|c: char| c.is_whitespace() || c == '(');
    match catalog.get(&word) {
        Some(report) => report,
        None if is_sql_file(path) && (is_one_word || path.exists()) => Report::from_file(path),
        None if is_one_word => Err(Error::usage(format!(
            "no report `{word}`{} (`relhist query` lists them)",
            advice(&word, &catalog.names())
        ))),
        None => Report::typed(&word),
    }
}

/// People get a heading for each group. Programs get one table, in order of name.
fn list(catalog: &Catalog, results: Results) -> Result<()> {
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
