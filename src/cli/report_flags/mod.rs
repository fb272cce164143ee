//! Gives `query` the flags of the report that it names.

mod target;

use std::sync::LazyLock;

use clap::{Arg, ArgAction, ArgMatches, Command};

pub use self::target::{Target, catalog};
use super::query;
use crate::error::{Error, Result};
use crate::model::Kind;
use crate::query::{Parameter, Type};

/// Flags that `query` has without declaring them itself.
const INHERITED: [&str; 3] = ["help", "db", "config"];
const OWN_HEADING: &str = "Query";

impl Target {
    /// A new command, so that the report's flags come first in its help.
    pub fn add_flags(&self, query: Command) -> Command {
        let report = &self.report;
        let (flagged, others): (Vec<_>, Vec<_>) = report.parameters.iter().partition(|parameter| has_flag(parameter));
        let required = report.parameters.iter().filter(|parameter| parameter.must_be_given());
        let usage: String = required.map(|parameter| format!(" {}", spelling_with_value(parameter))).collect();
        let paragraphs = report.help.split("\n\n").map(|paragraph| paragraph.replace('\n', " "));
        let unflagged = others.iter().map(|other| format!("{}  {}", spelling_with_value(other), other.help));
        let examples: String = match &report.examples[..] {
            [] => format!("\n  relhist query {}{usage} -o result.xlsx", report.name),
            examples => examples.iter().map(|flags| format!("\n  relhist query {} {flags}", report.name)).collect(),
        };
        let own = query.get_arguments().filter(|arg| !arg.is_positional()).map(|arg| match arg.get_help_heading() {
            Some(_) => arg.clone(),
            None => arg.clone().help_heading(OWN_HEADING),
        });
        let one_too_many = |_: &str| Err::<String, _>("give one report or statement, in quotes if it has spaces");
        Command::new("query")
            .about(paragraphs.chain(unflagged).collect::<Vec<_>>().join("\n\n"))
            .override_usage(format!("relhist query {}{usage} [OPTIONS]", report.name))
            .after_help(format!("Example:{examples}"))
            .args(flagged.into_iter().map(flag))
            .args(own)
            .disable_help_flag(true)
            .arg(
                Arg::new("help")
                    .short('h')
                    .long("help")
                    .action(ArgAction::Help)
                    .help("Print help")
                    .help_heading(OWN_HEADING),
            )
            .arg(Arg::new("target").hide(true).value_parser(one_too_many))
    }

    /// Asks for a missing parameter that has no flag in the way that it can be given.
    pub fn check_unflagged(&self) -> Result<()> {
        let is_given = |parameter| self.given.iter().any(|(name, _)| self.report.parameter(name) == Some(parameter));
        let mut required = self.report.parameters.iter().filter(|parameter| parameter.must_be_given());
        match required.find(|parameter| !has_flag(parameter) && !is_given(parameter)) {
            Some(parameter) => {
                Err(Error::usage(format!("{} needs {}", self.report.name, spelling_with_value(parameter))))
            }
            None => Ok(()),
        }
    }

    pub fn read_flags(&mut self, matches: &ArgMatches) {
        for parameter in &self.report.parameters {
            let values = matches.try_get_many::<String>(&id_of(parameter)).ok().flatten().into_iter().flatten();
            self.given.extend(values.map(|value| (parameter.name.clone(), value.clone())));
        }
    }
}

/// A parameter that is named like a flag of `query` itself is reached only with -p.
fn has_flag(parameter: &Parameter) -> bool {
    static TAKEN: LazyLock<Vec<String>> = LazyLock::new(|| {
        let query = <query::Args as clap::Args>::augment_args(Command::new("query"));
        query.get_arguments().filter_map(Arg::get_long).chain(INHERITED).map(str::to_owned).collect()
    });
    parameter.name.starts_with(char::is_alphabetic) && !TAKEN.contains(&parameter.name)
}

/// `--name`, or `-p name=`.
pub fn spelling(parameter: &Parameter) -> String {
    if has_flag(parameter) { format!("--{}", parameter.name) } else { format!("-p {}=", parameter.name) }
}

fn spelling_with_value(parameter: &Parameter) -> String {
    format!("{}{}<{}>", spelling(parameter), if has_flag(parameter) { " " } else { "" }, value_name(parameter))
}

fn id_of(parameter: &Parameter) -> String {
    format!(":{}", parameter.name)
}

fn value_name(parameter: &Parameter) -> String {
    match parameter.value_type {
        Type::Any => "VALUE".to_owned(),
        Type::Integer | Type::Count => "N".to_owned(),
        other => other.name().to_uppercase(),
    }
}

fn flag(parameter: &Parameter) -> Arg {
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
    let arg = Arg::new(id_of(parameter))
        .long(parameter.name.clone())
        .help(help)
        .help_heading("Parameters")
        .action(ArgAction::Append);
    match parameter.value_type {
        Type::Flag => arg.num_args(0).default_missing_value("true"),
        _ => arg.value_name(value_name(parameter)).allow_negative_numbers(true),
    }
}
