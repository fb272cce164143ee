//! What the user named as a source, at the prompt or in `relhist.toml`.

use std::path::{Path, PathBuf};

use crate::config::Config;
use crate::error::{Error, Result};
use crate::ingest::options::{Options, parse_size};
use crate::sources::remote::Remote;

/// One argument, or one item of a `from` list.
pub struct Spec {
    pub(super) target: Target,
    pub(super) options: Options,
    /// The folder of the `relhist.toml` that lists it.
    pub(super) base: Option<PathBuf>,
}

pub(super) enum Target {
    Stdin,
    Path(PathBuf),
    Remote(Remote),
}

impl Spec {
    pub fn new(written: &Path, options: Options, base: Option<&Path>) -> Result<Self> {
        options.validate()?;
        let target = match written.to_str().and_then(Remote::parse) {
            Some(remote) => Target::Remote(remote?),
            None if written == "-" => Target::Stdin,
            None => Target::Path(written.to_owned()),
        };
        Ok(Self { target, options, base: base.map(Path::to_owned) })
    }

    /// `flags` fill in what a source does not set; their `project` picks the sources to take.
    pub fn all_of(config: &Config, flags: &Options) -> Result<Vec<Self>> {
        let mut specs = Vec::new();
        let is_picked = |project: &Option<String>| {
            flags
                .project
                .as_ref()
                .is_none_or(|wanted| project.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(wanted)))
        };
        for (line, source) in config.sources.iter().filter(|(_, source)| is_picked(&source.project)) {
            let in_config =
                |error: Error| Error::failed(error.message).at(format_args!("{}:{line}", config.path.display()));
            let options = Options {
                file_name: String::new(),
                project: source.project.clone(),
                release: source.release.clone(),
                input_format: source.input_format.clone(),
                encoding: source.encoding.clone(),
                version_pattern: source.version_pattern.clone(),
                priority: source.priority,
                version_scheme: source.version_scheme.clone(),
                max_size: source.max_size.as_deref().map(parse_size).transpose().map_err(in_config)?,
            };
            for written in &source.from {
                let spec = Self::new(Path::new(written), options.clone().or(flags), Some(config.folder()));
                specs.push(spec.map_err(in_config)?);
            }
        }
        Ok(specs)
    }
}
