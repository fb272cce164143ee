//! `relhist.toml`.

use std::fs;
use std::path::{Path, PathBuf};

use ::toml::Spanned;
use clap::builder::PossibleValuesParser;
use serde::{Deserialize, Deserializer, de};

use crate::error::{Error, Result};
use crate::packages::Override;
use crate::parse::Format;
use crate::reconcile::{Correction, Organisation, Person, Settings, UserTopic};
use crate::sources::toml;
use crate::version::Scheme;

const DEFAULT_NAME: &str = "relhist.toml";

pub struct Config {
    pub path: PathBuf,
    pub db: Option<PathBuf>,
    /// A folder of the user's own reports.
    pub queries: Option<PathBuf>,
    advisories: Option<String>,
    /// Where to find the notes of locked packages.
    pub packages: Vec<Override>,
    pub settings: Settings,
    /// The line that each of the settings' people and corrections starts on.
    pub person_lines: Vec<u32>,
    pub correction_lines: Vec<u32>,
    /// Each with the line that it starts on.
    pub sources: Vec<(usize, Source)>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    db: Option<PathBuf>,
    queries: Option<PathBuf>,
    advisories: Option<String>,
    source: Vec<Spanned<Source>>,
    package: Vec<Override>,
    person: Vec<Spanned<Person>>,
    correction: Vec<Spanned<Correction>>,
    organisation: Vec<Spanned<Organisation>>,
    topic: Vec<Spanned<UserTopic>>,
}

/// A `[[source]]` table, whose keys are also the flags of `ingest`. They may be spelled with `-` or `_`.
#[derive(Deserialize, clap::Args)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Source {
    #[arg(skip)]
    #[serde(deserialize_with = "one_or_many")]
    pub from: Vec<String>,
    #[arg(skip)]
    pub repository: Option<String>,

    /// The project's name [default: what the source declares, else its folder]
    #[arg(long, value_name = "NAME")]
    pub project: Option<String>,

    /// The version of notes that have no version heading
    #[arg(long, value_name = "VERSION")]
    pub release: Option<String>,

    /// Read the sources as this format [default: detected]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Format::NAMES))]
    #[serde(alias = "input_format")]
    pub input_format: Option<String>,

    /// The sources' encoding, such as windows-1252 [default: UTF-8, or what a byte order mark says]
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<String>,

    /// Releases are the headings that match; the first group is the version
    #[arg(long, value_name = "REGEX")]
    #[serde(alias = "version_pattern")]
    pub version_pattern: Option<String>,

    /// How the project's versions are ordered [default: what the order and dates of its notes show]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Scheme::NAMES))]
    #[serde(alias = "version_scheme")]
    pub version_scheme: Option<String>,

    /// Of a git source, only the package in this folder: its changelog, its tags and its commits
    #[arg(long, value_name = "DIR")]
    pub path: Option<String>,

    /// What stands before the version in a git source's release tags [default: found from its changelog or name]
    #[arg(long, value_name = "TEXT")]
    #[serde(alias = "tag_prefix")]
    pub tag_prefix: Option<String>,

    /// What the project is published as, such as npm:lamp, so that its advisories are kept [repeatable]
    #[arg(long, value_name = "ECOSYSTEM:NAME")]
    #[serde(default, deserialize_with = "one_or_many")]
    pub package: Vec<String>,

    /// Where several sources list a version, the highest gives its entries [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub priority: Option<i64>,

    /// Refuse a source that is larger after unpacking [default: 64MiB]
    #[arg(long, value_name = "SIZE")]
    #[serde(alias = "max_size")]
    pub max_size: Option<String>,
}

impl Config {
    /// The named file, else `relhist.toml` in the current folder if there is one.
    pub fn path(named: Option<&Path>) -> Option<&Path> {
        named.or_else(|| Some(Path::new(DEFAULT_NAME)).filter(|path| path.exists()))
    }

    pub fn find(named: Option<&Path>) -> Result<Option<Self>> {
        Self::path(named).map(|path| Self::read(path).map_err(|error| error.at(path.display()))).transpose()
    }

    fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).map_err(|error| Error::failed(format!("cannot be read: {error}")))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let file: File = toml::parse(&text)?;
        let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        let (people, person_lines) = validated(file.person, &breaks, Person::validate)?;
        let (corrections, correction_lines) = validated(file.correction, &breaks, |own, _| own.validate())?;
        let (topics, _) = validated(file.topic, &breaks, UserTopic::validate)?;
        let (organisations, _) = validated(file.organisation, &breaks, Organisation::validate)?;
        let (sources, source_lines) = validated(file.source, &breaks, |_, _| Ok(()))?;
        Ok(Self {
            path: path.to_owned(),
            db: file.db.map(|db| path.with_file_name("").join(db)),
            queries: file.queries.map(|queries| path.with_file_name("").join(queries)),
            advisories: file.advisories,
            packages: file.package,
            settings: Settings { people, corrections, organisations, topics },
            person_lines,
            correction_lines,
            sources: source_lines.into_iter().map(|line| line as usize).zip(sources).collect(),
        })
    }

    /// Where the advisories come from, with the folder that a path is relative to.
    pub fn advisories(&self) -> Option<(&str, &Path)> {
        Some((self.advisories.as_deref()?, self.folder()))
    }

    /// What the file's paths are relative to.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

/// The tables, and the lines that they start on. `validate` also gets the tables above the one that it checks.
fn validated<T>(
    tables: Vec<Spanned<T>>,
    line_breaks: &[usize],
    validate: impl Fn(&T, &[T]) -> Result<(), String>,
) -> Result<(Vec<T>, Vec<u32>)> {
    let (mut valid, mut lines) = (Vec::new(), Vec::new());
    for table in tables {
        let line = 1 + line_breaks.partition_point(|&at| at < table.span().start);
        validate(table.get_ref(), &valid).map_err(|message| Error::failed(message).on_line(line))?;
        valid.push(table.into_inner());
        lines.push(line as u32);
    }
    Ok((valid, lines))
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    let many = value.as_str().map(|one| vec![one.to_owned()]).or_else(|| Vec::deserialize(&value).ok());
    many.filter(|many| !many.is_empty()).ok_or_else(|| de::Error::custom("expected a text, or a list of one or more"))
}
