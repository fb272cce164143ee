//! Gives `query` the flags of the report that it names.

use std::ffi::OsString;
use std::sync::LazyLock;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, value_parser};
use itertools::Itertools;

use crate::cli::location::Location;
use crate::error::{Error, Result};
use crate::model::Kind;
use crate::query::{Parameter, Report, Type};

/// The flags of `query` itself. A parameter of such a name is reached only with -p.
static OWN_FLAGS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let query = Location::augment_args(super::Args::augment_args(Command::new("query")));
    query.get_arguments().filter_map(Arg::get_long).chain(["help"]).map(str::to_owned).collect()
});
const OWN_HEADING: &str = "Query";

/// A new command, so that the report's flags come first in its help.
pub fn command_for(report: &Report, query: &Command) -> Command {
    let others = report.parameters.iter().filter(|parameter| !has_flag(parameter));
    let required = report.parameters.iter().filter(|parameter| parameter.must_be_given());
    let usage: String = required.map(|parameter| format!(" {}", spelling_with_value(parameter))).collect();
    let paragraphs = report.help.split("\n\n").map(|paragraph| paragraph.replace('\n', " "));
    let sections = (!report.sections.is_empty()).then(|| format!("Sections: {}.", report.section_names().join(", ")));
    let unflagged = others.map(|other| format!("{}  {}", spelling_with_value(other), other.help));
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
        .args(flagged(report).map(|parameter| flag(parameter).help_heading("Parameters")))
        .args(own)
        .disable_help_flag(true)
        .arg(help.help_heading(OWN_HEADING))
        .arg(Arg::new("target").index(1).hide(true).value_parser(value_parser!(OsString)))
        .arg(Arg::new("surplus").index(2).hide(true).value_parser(one_too_many))
}

pub fn flagged(report: &Report) -> impl Iterator<Item = &Parameter> {
    report.parameters.iter().filter(|parameter| has_flag(parameter))
}

/// The names and values that the flags of these parameters were given.
pub fn values<'a>(parameters: impl Iterator<Item = &'a Parameter>, matches: &ArgMatches) -> Vec<(String, String)> {
    let values = |parameter| matches.get_many::<String>(&id_of(parameter)).into_iter().flatten();
    parameters.flat_map(|parameter| values(parameter).map(|value| (parameter.name.clone(), value.clone()))).collect()
}

/// Asks for a missing parameter in a way that it can be given.
pub fn require(report: &Report, given: &[(String, String)]) -> Result<()> {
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
