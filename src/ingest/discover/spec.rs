//! What the user named as a source, at the prompt or in `relhist.toml`.

use std::path::{Path, PathBuf};

use super::options::{Options, is_whole, parse_size};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::packages::LockKind;
use crate::sources::advisories::parse_package;
use crate::sources::git::{Address, Selection};
use crate::sources::remote::Remote;

/// One argument, or one item of a `from` list.
pub struct Spec {
    pub(super) target: Target,
    pub(super) options: Options,
    /// The folder of the `relhist.toml` that lists it.
    pub(super) base: Option<PathBuf>,
    /// It was written as a relative path.
    pub(super) is_relative: bool,
}

pub(super) enum Target {
    Stdin,
    Path(PathBuf),
    Remote(Remote),
    Git(Address),
}

impl Spec {
    pub fn new(written: &Path, options: Options, base: Option<&Path>) -> Result<Self> {
        options.validate()?;
        if let Some(address) = written.to_str().and_then(|written| Address::parse(written, base)) {
            let is_relative = written
                .to_str()
                .and_then(|written| written.get("git:".len()..))
                .is_some_and(|path| Path::new(path).is_relative());
            return Ok(Self { is_relative, ..Self::of_repository(address?, options, base) });
        }
        let options = Options { selection: Selection::default(), ..options };
        let target = match written.to_str().and_then(Remote::parse) {
            Some(remote) => Target::Remote(remote?),
            None if written == "-" => Target::Stdin,
            None => Target::Path(written.to_owned()),
        };
        Ok(Self { target, options, base: base.map(Path::to_owned), is_relative: written.is_relative() })
    }

    pub fn of_repository(address: Address, options: Options, base: Option<&Path>) -> Self {
        Self { target: Target::Git(address), options, base: base.map(Path::to_owned), is_relative: false }
    }

    /// The path and the kind, if it names a lock file. `--input-format` says that it is a changelog whatever its name.
    pub fn lock_file(&self) -> Option<(PathBuf, LockKind)> {
        let Target::Path(written) = &self.target else { return None };
        let kind = LockKind::of(written).filter(|_| self.options.input_format.is_none())?;
        Some((self.path_of(written), kind))
    }

    /// From the current folder.
    pub(super) fn path_of(&self, written: &Path) -> PathBuf {
        self.base.as_ref().map_or_else(|| written.to_owned(), |base| base.join(written))
    }

    /// Refuses a selection that none of these would use.
    pub fn check_selection(specs: &[Self], selection: &Selection) -> Result<()> {
        match is_whole(selection) || specs.iter().any(|spec| matches!(spec.target, Target::Git(_))) {
            true => Ok(()),
            false => Err(Error::usage(
                "--path and --tag-prefix choose part of a repository; name one as git:PATH or git:URL",
            )),
        }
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
                repository: source.repository.clone(),
                selection: Selection {
                    path: source.path.clone(),
                    tag_prefix: source.tag_prefix.clone(),
                    ..Selection::default()
                },
                packages: source
                    .package
                    .iter()
                    .map(|it| parse_package(it))
                    .collect::<Result<_>>()
                    .map_err(in_config)?,
                max_size: source.max_size.as_deref().map(parse_size).transpose().map_err(in_config)?,
            };
            let first = specs.len();
            for written in &source.from {
                let spec = Self::new(Path::new(written), options.clone().or(flags), Some(config.folder()));
                specs.push(spec.map_err(in_config)?);
            }
            Self::check_selection(&specs[first..], &options.selection).map_err(in_config)?;
        }
        Ok(specs)
    }
}
