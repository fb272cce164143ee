//! How one source is to be read.

use regex::Regex;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::config::Source;
use crate::decode::encoding_named;
use crate::error::{Error, Result};
use crate::packages::Ecosystem;
use crate::parse::{self, Format};
use crate::secrets;
use crate::sources::advisories::parse_package;
use crate::sources::git::Selection;
use crate::store::StoredSource;
use crate::suggest::advice;
use crate::version::{Scheme, Version};

const DEFAULT_MAX_SIZE: u64 = 64 << 20;

/// Kept as JSON beside a source's bytes, so a field may be added but never renamed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub file_name: String,
    pub project: Option<String>,
    pub release: Option<String>,
    pub input_format: Option<String>,
    pub encoding: Option<String>,
    pub version_pattern: Option<String>,
    pub priority: Option<i64>,
    // Later fields are left out when they are not set, so that a stored source does not seem to have other options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version_scheme: Option<String>,
    /// The address that bare references link to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// Which part of a git repository is meant.
    #[serde(skip_serializing_if = "Selection::is_whole")]
    pub selection: Selection,
    /// What the project is published as, which leads to its advisories.
    #[serde(skip)]
    pub packages: Vec<(Ecosystem, String)>,
    #[serde(skip)]
    pub max_size: Option<u64>,
}

impl Options {
    /// `flags` fill in what `own` does not set.
    pub fn given(own: &Source, flags: &Source) -> Result<Self> {
        let text = |field: fn(&Source) -> &Option<String>| field(own).clone().or_else(|| field(flags).clone());
        let size = |text: String| {
            parse_size::parse_size(&text).map_err(|_| Error::usage(format!("`{text}` is no size; write it like 64MiB")))
        };
        let packages = if own.package.is_empty() { &flags.package } else { &own.package };
        Ok(Self {
            file_name: String::new(),
            project: text(|it| &it.project),
            release: text(|it| &it.release),
            input_format: text(|it| &it.input_format),
            encoding: text(|it| &it.encoding),
            version_pattern: text(|it| &it.version_pattern),
            priority: own.priority.or(flags.priority),
            version_scheme: text(|it| &it.version_scheme),
            repository: own.repository.clone(),
            selection: Selection {
                path: text(|it| &it.path),
                tag_prefix: text(|it| &it.tag_prefix),
                ..Selection::default()
            },
            packages: packages.iter().map(|package| parse_package(package)).collect::<Result<_>>()?,
            max_size: text(|it| &it.max_size).map(size).transpose()?,
        })
    }

    pub fn max_size(&self) -> u64 {
        self.max_size.unwrap_or(DEFAULT_MAX_SIZE)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn from_json(json: &str) -> Result<Self> {
        serde_json::from_str(json).map_err(|error| Error::failed(format!("its kept options cannot be read: {error}")))
    }

    /// Those that the row was last read with.
    pub fn of(row: &StoredSource) -> Option<Self> {
        Self::from_json(row.options.as_deref()?).ok()
    }

    /// What makes two readings of one locator different sources. Other options only change how a source is read.
    pub fn identity(&self) -> [Option<String>; 4] {
        let Selection { path, tag_prefix, package, .. } = &self.selection;
        [self.project.as_deref().map(str::to_ascii_lowercase), path.clone(), tag_prefix.clone(), package.clone()]
    }

    /// What might help when no release is found in this format.
    pub fn advice_for(&self, format: Format) -> &'static str {
        match format {
            Format::Github => "the list has no published release whose tag holds a version",
            Format::Relnotes => "name the version with --release",
            _ if self.release.is_some() => "there is no entry in it",
            _ if self.version_pattern.is_some() => "no heading matches --version-pattern",
            _ => {
                "if it is one release's notes, give --release VERSION; if its headings are unusual, --version-pattern; \
                 if it is a log of commits, read its repository as git:PATH"
            }
        }
    }

    pub fn validate(&self) -> Result<()> {
        if self.project.as_ref().is_some_and(|name| name.trim().is_empty()) {
            return Err(Error::usage("the project's name is empty"));
        }
        let is_web_address = |address: &str| {
            Url::parse(address).is_ok_and(|url| ["http", "https"].contains(&url.scheme()))
                && secrets::clean(address) == address
        };
        if !self.repository.as_deref().is_none_or(is_web_address) {
            return Err(Error::usage(
                "`repository` takes an address such as https://example.org/acme/lamp, with no user, password or token",
            ));
        }
        self.encoding.as_deref().map(encoding_named).transpose()?;
        self.for_parser().map(drop)
    }

    pub fn for_parser(&self) -> Result<parse::Options<'_>> {
        let format = |name: &str| {
            Format::from_name(name)
                .ok_or_else(|| Error::usage(format!("unknown input format `{name}`{}", advice(name, Format::NAMES))))
        };
        let release = |text: &str| {
            Version::parse(text, Scheme::Semantic).ok_or_else(|| {
                Error::usage(format!("--release takes a version such as 1.2.0, or Unreleased, not `{text}`"))
            })
        };
        let pattern =
            |text: &str| Regex::new(text).map_err(|error| Error::usage(format!("--version-pattern: {error}")));
        let scheme = |name: &str| {
            Scheme::from_name(name)
                .ok_or_else(|| Error::usage(format!("unknown version scheme `{name}`{}", advice(name, Scheme::NAMES))))
        };
        Ok(parse::Options {
            file_name: &self.file_name,
            format: self.input_format.as_deref().map(format).transpose()?,
            release: self.release.as_deref().map(release).transpose()?,
            version_pattern: self.version_pattern.as_deref().map(pattern).transpose()?,
            version_scheme: self.version_scheme.as_deref().map(scheme).transpose()?,
        })
    }
}
