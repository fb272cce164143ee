//! Loads what `query` is asked to run.

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::cli::console;
use crate::cli::location::Location;
use crate::error::{Error, Result};
use crate::query::{Catalog, Provenance, Report, is_sql_file};
use crate::suggest::advice;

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
