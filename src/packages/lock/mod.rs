//! Reads lock files. Each format has a reader that turns text into packages, and leaves out the project's own.
//!
//! The text has been cleaned of passwords by then, so a reader may quote it.

mod bundler;
mod composer;
mod go;
mod node;
mod requirements;
mod toml;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Ecosystem, Package};
use crate::error::{Error, Result};
use crate::named_enum::named_enum;
use crate::secrets;
use crate::sources::read::cannot_read;

/// The largest real lock files have a few MiB.
const MAX_MIB: usize = 64;

named_enum!(
    /// Named by its usual file name.
    LockKind {
        Cargo = "Cargo.lock",
        Npm = "package-lock.json",
        Pnpm = "pnpm-lock.yaml",
        Yarn = "yarn.lock",
        Uv = "uv.lock",
        Poetry = "poetry.lock",
        Requirements = "requirements.txt",
        Go = "go.mod",
        Bundler = "Gemfile.lock",
        Composer = "composer.lock",
    }
);

impl LockKind {
    /// By the file's name, which may have more before it, as `old-Cargo.lock` has.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?.to_lowercase();
        let ends_in =
            |usual: &str| name.strip_suffix(usual).is_some_and(|before| !before.ends_with(char::is_alphabetic));
        let is_in_requirements = path.parent().is_some_and(|folder| folder.ends_with("requirements"))
            && !crate::sources::folder::is_named_as_a_changelog(path);
        match Self::NAMES.iter().find(|usual| ends_in(&usual.to_lowercase())) {
            Some(usual) => Self::from_name(usual),
            None if ends_in("npm-shrinkwrap.json") => Some(Self::Npm),
            None if ends_in("gems.locked") => Some(Self::Bundler),
            None if name.ends_with(".txt") && (name.starts_with("requirements") || is_in_requirements) => {
                Some(Self::Requirements)
            }
            None => None,
        }
    }

    pub fn ecosystem(self) -> Ecosystem {
        self.traits().0
    }

    /// The command that puts the locked packages where relhist looks for them.
    pub fn install_command(self, path: &Path) -> String {
        self.traits().1.replace("FILE", &path.to_string_lossy())
    }

    /// The reader is None for the one kind that may include other files.
    fn traits(self) -> (Ecosystem, &'static str, Option<Reader>) {
        match self {
            Self::Cargo => (Ecosystem::Cargo, "cargo fetch", Some(toml::read_cargo)),
            Self::Npm => (Ecosystem::Npm, "npm ci --ignore-scripts", Some(node::read_npm)),
            Self::Pnpm => (Ecosystem::Npm, "pnpm install --ignore-scripts", Some(node::read_pnpm)),
            Self::Yarn => (Ecosystem::Npm, "yarn install", Some(node::read_yarn)),
            Self::Uv => (Ecosystem::Python, "uv sync", Some(toml::read_uv)),
            Self::Poetry => (Ecosystem::Python, "poetry install", Some(toml::read_poetry)),
            Self::Requirements => (Ecosystem::Python, "pip install -r FILE", None),
            Self::Go => (Ecosystem::Go, "go mod download", Some(go::read)),
            Self::Bundler => (Ecosystem::Ruby, "bundle install", Some(bundler::read)),
            Self::Composer => (Ecosystem::Php, "composer install --no-scripts", Some(composer::read)),
        }
    }
}

type Reader = fn(&str) -> Result<Vec<Package>>;

#[derive(Debug)]
pub struct Lock {
    pub path: PathBuf,
    pub kind: LockKind,
    /// By name, with each version once.
    pub packages: Vec<Package>,
    /// The names that the file asks for without fixing their version.
    pub unpinned: BTreeSet<String>,
}

/// Gives a file's bytes. A `requirements.txt` may include other files, so one read is not always enough.
type Load<'a> = &'a dyn Fn(&Path) -> Result<Vec<u8>>;

