//! What the user named as a source, at the prompt or in `relhist.toml`.

use std::path::{Path, PathBuf};

use super::{Access, Options};
use crate::config::{Config, Source};
use crate::error::{Error, Result};
use crate::packages::LockKind;
use crate::sources::git::{Address, Selection};
use crate::sources::paths::{expand_home, real_folder, relative_to};
use crate::sources::remote::Remote;

/// One argument, or one item of a `from` list.
pub struct Spec {
    /// A file here may still turn out to be a folder or a lock file.
    pub(super) access: Access,
    pub(super) options: Options,
    /// The folder of the `relhist.toml` that lists it.
    pub(super) base: Option<PathBuf>,
    /// It was written as a relative path.
    pub(super) is_relative: bool,
}

impl Spec {
    pub fn new(written: &Path, mut options: Options, base: Option<&Path>) -> Result<Self> {
        let text = written.to_str().unwrap_or_default();
        let access = match Address::parse(text, base) {
            Some(address) => Access::Git(address?),
            None if text == "-" => Access::Stdin,
            None => {
                let file = || Access::File(base.unwrap_or(Path::new("")).join(expand_home(written)));
                Remote::parse(text).transpose()?.map_or_else(file, Access::Remote)
            }
        };
        if !matches!(access, Access::Git(_)) {
            options.selection = Selection::default();
        }
        options.validate()?;
        let is_relative = expand_home(text.strip_prefix("git:").map_or(written, Path::new)).is_relative();
        Ok(Self { access, options, base: base.map(Path::to_owned), is_relative })
    }

    pub fn all(written: &[impl AsRef<Path>], options: &Options, base: Option<&Path>) -> Result<Vec<Self>> {
        written.iter().map(|written| Self::new(written.as_ref(), options.clone(), base)).collect()
    }

    /// `flags` fill in what a source does not set; their `project` picks the sources to take.
    pub fn all_of(config: &Config, flags: &Source) -> Result<Vec<Self>> {
        let lower = |project: &Option<String>| project.as_deref().map(str::to_ascii_lowercase);
        let is_picked = |source: &Source| flags.project.is_none() || lower(&source.project) == lower(&flags.project);
        let mut specs = Vec::new();
        for (line, source) in config.sources.iter().filter(|(_, source)| is_picked(source)) {
            let own = Options::given(source, flags)
                .and_then(|options| Self::all(&source.from, &options, Some(config.folder())));
            let own = own.and_then(|own| Self::check_selection(&own, source).map(|()| own));
            specs.extend(own.map_err(|error| Error::failed(error.message).on_line(*line).at(config.path.display()))?);
        }
        if specs.is_empty() {
            let which =
                flags.project.as_ref().map(|project| format!(" with project = \"{project}\"")).unwrap_or_default();
            return Err(Error::failed(format!("there is no [[source]]{which} in it")).at(config.path.display()));
        }
        Ok(specs)
    }

    /// Refuses a part of a repository that none of these would use.
    pub fn check_selection(specs: &[Self], given: &Source) -> Result<()> {
        let has_repository = specs.iter().any(|spec| matches!(spec.access, Access::Git(_)));
        if (given.path.is_some() || given.tag_prefix.is_some()) && !has_repository {
            return Err(Error::usage(
                "--path and --tag-prefix choose part of a repository; name one as git:PATH or git:URL",
            ));
        }
        Ok(())
    }

    /// The path and the kind, if it names a lock file. `--input-format` says that it is a changelog whatever its name.
    pub fn lock_file(&self) -> Option<(&Path, LockKind)> {
        let Access::File(path) = &self.access else { return None };
        Some((path, LockKind::of(path).filter(|_| self.options.input_format.is_none())?))
    }

    /// Absolute, so that it means the same from any folder; but relative to `relhist.toml` if it was
    /// written so, so that the two can move together.
    pub(super) fn stored_path(&self, real: &Path) -> PathBuf {
        match &self.base {
            Some(base) if self.is_relative => relative_to(real, &real_folder(base)),
            _ => real.to_owned(),
        }
    }
}
