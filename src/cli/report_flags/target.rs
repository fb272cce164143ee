//! Finds what `query` is asked to run. Its flags depend on that, so it comes before clap can parse.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{ArgAction, Command};

use crate::error::{Error, Result};
use crate::query::{Catalog, Report, is_sql_file};
use crate::suggest::advice;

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
