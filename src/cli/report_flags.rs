//! Gives `query` the flags of the report that it names. That report must be found before clap can parse.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::error::{Error, Result};
use crate::model::Kind;
use crate::query::{Catalog, Parameter, Report, Type, is_sql_file};
use crate::suggest::advice;

/// Flags that `query` has without declaring them itself.
const INHERITED: &[&str] = &["help", "db", "config"];

/// What `query` was asked to run.
pub struct Target {
    pub report: Report,
    /// Names and values, as typed.
    pub given: Vec<(String, String)>,
}

pub fn catalog(folders: &[PathBuf]) -> Result<Catalog> {
    let listed = std::env::var_os("RELHIST_QUERIES").unwrap_or_default();
    let from_environment = std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty());
    Catalog::new(&folders.iter().cloned().chain(from_environment).collect::<Vec<_>>())
}

impl Target {
    /// Takes the target out of `arguments`, since SQL may start with `--`.
    pub fn find(cli: &Command, arguments: &mut Vec<OsString>) -> Result<Option<Self>> {
        let Some(query) = cli.find_subcommand("query") else { return Ok(None) };
        let is_switch = |word: &str| {
            word == "--help"
                || query
                    .get_arguments()
                    .any(|arg| arg.get_long() == word.get(2..) && matches!(arg.get_action(), ArgAction::SetTrue))
        };
        let (mut positionals, mut folders, mut index) = (Vec::new(), Vec::new(), 1);
        while let Some(argument) = arguments.get(index) {
            let word = argument.to_string_lossy();
            let is_flag = word.starts_with('-')
                && word != "-"
                && !word.split('=').next().is_some_and(|name| name.contains(char::is_whitespace));
            let takes_the_next = is_flag
                && (["-p", "-o"].contains(&&*word)
                    || (word.len() > 2 && word.starts_with("--") && !word.contains('=') && !is_switch(&word)));
            match word.strip_prefix("--queries") {
                Some("") => folders.extend(arguments.get(index + 1).map(PathBuf::from)),
                Some(rest) => folders.extend(rest.strip_prefix('=').map(PathBuf::from)),
                None if !is_flag => positionals.push(index),
                None => {}
            }
            // A report's own switch is followed by another flag, not by a value.
            let is_followed_by_a_flag =
                arguments.get(index + 1).is_some_and(|next| next.to_string_lossy().starts_with("--"));
            index += 1 + usize::from(takes_the_next && !is_followed_by_a_flag);
        }
        match positionals[..] {
            [command, target, ..] if arguments[command] == "query" => {
                let report = load(&arguments.remove(target), &folders)?;
                Ok(Some(Self { report, given: Vec::new() }))
            }
            _ => Ok(None),
        }
    }

    pub fn add_flags(&self, query: Command) -> Command {
        let is_free =
            |name: &str| !INHERITED.contains(&name) && query.get_arguments().all(|arg| arg.get_long() != Some(name));
        let flags: Vec<Arg> =
            self.report.parameters.iter().filter(|parameter| is_free(&parameter.name)).map(flag).collect();
        let required =
            self.report.parameters.iter().filter(|parameter| parameter.is_required && parameter.default.is_empty());
        let usage: String =
            required.map(|parameter| format!(" --{} <{}>", parameter.name, value_name(parameter))).collect();
        let call = format!("relhist query {}{usage}", self.report.name);
        let own = query.get_arguments().filter(|arg| !arg.is_positional()).cloned();
        // A new command, so that the report's flags come first in its help.
        Command::new("query")
            .about(self.report.summary())
            .long_about(
                self.report
                    .help
                    .split("\n\n")
                    .map(|paragraph| paragraph.replace('\n', " "))
                    .collect::<Vec<_>>()
                    .join("\n\n"),
            )
            .override_usage(format!("{call} [OPTIONS]"))
            .after_help(format!("Example:\n  {call} -o result.xlsx"))
            .args(flags)
            .args(own)
            .arg(
                Arg::new("target").hide(true).value_parser(|_: &str| {
                    Err::<String, _>("give one report or statement, in quotes if it has spaces")
                }),
            )
    }

    pub fn read_flags(&mut self, matches: &ArgMatches) {
        for parameter in &self.report.parameters {
            let values = matches.try_get_many::<String>(&id_of(parameter)).ok().flatten().into_iter().flatten();
            self.given.extend(values.map(|value| (parameter.name.clone(), value.clone())));
        }
    }
}

fn load(target: &OsString, folders: &[PathBuf]) -> Result<Report> {
    let (word, path, catalog) = (target.to_string_lossy(), Path::new(target), catalog(folders)?);
    if word == "-" {
        let mut bytes = Vec::new();
        std::io::stdin().read_to_end(&mut bytes)?;
        return Report::from_bytes("-", "standard input", &bytes);
    }
    let is_one_word = !word.contains(|c: char| c.is_whitespace() || c == '(');
    match catalog.get(&word) {
        Some(report) => report,
        None if is_sql_file(path) && (is_one_word || path.exists()) => Report::read(path),
        None if is_one_word => Err(Error::usage(format!(
            "no report `{word}`{} (`relhist query` lists them)",
            advice(&word, &catalog.names())
        ))),
        None => Report::parse("SQL", "SQL", &word),
    }
}

fn id_of(parameter: &Parameter) -> String {
    format!(":{}", parameter.name)
}

fn value_name(parameter: &Parameter) -> String {
    parameter.value_type.name().replace("any", "value").replace("integer", "n").to_uppercase()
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
