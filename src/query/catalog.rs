//! The saved reports: ours, and those in the user's folders.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::report::{Provenance, Report};
use crate::error::{Error, Result};

/// The files of `queries/`, which `build.rs` puts into the program, as `(name, text)`.
const REPORTS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/reports.rs"));

enum Place {
    BuiltIn(&'static str),
    File(PathBuf),
}

/// A report is read only when it is asked for, so a broken one disables no other.
pub struct Catalog(BTreeMap<String, Place>);

impl Catalog {
    /// A user's report hides ours of the same name, and an earlier folder a later one.
    pub fn new(folders: &[PathBuf]) -> Result<Self> {
        let mut places: BTreeMap<String, Place> =
            REPORTS.iter().map(|&(name, text)| (name.to_owned(), Place::BuiltIn(text))).collect();
        for folder in folders.iter().rev() {
            let unreadable =
                |error| Error::failed(format!("cannot list this folder of reports: {error}")).at(folder.display());
            for entry in fs::read_dir(folder).map_err(unreadable)? {
                let path = entry.map_err(unreadable)?.path();
                if is_sql_file(&path) && !name_of(&path).starts_with('.') {
                    places.insert(name_of(&path), Place::File(path));
                }
            }
        }
        Ok(Self(places))
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.keys().map(String::as_str).collect()
    }

    pub fn get(&self, name: &str) -> Option<Result<Report>> {
        self.0.get(name).map(|place| match place {
            Place::BuiltIn(text) => Report::parse(name, name, text),
            Place::File(path) => Report::from_file(path),
        })
    }

    /// In order of name, and with the name.
    pub fn all(&self) -> impl Iterator<Item = (&str, Result<Report>)> {
        self.0.keys().filter_map(|name| Some((name.as_str(), self.get(name)?)))
    }
}

impl Report {
    pub fn from_file(path: &Path) -> Result<Self> {
        let bytes =
            fs::read(path).map_err(|error| Error::failed(format!("cannot be read: {error}")).at(path.display()))?;
        Self::from_bytes(Provenance::File, &name_of(path), &path.display().to_string(), &bytes)
    }

    pub fn from_bytes(provenance: Provenance, name: &str, origin: &str, bytes: &[u8]) -> Result<Self> {
        match encoding_rs::UTF_8.decode(bytes) {
            (_, _, true) => Err(Error::failed("is not UTF-8 text; save it as UTF-8").at(origin)),
            (text, ..) => Self::read(provenance, name, origin, &text.replace("\r\n", "\n").replace('\r', "\n")),
        }
    }
}

pub fn is_sql_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sql"))
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
