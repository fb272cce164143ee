//! Parses a command line on which `query` may have the flags of a report.
//!
//! Which flags those are depends on the report, so clap reads the line twice: first with a `query` that takes every
//! flag on the line, to find the report, and then with that report's flags.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use itertools::Itertools;

use super::location::Location;
use super::query::{self, catalog, load};
use super::{Cli, program};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Kind;
use crate::query::{Parameter, Report, Type};

/// The flags of `query` itself. A parameter of such a name is reached only with -p.
static OWN_FLAGS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let query = Location::augment_args(query::Args::augment_args(Command::new("query")));
    query.get_arguments().filter_map(Arg::get_long).chain(["help"]).map(str::to_owned).collect()
});
const OWN_HEADING: &str = "Query";

/// None if help or the version was asked for, and shown. Without a `location`, the line's own flags give it.
pub(super) fn parse(words: &[OsString], location: Option<&Location>) -> Result<Option<Cli>> {
    let dashed = words.iter().filter_map(|word| word.to_str()?.strip_prefix("--")?.split('=').next());
    // SQL that starts with a comment also starts with dashes.
    let (comments, names): (BTreeSet<&str>, _) = dashed.partition(|name| name.contains(char::is_whitespace));
    let with_query = |change: &dyn Fn(Command) -> Command| {
        let allow_comments = |target: Arg| target.index(1).allow_hyphen_values(!comments.is_empty());
        program().mut_subcommand("query", |query| change(query).mut_arg("target", allow_comments))
    };
    let (report, parsed) = match with_query(&|query| lenient(query, &names)).try_get_matches_from(words) {
        Ok(matches) if let Some(report) = named_report(&matches, location)? => {
            let parsed = with_query(&|query| command_for(&report, &query)).try_get_matches_from(words);
            (Some(report), parsed)
        }
        Ok(matches) if matches.subcommand_name() != Some("query") => (None, Ok(matches)),
        // A fault that the real `query` would blame on a flag of the report.
        Err(error) if error.use_stderr() => (None, Err(error)),
        _ => (None, program().try_get_matches_from(words)),
    };
    let (mut cli, matches) = match parsed.and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches))) {
        Ok(parsed) => parsed,
        Err(error) if error.use_stderr() => {
            return error.print().map_err(Error::from).and(Err(Error::shown(ErrorKind::Usage)));
        }
        Err(help) => return Ok(help.print().map(|()| None)?),
    };
    match (&mut cli.command, matches.subcommand(), report) {
        (super::Command::Query(args), Some((_, matches)), Some(report)) => {
            args.params.splice(..0, flag_values(report.parameters.iter().filter(|it| has_flag(it)), matches));
            args.report = Some(report);
        }
        (super::Command::Search(args), Some((_, matches)), _) => args.filters = matches.clone(),
        _ => {}
    }
    Ok(Some(cli))
}

/// `query` with the flags of these names, each of which may take a value, and with no help of its own.
fn lenient(query: Command, names: &BTreeSet<&str>) -> Command {
    let anything =
        |id: &str| Arg::new(id.to_owned()).value_parser(value_parser!(OsString)).action(ArgAction::Append).hide(true);
    let flag =
        |name: &&str| anything(&format!(":{name}")).long(name.to_string()).num_args(0..=1).allow_negative_numbers(true);
    query
        .args(names.iter().filter(|name| can_be_a_flag(name)).map(flag))
        .arg(anything("surplus").index(2))
        .arg(Arg::new("help").short('h').long("help").action(ArgAction::Count))
        .disable_help_flag(true)
}

fn named_report(matches: &ArgMatches, location: Option<&Location>) -> Result<Option<Report>> {
    let Some(query) = matches.subcommand_matches("query") else { return Ok(None) };
    let Some(name) = query.get_one::<OsString>("target") else { return Ok(None) };
    let folders: Vec<PathBuf> = query.get_many("queries").into_iter().flatten().cloned().collect();
    let own_location = Location::from_arg_matches(matches).map_err(|error| Error::usage(error.to_string()))?;
    load(name, &catalog(location.unwrap_or(&own_location), &folders)?).map(Some)
}

/// A span of time that a flag takes: `30`, `0.5` or `2min`.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or_else(|| "give seconds, or a span such as 90s, 12h or 2d".to_owned())
}

