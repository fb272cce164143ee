//! What the store knows a source by.

use std::fmt;
use std::path::{Path, PathBuf};

/// Where a source is, without any secret. Its text is stored in `sources.locator`, and reads back as the same value.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Locator {
    Stdin,
    /// Absolute, or relative to `relhist.toml`.
    File(PathBuf),
    Url(String),
    /// `OWNER/REPO`
    GitHub(String),
    /// A repository's path or URL.
    Git(String),
}

impl Locator {
    pub fn is_git(&self) -> bool {
        matches!(self, Self::Git(_))
    }

    pub fn parse(text: &str) -> Self {
        match text.split_once(':') {
            Some(("http" | "https", _)) => Self::Url(text.to_owned()),
            Some(("github", repository)) => Self::GitHub(repository.to_owned()),
            Some(("git", address)) => Self::Git(address.to_owned()),
            _ if text == "-" => Self::Stdin,
            _ => Self::File(text.into()),
        }
    }

    /// A name that is not Unicode is stored with replacement characters, so it is known by those from the start.
    pub fn of_file(path: &Path) -> Self {
        Self::File(path.display().to_string().into())
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    pub fn is_within(&self, folder: &Path) -> bool {
        self.file().is_some_and(|file| super::paths::is_within(file, folder))
    }

    /// That of a file or a repository that is known from `relhist.toml`'s folder. A repository's URL may pass for one.
    pub fn relative_path(&self) -> Option<&Path> {
        let path = if let Self::Git(place) = self { Path::new(place) } else { self.file()? };
        path.is_relative().then_some(path)
    }

    pub fn is_same_kind(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => formatter.write_str("-"),
            Self::File(path) => path.display().fmt(formatter),
            Self::Url(url) => formatter.write_str(url),
            Self::GitHub(repository) => write!(formatter, "github:{repository}"),
            Self::Git(address) => write!(formatter, "git:{address}"),
        }
    }
}
