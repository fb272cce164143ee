//! Parses a command line on which `query` may have the flags of a report.
//!
//! Which flags those are depends on the report, so clap reads the line twice: first with a `query` that takes any
//! flag, to find the report, and then with that report's flags.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::{ContextKind, ErrorKind as ClapErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, value_parser};

use super::flags;
use super::target::{self, Target};
use crate::cli::location::Location;
use crate::error::{Error, ErrorKind, Result};

pub struct CommandLine {
    pub matches: ArgMatches,
    /// None for another command, and for `query` alone.
    pub target: Option<Target>,
}

impl CommandLine {
    /// None if help or the version was asked for, and shown.
    ///
    /// `program` has the subcommand `query`. Without a `location`, the line's own `--db` and `--config` give it.
    pub fn parse(program: Command, words: &[OsString], location: Option<&Location>) -> Result<Option<Self>> {
        let (matches, allows_dashes) = match read_leniently(&program, words) {
            Ok(outcome) => outcome,
            Err(error) if error.kind() == ClapErrorKind::UnknownArgument => return show(&error),
            // Help, and the usage in an error, must describe the real `query`.
            Err(_) => return Self::without_target(program, words),
        };
        let Some(query) = matches.subcommand_matches("query") else { return Ok(Some(Self { matches, target: None })) };
        let Some(name) = query.get_one::<OsString>("target") else { return Self::without_target(program, words) };
        let folders: Vec<PathBuf> =
            query.get_many::<OsString>("queries").into_iter().flatten().map(Into::into).collect();
        let own_location = Location::from_arg_matches(&matches).map_err(|error| Error::usage(error.to_string()))?;
        let report = target::load(name, &target::catalog(location.unwrap_or(&own_location), &folders)?)?;

        let program = program.mut_subcommand("query", |query| {
            flags::command_for(&report, &query).mut_arg("target", |target| target.allow_hyphen_values(allows_dashes))
        });
        match program.try_get_matches_from(words) {
            Ok(matches) => {
                let given = matches.subcommand_matches("query").map(|query| flags::values(&report, query));
                Ok(Some(Self { matches, target: Some(Target { report, given: given.unwrap_or_default() }) }))
            }
            Err(error) => show(&error),
        }
    }

    fn without_target(program: Command, words: &[OsString]) -> Result<Option<Self>> {
        match program.try_get_matches_from(words) {
            Ok(matches) => Ok(Some(Self { matches, target: None })),
            Err(error) => show(&error),
        }
    }
}

fn show(outcome: &clap::Error) -> Result<Option<CommandLine>> {
    let printed = outcome.print();
    if outcome.use_stderr() { Err(Error::shown(ErrorKind::Usage)) } else { Ok(printed.map(|()| None)?) }
}

/// Each flag that clap does not know is added to `query`, until the whole line is read.
/// Also says whether the target starts with dashes, as SQL does that starts with a comment.
fn read_leniently(program: &Command, words: &[OsString]) -> Result<(ArgMatches, bool), clap::Error> {
    let mut program = program.clone().mut_subcommand("query", |query| lenient(&query));
    let (mut met, mut allows_dashes) = (Vec::new(), false);
    loop {
        let error = match program.clone().try_get_matches_from(words) {
            Ok(matches) => return Ok((matches, allows_dashes)),
            Err(error) => error,
        };
        let unknown = error.get(ContextKind::InvalidArg).filter(|_| error.kind() == ClapErrorKind::UnknownArgument);
        let unknown = unknown.map(ToString::to_string).filter(|word| !met.contains(word)).unwrap_or_default();
        let is_known = |query: &Command, name| query.get_arguments().any(|arg| arg.get_long() == Some(name));
        program = match unknown.strip_prefix("--") {
            Some(text) if text.contains(char::is_whitespace) => {
                allows_dashes = true;
                program.mut_subcommand("query", |query| query.mut_arg("target", |it| it.allow_hyphen_values(true)))
            }
            Some(name) if flags::can_be_a_flag(name) => program.mut_subcommand("query", |query| {
                if is_known(&query, name) { query } else { query.arg(any_value(&unknown).long(name.to_owned())) }
            }),
            _ => return Err(error),
        };
        met.push(unknown);
    }
}

/// `query` with no demands on its flags' values, since the report may have its own use for one of those flags.
fn lenient(query: &Command) -> Command {
    let flags = query.get_arguments().filter(|arg| !arg.is_positional()).map(|arg| {
        any_value(arg.get_id().as_str())
            .long(arg.get_long().unwrap_or_default().to_owned())
            .short(arg.get_short())
            .require_equals(!arg.get_action().takes_values())
    });
    Command::new("query")
        .override_usage("relhist query [OPTIONS] [REPORT|SQL|FILE]")
        .disable_help_flag(true)
        .arg(Arg::new("help").short('h').long("help").action(ArgAction::Count))
        .args(flags)
        .arg(Arg::new("target").index(1).value_parser(value_parser!(OsString)))
        .arg(Arg::new("surplus").index(2).value_parser(value_parser!(OsString)).action(ArgAction::Append))
}

fn any_value(id: &str) -> Arg {
    Arg::new(id.to_owned())
        .num_args(0..=1)
        .value_parser(value_parser!(OsString))
        .allow_negative_numbers(true)
        .action(ArgAction::Append)
}
