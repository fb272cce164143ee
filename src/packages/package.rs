//! One version of one package, as a lock file pins it.

use crate::named_enum::named_enum;
use crate::version::{Scheme, Version};

named_enum!(Ecosystem { Cargo = "cargo", Npm = "npm", Python = "python", Go = "go", Ruby = "ruby", Php = "php" });

impl Ecosystem {
    pub fn scheme(self) -> Scheme {
        match self {
            Self::Cargo | Self::Npm | Self::Go => Scheme::SemVer,
            Self::Python => Scheme::Pep440,
            // `1.0.0.beta2` is before 1.0.0, and Composer's `1.0.0-p2` after it.
            Self::Ruby | Self::Php => Scheme::Semantic,
        }
    }

    /// The one spelling of a name. Python's names ignore case, and any run of `-`, `_` and `.` is the same.
    pub fn normalize(self, name: &str) -> String {
        match self {
            Self::Python => {
                let words: Vec<&str> = name.split(['-', '_', '.']).filter(|word| !word.is_empty()).collect();
                words.join("-").to_lowercase()
            }
            _ => name.to_owned(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Package {
    pub name: String,
    /// As the lock file writes it, without a leading `v`.
    pub version: String,
    /// Set if the package is locked to a commit and not to a release.
    pub commit: Option<String>,
    /// The address that the lock file gives for that commit.
    pub repository: Option<String>,
    /// None where the lock file cannot say.
    pub is_direct: Option<bool>,
}

impl Package {
    pub fn new(name: impl Into<String>, version: &str, is_direct: Option<bool>) -> Self {
        let version = version.strip_prefix('v').unwrap_or(version).to_owned();
        Self { name: name.into(), version, commit: None, repository: None, is_direct }
    }

    /// Takes the repository and the commit from `source`, if it is a git address with the commit after `#`.
    pub fn with_source(self, source: &str) -> Self {
        let Some((address, fragment)) = source.split_once('#') else { return self };
        let commit = fragment.strip_prefix("commit=");
        if commit.is_none() && !address.starts_with("git") {
            return self;
        }
        Self { commit: Some(commit.unwrap_or(fragment).to_owned()), repository: Some(address.to_owned()), ..self }
    }

    /// The version as tags and changelogs write it, which is without build metadata such as `+incompatible`.
    pub fn release(&self) -> &str {
        self.version.split('+').next().unwrap_or_default()
    }

    pub fn parsed(&self) -> Option<Version> {
        // Only SemVer has a hyphen. Without one, Python's order is right for all.
        Version::parse(self.release(), if self.release().contains('-') { Scheme::SemVer } else { Scheme::Pep440 })
    }

    /// The commit that a Go pseudo-version names. Such a version has its place among the releases, as a tag's has.
    pub fn named_commit(&self) -> Option<&str> {
        self.commit.as_deref().filter(|commit| self.release().ends_with(commit))
    }

    /// Major, minor and patch; 0 for any that is not written.
    pub fn numbers(&self) -> [u64; 3] {
        leading_numbers(&self.version)
    }
}

pub fn leading_numbers(version: &str) -> [u64; 3] {
    let dotted = version.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
    let mut numbers = dotted.split('.').map(|digits| digits.parse().unwrap_or(0));
    std::array::from_fn(|_| numbers.next().unwrap_or(0))
}