impl Lock {
    /// Errors leave it to the caller to name the file.
    pub fn read(path: &Path, kind: LockKind) -> Result<Self> {
        Self::read_with(path, kind, &|path| {
            let mut bytes = Vec::new();
            let read = File::open(path).and_then(|file| file.take((MAX_MIB << 20) as u64 + 1).read_to_end(&mut bytes));
            read.map(|_| bytes).map_err(cannot_read)
        })
    }

    pub fn read_with(path: &Path, kind: LockKind, load: Load) -> Result<Self> {
        let text_of = |path: &Path| load(path).and_then(|bytes| text(&bytes));
        // No tool writes an empty file, and every package of the other one would look added or removed.
        let text = Some(text_of(path)?).filter(|text| !text.trim().is_empty()).ok_or_else(|| broken("it is empty"))?;
        let listed = kind.traits().2.map_or_else(|| requirements::read(path, &text, &text_of), |read| read(&text))?;
        let (open, packages): (Vec<_>, Vec<_>) = listed.into_iter().partition(|package| package.version.is_empty());
        let pinned: BTreeSet<&String> = packages.iter().map(|package| &package.name).collect();
        let unpinned = open.into_iter().map(|package| package.name).filter(|name| !pinned.contains(name)).collect();
        Ok(Self { path: path.to_owned(), kind, packages: each_once(packages), unpinned })
    }

    /// What the file leaves in doubt.
    pub fn warning(&self) -> Option<String> {
        let names: Vec<&str> = self.unpinned.iter().map(String::as_str).collect();
        match (names.is_empty(), self.packages.is_empty()) {
            (false, _) => Some(format!("left out, since no version is fixed: {}", names.join(", "))),
            (true, true) => Some(format!("{} lists no package; is it cut off?", self.path.display())),
            (true, false) => None,
        }
    }
}

fn text(bytes: &[u8]) -> Result<String> {
    if bytes.len() > MAX_MIB << 20 {
        return Err(Error::failed(format!("larger than the limit of {MAX_MIB} MiB for a lock file")));
    }
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    match text.lines().position(|line| line.starts_with("<<<<<<< ")) {
        Some(index) => Err(Error::failed("a merge conflict is not resolved").on_line(index + 1)),
        None => Ok(secrets::clean(&text)),
    }
}

/// A version that stands in several places is direct if it is so in any, and else may be if it may be in any.
fn each_once(mut packages: Vec<Package>) -> Vec<Package> {
    packages.sort();
    packages.dedup_by(|later, kept| {
        let is_same = (&later.name, &later.version, &later.commit) == (&kept.name, &kept.version, &kept.commit);
        if is_same {
            kept.is_direct = later.is_direct.filter(|&is_direct| is_direct).or(kept.is_direct);
        }
        is_same
    });
    packages
}

fn broken(cause: impl Display) -> Error {
    Error::failed(format!("cannot be read as a lock file: {cause}"))
}

fn cut_off(sign: impl Display) -> Error {
    broken(format_args!("{sign}; is the file cut off?"))
}

/// A newer format may mean something else by the same keys, so it is refused.
fn check_format(written: &str, newest: u32) -> Result<()> {
    match written.split('.').next().and_then(|major| major.parse::<u32>().ok()) {
        Some(major) if major <= newest => Ok(()),
        Some(_) => Err(Error::failed(format!(
            "lock file version {written} is newer than this relhist reads (up to {newest}); upgrade relhist"
        ))),
        None => Err(broken(format_args!("`{written}` is no format version"))),
    }
}

/// What is left of a file that was cut off is often well formed, and the lost packages would look removed. Files are
/// sorted by name, so a cut shows in a package that is needed and would stand after the last one.
fn check_not_cut_off<'a>(
    listed: impl Iterator<Item = &'a str>,
    mut needed: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let last = listed.max();
    let lost = needed.find(|&name| Some(name) > last);
    lost.map_or(Ok(()), |name| Err(cut_off(format_args!("`{name}` is needed but not listed"))))
}

#[cfg(test)]
mod tests;
