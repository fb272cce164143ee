//! `relhist ingest`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::ingest_log::{Log, Style};
use super::location::Location;
use super::{command_line, console};
use crate::config::Source;
use crate::error::{Error, Result};
use crate::ingest::{self, Options, Outcome, Request, Spec};
use crate::store::{self, Connection};
use crate::version::UNNAMED;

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

    #[command(flatten)]
    flags: Source,

    /// A folder or zip of OSV records, or the URL of a bucket of them [default: OSV's own]
    #[arg(long, value_name = "SOURCE")]
    advisories: Option<String>,

    /// Delete the versions that these sources no longer list
    #[arg(long)]
    prune: bool,

    /// Parse again the bytes that the store keeps; needs no files
    #[arg(long)]
    reparse: bool,

    #[command(flatten)]
    style: Style,

    /// How long to wait for a busy store [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = command_line::duration)]
    wait: Option<Duration>,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        let options = Options::given(&self.flags, &self.flags)?;
        options.validate()?;
        let has_options = options != Options { project: options.project.clone(), ..Options::default() };
        if self.reparse && self.sources.is_empty() && (self.prune || has_options) {
            return Err(Error::usage(
                "--reparse uses the options that each source was stored with; to change them or to --prune, name the source",
            ));
        }
        let log = Log::new(self.style);
        let outcome = self.ingest(location, &options, &log);
        log.conclude(outcome.as_ref(), &location.store().unwrap_or_default())
    }

    fn ingest(&self, location: &Location, options: &Options, log: &Log) -> Result<Outcome> {
        let config = location.config()?;
        let specs = match &config {
            _ if self.reparse || !self.sources.is_empty() => Spec::all(&self.sources, options, None)?,
            Some(config) if config.sources.is_empty() && options.project.is_none() && location.store()?.exists() => {
                console::note(&format!(
                    "{} has no [[source]], so only its settings are applied",
                    config.path.display()
                ));
                Vec::new()
            }
            Some(config) => Spec::all_of(config, &self.flags)?,
            None => Err(Error::usage(
                "name a changelog, a folder, a URL, github:OWNER/REPO or git:PATH; or list sources in relhist.toml",
            ))?,
        };
        Spec::check_selection(&specs, &self.flags)?;
        let request = Request {
            specs,
            store: Some(&location.store()?),
            wait: self.wait.unwrap_or(store::DEFAULT_WAIT),
            is_strict: self.style.strict,
            prunes: self.prune,
            is_dry_run: self.style.dry_run,
            reparses: self.reparse,
            project: options.project.as_deref(),
            advisories: self.advisories.as_deref(),
            config: config.as_ref(),
        };
        ingest::ingest(&request, &|event| log.take(event))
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
    let log = Log::new(Style { quiet: true, ..Style::default() });
    let outcome = ingest::ingest(&request, &|event| log.take(event));
    log.conclude(outcome.as_ref(), Path::new(""))?;
    outcome?.memory.ok_or_else(|| Error::failed("no release was found in the sources"))
}
