//! Parses a command line on which `query` may have the flags of a report.
//!
//! Which flags those are depends on the report, so clap reads the line twice: first with a `query` that takes every
//! flag on the line, to find the report, and then with that report's flags.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, value_parser};

use super::location::Location;
use super::query::{catalog, flags, load};
use super::{Cli, program};
use crate::error::{Error, ErrorKind, Result};
use crate::query::Report;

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
            let parsed = with_query(&|query| flags::command_for(&report, &query)).try_get_matches_from(words);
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
            args.params.splice(..0, flags::values(flags::flagged(&report), matches));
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
        .args(names.iter().filter(|name| flags::can_be_a_flag(name)).map(flag))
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
