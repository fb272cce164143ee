//! Reads lock files. Each format has a reader that turns text into packages, and leaves out the project's own.

mod cargo;
mod go;
mod npm;
mod pnpm;
mod python;
mod requirements;
mod syntax;
mod yarn;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::package::{Ecosystem, Package};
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
            None if name.ends_with(".txt") && (name.starts_with("requirements") || is_in_requirements) => {
                Some(Self::Requirements)
            }
            None => None,
        }
    }

    pub fn unknown(path: &Path) -> Error {
        let known = Self::NAMES.join(", ");
        Error::failed(format!("not a lock file that relhist knows by its name; it reads {known}")).at(path.display())
    }

    pub fn ecosystem(self) -> Ecosystem {
        match self {
            Self::Cargo => Ecosystem::Cargo,
            Self::Npm | Self::Pnpm | Self::Yarn => Ecosystem::Npm,
            Self::Uv | Self::Poetry | Self::Requirements => Ecosystem::Python,
            Self::Go => Ecosystem::Go,
        }
    }

    /// The command that puts the locked packages where relhist looks for them.
    pub fn install_command(self, path: &Path) -> String {
        match self {
            Self::Cargo => "cargo fetch".to_owned(),
            Self::Npm => "npm ci --ignore-scripts".to_owned(),
            Self::Pnpm => "pnpm install --ignore-scripts".to_owned(),
            Self::Yarn => "yarn install".to_owned(),
            Self::Uv => "uv sync".to_owned(),
            Self::Poetry => "poetry install".to_owned(),
            Self::Requirements => format!("pip install -r {}", path.display()),
            Self::Go => "go mod download".to_owned(),
        }
    }
}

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
        let mut unpinned = BTreeSet::new();
        let whole = |reader: fn(&str) -> Result<Vec<Package>>| reader(&text_of(path)?);
        let packages = match kind {
            LockKind::Cargo => whole(cargo::read),
            LockKind::Npm => whole(npm::read),
            LockKind::Pnpm => whole(pnpm::read),
            LockKind::Yarn => whole(yarn::read),
            LockKind::Uv => whole(python::read_uv),
            LockKind::Poetry => whole(python::read_poetry),
            LockKind::Go => whole(go::read),
            LockKind::Requirements => requirements::read(path, &text_of, &mut unpinned),
        }?;
        Ok(Self { path: path.to_owned(), kind, packages: each_once(packages), unpinned })
    }

    pub fn unpinned_warning(&self) -> Option<String> {
        let names: Vec<&str> = self.unpinned.iter().map(String::as_str).collect();
        (!names.is_empty()).then(|| format!("left out, since no `==` fixes their version: {}", names.join(", ")))
    }
}

fn text(bytes: &[u8]) -> Result<String> {
    if bytes.len() > MAX_MIB << 20 {
        return Err(Error::failed(format!("larger than the limit of {MAX_MIB} MiB for a lock file")));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    match text.lines().position(|line| line.starts_with("<<<<<<< ")) {
        Some(index) => Err(Error::failed("a merge conflict is not resolved").on_line(index + 1)),
        None => Ok(secrets::clean(&text)),
    }
}

/// A version that stands in several places is direct if it is so in any.
fn each_once(mut packages: Vec<Package>) -> Vec<Package> {
    packages.sort();
    packages.dedup_by(|later, kept| {
        let is_same = (&later.name, &later.version, &later.commit) == (&kept.name, &kept.version, &kept.commit);
        if is_same {
            kept.is_direct = kept.is_direct.max(later.is_direct);
        }
        is_same
    });
    packages
}

#[cfg(test)]
mod tests;