/// `query` with the flags of a report. It is a new command, so that the report's flags come first in its help.
fn command_for(report: &Report, query: &Command) -> Command {
    let (flagged, others): (Vec<_>, Vec<_>) = report.parameters.iter().partition(|parameter| has_flag(parameter));
    let required = report.parameters.iter().filter(|parameter| parameter.must_be_given());
    let usage: String = required.map(|parameter| format!(" {}", spelling_with_value(parameter))).collect();
    let paragraphs = report.help.split("\n\n").map(|paragraph| paragraph.replace('\n', " "));
    let sections = (!report.sections.is_empty()).then(|| format!("Sections: {}.", report.section_names().join(", ")));
    let unflagged = others.iter().map(|other| format!("{}  {}", spelling_with_value(other), other.help));
    let examples: String = match &report.examples[..] {
        [] => format!("\n  relhist query {}{usage} -o result.xlsx", report.name),
        examples => examples.iter().map(|flags| format!("\n  relhist query {} {flags}", report.name)).collect(),
    };
    let own = query.get_arguments().filter(|arg| !arg.is_positional());
    let own = own.map(|arg| arg.clone().help_heading(arg.get_help_heading().unwrap_or(OWN_HEADING).to_owned()));
    let help = Arg::new("help").short('h').long("help").action(ArgAction::Help).help("Print help");
    let one_too_many = |_: &str| Err::<String, _>("give one report or statement, in quotes if it has spaces");
    Command::new("query")
        .about(paragraphs.chain(sections).chain(unflagged).join("\n\n"))
        .override_usage(format!("relhist query {}{usage} [OPTIONS]", report.name))
        .after_help(format!("Example:{examples}"))
        .args(flagged.into_iter().map(|parameter| flag(parameter).help_heading("Parameters")))
        .args(own)
        .disable_help_flag(true)
        .arg(help.help_heading(OWN_HEADING))
        .arg(Arg::new("target").index(1).hide(true).value_parser(value_parser!(OsString)))
        .arg(Arg::new("surplus").index(2).hide(true).value_parser(one_too_many))
}

/// The names and values that the flags of these parameters were given.
pub fn flag_values<'a>(parameters: impl Iterator<Item = &'a Parameter>, matches: &ArgMatches) -> Vec<(String, String)> {
    let values = |parameter| matches.get_many::<String>(&id_of(parameter)).into_iter().flatten();
    parameters.flat_map(|parameter| values(parameter).map(|value| (parameter.name.clone(), value.clone()))).collect()
}

/// Asks for a missing parameter in a way that it can be given.
pub fn require_values(report: &Report, given: &[(String, String)]) -> Result<()> {
    let is_missing = |parameter: &&Parameter| parameter.is_required && parameter.given_or_default(given).is_empty();
    let Some(missing) = report.parameters.iter().find(is_missing) else { return Ok(()) };
    let flag = match missing.value_type != Type::Any && has_flag(missing) {
        true => format!("--{} ", missing.name),
        false => format!("-p {}=", missing.name.replace('-', "_")),
    };
    let message = format!("{} needs {flag}{}: {}", report.name, missing.value_name(), missing.help);
    Err(Error::usage(message.trim_end_matches([':', ' '])))
}

pub fn can_be_a_flag(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && OWN_FLAGS.iter().all(|own| own != name)
}

fn has_flag(parameter: &Parameter) -> bool {
    can_be_a_flag(&parameter.name)
}

/// `--name`, or `-p name=`.
pub fn spelling(parameter: &Parameter) -> String {
    if has_flag(parameter) { format!("--{}", parameter.name) } else { format!("-p {}=", parameter.name) }
}

fn spelling_with_value(parameter: &Parameter) -> String {
    format!("{}{}<{}>", spelling(parameter), if has_flag(parameter) { " " } else { "" }, parameter.value_name())
}

fn id_of(parameter: &Parameter) -> String {
    format!(":{}", parameter.name)
}

pub fn flag(parameter: &Parameter) -> Arg {
    let mut help = parameter.help.clone();
    if parameter.value_type == Type::Kind {
        help += &format!(": {}", Kind::NAMES.join(", "));
    }
    if parameter.is_list {
        help += " [repeatable]";
    }
    if !parameter.default.is_empty() {
        help += &format!(" [default: {}]", parameter.default.join(", "));
    }
    let arg = Arg::new(id_of(parameter)).long(parameter.name.clone()).help(help).action(ArgAction::Append);
    match parameter.value_type {
        Type::Flag => arg.num_args(0).default_missing_value("true"),
        // What a user looks for is often a flag of the project, such as `--short`.
        Type::Text | Type::Word | Type::Topic if parameter.choices.is_empty() => {
            arg.value_name(parameter.value_name()).allow_hyphen_values(true)
        }
        _ => arg.value_name(parameter.value_name()).allow_negative_numbers(true),
    }
}
