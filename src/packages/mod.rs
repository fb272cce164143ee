//! Lock files, the packages in them, and where each package keeps its notes.

mod address;
mod bumps;
mod installed;
mod lock;
mod whereabouts;

use itertools::Itertools;

use self::address::locked_commit;
pub use self::bumps::{Bump, Step, bumps};
pub use self::lock::{Lock, LockKind};
pub use self::whereabouts::{Finder, Home, Override, Whereabouts};
use crate::named_enum::named_enum;
use crate::version::{Scheme, Version};

named_enum!(Ecosystem { Cargo = "cargo", Npm = "npm", Python = "python", Go = "go", Ruby = "ruby", Php = "php" });

impl Ecosystem {
    pub fn scheme(self) -> Scheme {
        match self {
            Self::Cargo | Self::Npm | Self::Go => Scheme::SemVer,
            Self::Python => Scheme::Pep440,
            Self::Ruby => Scheme::RubyGems,
            // Composer's `1.0.0-p2` is a patch, after 1.0.0.
            Self::Php => Scheme::Semantic,
        }
    }

    /// The one spelling of a name. Python's names ignore case, and any run of `-`, `_` and `.` is the same.
    pub fn normalize(self, name: &str) -> String {
        match self {
            Self::Python => name.split(['-', '_', '.']).filter(|word| !word.is_empty()).join("-").to_lowercase(),
            Self::Php => name.to_lowercase(),
            _ => name.to_owned(),
        }
    }
}

/// One version of one package, as a lock file pins it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Package {
    pub ecosystem: Ecosystem,
    pub name: String,
    /// As the lock file writes it, without a leading `v`. Where it gives only a commit, the start of that.
    pub version: String,
    /// Set if the package is locked to a commit and not to a release.
    pub commit: Option<String>,
    /// None where the lock file cannot say.
    pub is_direct: Option<bool>,
    /// The address of its repository, if the lock file gives one.
    pub repository: Option<String>,
}

impl Package {
    /// An empty `version` says that the file asks for the package without fixing one.
    pub fn new(ecosystem: Ecosystem, name: &str, version: &str, is_direct: Option<bool>) -> Self {
        let version = version.strip_prefix('v').filter(|rest| rest.starts_with(char::is_numeric)).unwrap_or(version);
        let (name, version) = (ecosystem.normalize(name), version.to_owned());
        Self { ecosystem, name, version, commit: None, repository: None, is_direct }
    }

    pub fn at_commit(self, repository: Option<&str>, commit: &str) -> Self {
        // Where a package has no version, a lock file may put its address in that place.
        let version =
            if self.version.is_empty() || self.version.contains(':') { format!("{commit:.12}") } else { self.version };
        Self { version, commit: Some(commit.to_owned()), repository: repository.map(str::to_owned), ..self }
    }

    /// Takes the repository and the commit from `source`, if that address names them.
    pub fn with_source(self, source: &str) -> Self {
        match locked_commit(source) {
            Some((repository, commit)) => self.at_commit(Some(&repository), commit),
            None => self,
        }
    }

    /// The name without the major version that Go puts at its end, as `/v2` or on gopkg.in `.v2`.
    pub fn family(&self) -> &str {
        let mark = if self.name.starts_with("gopkg.in/") { ".v" } else { "/v" };
        match self.name.rsplit_once(mark) {
            Some((family, major)) if self.ecosystem == Ecosystem::Go && major.parse::<u32>().is_ok() => family,
            _ => &self.name,
        }
    }

    /// The version as tags and changelogs write it, which is without build metadata such as `+incompatible`.
    pub fn release(&self) -> &str {
        self.version.split('+').next().unwrap_or_default()
    }

    /// None for a branch, an address or a bare commit.
    pub fn parsed(&self) -> Option<Version> {
        let is_bare_commit = self.commit.as_ref().is_some_and(|commit| format!("{commit:.12}") == self.version);
        Version::parse(self.release(), self.ecosystem.scheme()).filter(|_| !is_bare_commit)
    }

    /// The commit that a Go pseudo-version names. Such a version has its place among the releases, as a tag's has.
    pub fn named_commit(&self) -> Option<&str> {
        self.commit.as_deref().filter(|_| self.ecosystem == Ecosystem::Go)
    }

    /// Major, minor and patch; 0 for any that is not written.
    pub fn numbers(&self) -> [u64; 3] {
        leading_numbers(&self.version)
    }
}

pub fn leading_numbers(version: &str) -> [u64; 3] {
    let version = version.split_once('!').map_or(version, |(_epoch, rest)| rest);
    let dotted = version.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
    let mut numbers = dotted.split('.').map(|digits| digits.parse().unwrap_or(0));
    std::array::from_fn(|_| numbers.next().unwrap_or(0))
}
