//! `relhist.toml`.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use toml::Spanned;

use crate::error::{Error, Result};
use crate::packages::Override;
use crate::reconcile::{Correction, Organisation, Person, Settings, UserTopic};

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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    db: Option<PathBuf>,
    queries: Option<PathBuf>,
    advisories: Option<String>,
    #[serde(default)]
    source: Vec<Spanned<Source>>,
    #[serde(default)]
    package: Vec<Override>,
    #[serde(default)]
    person: Vec<Spanned<Person>>,
    #[serde(default)]
    correction: Vec<Spanned<Correction>>,
    #[serde(default)]
    organisation: Vec<Spanned<Organisation>>,
    #[serde(default)]
    topic: Vec<Spanned<UserTopic>>,
}

/// Keys are spelled like the flags of `ingest`, with `-` or `_`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Source {
    #[serde(deserialize_with = "one_or_many")]
    pub from: Vec<String>,
    pub project: Option<String>,
    pub release: Option<String>,
    #[serde(alias = "input_format")]
    pub input_format: Option<String>,
    pub encoding: Option<String>,
    #[serde(alias = "version_pattern")]
    pub version_pattern: Option<String>,
    #[serde(alias = "version_scheme")]
    pub version_scheme: Option<String>,
    pub path: Option<String>,
    #[serde(alias = "tag_prefix")]
    pub tag_prefix: Option<String>,
    pub repository: Option<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub package: Vec<String>,
    pub priority: Option<i64>,
    #[serde(alias = "max_size")]
    pub max_size: Option<String>,
}

impl Config {
    /// The named file, else `relhist.toml` in the current folder if there is one.
    pub fn path(named: Option<&Path>) -> Option<&Path> {
        named.or_else(|| Some(Path::new(DEFAULT_NAME)).filter(|path| path.exists()))
    }

    pub fn find(named: Option<&Path>) -> Result<Option<Self>> {
        Self::path(named).map(Self::read).transpose()
    }

    fn read(path: &Path) -> Result<Self> {
        let bytes =
            fs::read(path).map_err(|error| Error::failed(format!("cannot be read: {error}")).at(path.display()))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        let line_at = |offset: usize| 1 + breaks.partition_point(|&at| at < offset);
        // Only the message: toml's own rendering quotes the line, which may hold a password.
        let file: File = toml::from_str(&text).map_err(|error| {
            Error::failed(error.message().trim()).at(format_args!(
                "{}:{}",
                path.display(),
                line_at(error.span().map_or(0, |span| span.start))
            ))
        })?;
        let sources =
            file.source.into_iter().map(|source| (line_at(source.span().start), source.into_inner())).collect();
        let at_line = |offset: usize, message: String| {
            Error::failed(message).at(format_args!("{}:{}", path.display(), line_at(offset)))
        };
        let person_lines = file.person.iter().map(|person| line_at(person.span().start) as u32).collect();
        let correction_lines = file.correction.iter().map(|own| line_at(own.span().start) as u32).collect();
        let people = validated(file.person, Person::validate, at_line)?;
        let corrections = validated(file.correction, |own, _| own.validate(), at_line)?;
        let topics = validated(file.topic, UserTopic::validate, at_line)?;
        let organisations = validated(file.organisation, Organisation::validate, at_line)?;

        let beside = |relative: Option<PathBuf>| relative.map(|relative| folder_of(path).join(relative));
        Ok(Self {
            db: beside(file.db),
            queries: beside(file.queries),
            advisories: file.advisories,
            packages: file.package,
            settings: Settings { people, corrections, organisations, topics },
            person_lines,
            correction_lines,
            path: path.to_owned(),
            sources,
        })
    }

    /// Where the advisories come from, with the folder that a path is relative to.
    pub fn advisories(&self) -> Option<(&str, &Path)> {
        Some((self.advisories.as_deref()?, self.folder()))
    }

    /// What the file's paths are relative to.
    pub fn folder(&self) -> &Path {
        folder_of(&self.path)
    }
}

/// `validate` also gets the tables above the one that it checks, and `error` the offset of one that is wrong.
fn validated<T>(
    tables: Vec<Spanned<T>>,
    validate: impl Fn(&T, &[T]) -> Result<(), String>,
    error: impl Fn(usize, String) -> Error,
) -> Result<Vec<T>> {
    let mut valid = Vec::new();
    for table in tables {
        validate(table.get_ref(), &valid).map_err(|message| error(table.span().start, message))?;
        valid.push(table.into_inner());
    }
    Ok(valid)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    struct OneOrMany;

    impl<'de> Visitor<'de> for OneOrMany {
        type Value = Vec<String>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a text, or a list of one or more")
        }

        fn visit_str<E: de::Error>(self, one: &str) -> Result<Self::Value, E> {
            Ok(vec![one.to_owned()])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, many: A) -> Result<Self::Value, A::Error> {
            let many = Vec::deserialize(de::value::SeqAccessDeserializer::new(many))?;
            if many.is_empty() { Err(de::Error::invalid_length(0, &self)) } else { Ok(many) }
        }
    }
    deserializer.deserialize_any(OneOrMany)
}
