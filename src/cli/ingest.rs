//! `relhist ingest`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::PossibleValuesParser;

use super::duration;
use super::ingest_log::{Log, Style};
use super::location::Location;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::ingest::{self, Options, Outcome, Request, Spec, parse_size};
use crate::parse::Format;
use crate::sources::advisories::parse_package;
use crate::sources::git::Selection;
use crate::store::{self, Connection};
use crate::version::{Scheme, UNNAMED};

/// Read changelogs into the store
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relhist ingest CHANGELOG.md
  relhist ingest ~/src/kubernetes/CHANGELOG github:kubernetes/kubernetes
  relhist ingest git:. --path packages/core
  relhist ingest - --project demo --release 2.0.0 < notes.md
  relhist ingest --quiet --config deps/relhist.toml")]
pub struct Args {
    /// Files, folders, - for standard input, URLs, github:OWNER/REPO, git:PATH or git:URL [default: those in relhist.toml]
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    /// The project's name [default: what the source declares, else its folder]
    #[arg(long, value_name = "NAME")]
    project: Option<String>,

    /// The version of notes that have no version heading
    #[arg(long, value_name = "VERSION")]
    release: Option<String>,

    /// Read the sources as this format [default: detected]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Format::NAMES))]
    input_format: Option<String>,

    /// The sources' encoding, such as windows-1252 [default: UTF-8, or what a byte order mark says]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,

    /// Releases are the headings that match; the first group is the version
    #[arg(long, value_name = "REGEX")]
    version_pattern: Option<String>,

    /// How the project's versions are ordered [default: what the order and dates of its notes show]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Scheme::NAMES))]
    version_scheme: Option<String>,

    /// Of a git source, only the package in this folder: its changelog, its tags and its commits
    #[arg(long, value_name = "DIR")]
    path: Option<String>,

    /// What stands before the version in a git source's release tags [default: found from its changelog or name]
    #[arg(long, value_name = "TEXT")]
    tag_prefix: Option<String>,

    /// What the project is published as, such as npm:lamp, so that its advisories are kept [repeatable]
    #[arg(long, value_name = "ECOSYSTEM:NAME")]
    package: Vec<String>,

    /// A folder or zip of OSV records, or the URL of a bucket of them [default: OSV's own]
    #[arg(long, value_name = "SOURCE")]
    advisories: Option<String>,

    /// Where several sources list a version, the highest gives its entries [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    priority: Option<i64>,

    /// Refuse a source that is larger after unpacking [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<u64>,

    /// Fail on any warning, and store nothing
    #[arg(long)]
    strict: bool,

    /// Delete the versions that these sources no longer list
    #[arg(long)]
    prune: bool,

    /// Parse again the bytes that the store keeps; needs no files
    #[arg(long)]
    reparse: bool,

    /// Show what was understood and what would change, and store nothing
    #[arg(long)]
    dry_run: bool,

    /// Print the summary as JSON
    #[arg(long)]
    json: bool,

    /// Print only errors and new warnings
    #[arg(short, long)]
    quiet: bool,

    /// How long to wait for a busy store [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = duration::parse)]
    wait: Option<Duration>,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        let options = self.options()?;
        let style =
            Style { is_quiet: self.quiet, is_json: self.json, is_dry_run: self.dry_run, is_strict: self.strict };
        let log = Log::new(style);
        match self.ingest(location, &options, &log) {
            Ok((outcome, store)) => log.conclude(Ok(&outcome), &store),
            Err(error) => log.conclude(Err(&error), Path::new("")),
        }
    }

    fn options(&self) -> Result<Options> {
        let options = Options {
            project: self.project.clone(),
            release: self.release.clone(),
            input_format: self.input_format.clone(),
            encoding: self.encoding.clone(),
            version_pattern: self.version_pattern.clone(),
            priority: self.priority,
            version_scheme: self.version_scheme.clone(),
            selection: Selection {
                path: self.path.clone(),
                tag_prefix: self.tag_prefix.clone(),
                ..Selection::default()
            },
            packages: self.package.iter().map(|package| parse_package(package)).collect::<Result<_>>()?,
            max_size: self.max_size,
            ..Options::default()
        };
        options.validate()?;
        let is_only_reparse = self.reparse && self.sources.is_empty();
        if is_only_reparse
            && (self.prune || options != Options { project: options.project.clone(), ..Options::default() })
        {
            return Err(Error::usage(
                "--reparse uses the options that each source was stored with; to change them or to --prune, name the source",
            ));
        }
        Ok(options)
    }

    /// Gives the path of the store too.
    fn ingest(&self, location: &Location, options: &Options, log: &Log) -> Result<(Outcome, PathBuf)> {
        let config = location.config()?;
        let specs = if self.sources.is_empty() && !self.reparse {
            configured(config.as_ref(), options)?
        } else {
            named(&self.sources, options)?
        };
        Spec::check_selection(&specs, &options.selection)?;
        let store = location.store()?;
        let request = Request {
            specs,
            store: Some(&store),
            wait: self.wait.unwrap_or(store::DEFAULT_WAIT),
            is_strict: self.strict,
            prunes: self.prune,
            is_dry_run: self.dry_run,
            reparses: self.reparse,
            project: options.project.as_deref(),
            advisories: self.advisories.as_deref(),
            config: config.as_ref(),
        };
        Ok((ingest::ingest(&request, &|event| log.take(event))?, store))
    }
}

fn named(sources: &[PathBuf], options: &Options) -> Result<Vec<Spec>> {
    sources.iter().map(|source| Spec::new(source, options.clone(), None)).collect()
}

fn configured(config: Option<&Config>, flags: &Options) -> Result<Vec<Spec>> {
    let config = config.ok_or_else(|| {
        Error::usage(
            "name a changelog, a folder, a URL, github:OWNER/REPO or git:PATH; or list sources in relhist.toml",
        )
    })?;
    let specs = Spec::all_of(config, flags)?;
    let which = flags.project.as_ref().map(|project| format!(" with project = \"{project}\"")).unwrap_or_default();
    if specs.is_empty() {
        Err(Error::failed(format!("there is no [[source]]{which} in it")).at(config.path.display()))
    } else {
        Ok(specs)
    }
}

/// For `query --source`. Any failure is an error, since an answer from some of the sources would mislead.
pub fn into_memory(sources: &[PathBuf], release: Option<String>) -> Result<Connection> {
    // Nothing is stored, so excerpts need no version. In a folder, a file with none is as likely to be no notes.
    let spec = |source: &PathBuf| {
        let release = release.clone().or_else(|| (!source.is_dir()).then(|| UNNAMED.to_owned()));
        Spec::new(source, Options { release, ..Options::default() }, None)
    };
    let specs = sources.iter().map(spec).collect::<Result<_>>()?;
    let request = Request { specs, ..Request::default() };
    let log = Log::new(Style { is_quiet: true, ..Style::default() });
    let outcome = ingest::ingest(&request, &|event| log.take(event));
    log.conclude(outcome.as_ref(), Path::new(""))?;
    outcome?.memory.ok_or_else(|| Error::failed("no release was found in the sources"))
}
