//! The command line: one file a command, and the one place where errors become exit codes.

mod check;
mod command_line;
mod completions;
mod console;
mod deps;
mod explain;
mod ingest;
mod ingest_log;
mod location;
mod query;
mod remove;
mod results;
mod schema;
mod search;
mod shell;
mod status;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::location::Location;
use crate::error::{ErrorKind, Result};

/// Turns changelogs into one SQLite file and answers questions about release history
#[derive(Parser)]
#[command(
    name = "relhist",
    version,
    max_term_width = 110,
    after_help = "Examples:
  relhist ingest kubernetes/CHANGELOG
  relhist query upgrade --from 1.25.9 --to 1.28.4
  relhist search kube-proxy --kind fix
  relhist deps Cargo.lock --against main"
)]
struct Cli {
    #[command(flatten)]
    location: Location,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Ingest(ingest::Args),
    Query(Box<query::Args>),
    Search(search::Args),
    Deps(deps::Args),
    Shell(shell::Args),
    Schema(schema::Args),
    Explain(explain::Args),
    Status(status::Args),
    Check(check::Args),
    Remove(remove::Args),
    Completions(completions::Args),
    Man(completions::ManArgs),
}

fn program() -> clap::Command {
    // Deferred, so that the other commands do not read `search.sql`.
    Cli::command().mut_subcommand("search", |search| search.defer(search::with_filter_flags))
}

pub fn run(arguments: Vec<OsString>) -> ExitCode {
    let Err(error) = dispatch(arguments) else { return ExitCode::SUCCESS };
    if error.needs_showing() {
        console::error(&error.message);
    }
    ExitCode::from(match error.kind {
        ErrorKind::PipeClosed => 0,
        ErrorKind::Failed | ErrorKind::Sql => 1,
        ErrorKind::Usage => 2,
        ErrorKind::TryLater => 75,
        ErrorKind::Interrupted => 130,
    })
}

fn dispatch(arguments: Vec<OsString>) -> Result<()> {
    let Some(cli) = command_line::parse(&arguments, None)? else { return Ok(()) };
    match cli.command {
        Command::Ingest(args) => args.run(&cli.location),
        Command::Query(args) => args.run(&cli.location, None),
        Command::Search(args) => args.run(&cli.location),
        Command::Deps(args) => args.run(&cli.location),
        Command::Shell(args) => args.run(&cli.location),
        Command::Schema(args) => args.run(&cli.location),
        Command::Explain(args) => args.run(&cli.location),
        Command::Status(args) => args.run(&cli.location),
        Command::Check(args) => args.run(&cli.location),
        Command::Remove(args) => args.run(&cli.location),
        Command::Completions(args) => args.run(&cli.location, program()),
        Command::Man(args) => args.run(program()),
    }
}
