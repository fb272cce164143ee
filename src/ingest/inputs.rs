//! Turns what the user named into single sources.

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;

use super::options::{DEFAULT_MAX_SIZE, Options, parse_size};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::parse;
use crate::sources::remote::Remote;
use crate::sources::{folder, read};

pub const STDIN: &str = "-";

/// One argument, or one item of a `from` list.
pub struct Spec {
    target: Target,
    options: Options,
    /// The folder of the `relhist.toml` that lists it.
    base: Option<PathBuf>,
}

enum Target {
    Stdin,
    Path(PathBuf),
    Remote(Remote),
}

pub enum Access {
    Stdin,
    File(PathBuf),
    Remote(Remote),
    /// It could not even be listed.
    Failed(Error),
}

pub struct Input {
    pub access: Access,
    /// What the store knows it by.
    pub locator: String,
    /// What messages call it.
    pub shown: String,
    pub options: Options,
    /// The folder or repository that it lies in, and the project's name that this suggests.
    pub origin: Option<(String, String)>,
    pub was_found_in_folder: bool,
    pub is_configured: bool,
}

#[derive(Default)]
pub struct Inputs {
    pub list: Vec<Input>,
    /// The locators of the folders that were searched in full.
    pub folders: Vec<PathBuf>,
    /// What relative locators are relative to, in a run from `relhist.toml`.
    pub base: Option<PathBuf>,
}

impl Spec {
    pub fn new(written: &Path, options: Options, base: Option<&Path>) -> Result<Self> {
        options.validate()?;
        let target = match written.to_str().and_then(Remote::parse) {
            Some(remote) => Target::Remote(remote?),
            None if written == STDIN => Target::Stdin,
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
                max_size: source.max_size.as_deref().map(parse_size).transpose().map_err(in_config)?,
            };
            for written in &source.from {
                specs.push(
                    Self::new(Path::new(written), options.clone().or(flags), Some(config.folder()))
                        .map_err(in_config)?,
                );
            }
        }
        Ok(specs)
    }

    fn input(
        &self,
        access: Access,
        locator: String,
        shown: String,
        file_name: String,
        origin: Option<(String, String)>,
    ) -> Input {
        let options = Options { file_name, ..self.options.clone() };
        Input {
            access,
            locator,
            shown,
            options,
            origin,
            was_found_in_folder: false,
            is_configured: self.base.is_some(),
        }
    }

    fn remote_input(&self, remote: &Remote) -> Input {
        let (locator, mut segments) = (remote.locator(), remote.path_segments());
        let file_name = segments.pop().unwrap_or_default();
        segments.truncate(folder::project_depth(&segments));
        let place = match locator.split_once("://") {
            Some((_, rest)) => format!("https://{}/{}", rest.split('/').next().unwrap_or_default(), segments.join("/")),
            None => locator.to_lowercase(),
        };
        let origin = remote.repository_name().or(segments.pop()).map(|name| (place, name));
        self.input(Access::Remote(remote.clone()), locator.clone(), locator, file_name, origin)
    }

    /// `path` is as the user would type it, from the current folder.
    fn file_input(&self, path: &Path) -> Input {
        let real = real_path(path);
        let folders: Vec<&Path> = real.ancestors().skip(1).filter(|folder| folder.file_name().is_some()).collect();
        let names: Vec<String> = folders.iter().rev().map(|folder| name_of(folder)).collect();
        let home = folders.get(names.len() - folder::project_depth(&names));
        let origin = home.map(|home| (self.locator_of(home).display().to_string(), name_of(home)));
        let locator = self.locator_of(&real).display().to_string();
        self.input(Access::File(path.to_owned()), locator, path.display().to_string(), name_of(path), origin)
    }

    /// Absolute, so that it means the same from any folder; but relative to `relhist.toml` if it was
    /// written so, so that the two can move together.
    fn locator_of(&self, real: &Path) -> PathBuf {
        match (&self.base, &self.target) {
            (Some(base), Target::Path(written)) if written.is_relative() => relative_to(real, &real_folder(base)),
            _ => real.to_owned(),
        }
    }
}

pub fn expand(specs: &[Spec]) -> Inputs {
    let mut inputs = Inputs { base: specs.iter().find_map(|spec| spec.base.clone()), ..Inputs::default() };
    for spec in specs {
        match &spec.target {
            Target::Stdin => inputs.list.push(spec.input(
                Access::Stdin,
                STDIN.to_owned(),
                "standard input".to_owned(),
                String::new(),
                None,
            )),
            Target::Remote(remote) => inputs.list.push(spec.remote_input(remote)),
            Target::Path(written) => {
                let path = spec.base.as_ref().map_or_else(|| written.clone(), |base| base.join(written));
                if path.is_dir() {
                    expand_folder(spec, &path, &mut inputs)
                } else {
                    inputs.list.push(spec.file_input(&path))
                }
            }
        }
    }
    let mut seen = FxHashSet::default();
    inputs.list.retain(|input| {
        matches!(input.access, Access::Failed(_)) || seen.insert((input.locator.clone(), input.options.project.clone()))
    });
    inputs
}

fn expand_folder(spec: &Spec, path: &Path, inputs: &mut Inputs) {
    let is_debian = |file: &Path| {
        read::file(file, DEFAULT_MAX_SIZE).is_ok_and(|bytes| parse::is_debian(&String::from_utf8_lossy(&bytes)))
    };
    let (files, mut errors) = folder::find(path, is_debian);
    let locator = spec.locator_of(&real_folder(path));
    if files.is_empty() && errors.is_empty() {
        errors.push(Error::failed(
            "no file here is named like a changelog, outside ignored and vendored folders; name the file itself",
        ));
    }
    inputs.folders.extend(errors.is_empty().then(|| locator.clone()));
    inputs.list.extend(files.iter().map(|file| Input { was_found_in_folder: true, ..spec.file_input(file) }));
    let failed = |error| {
        spec.input(
            Access::Failed(error),
            locator.display().to_string(),
            path.display().to_string(),
            String::new(),
            None,
        )
    };
    inputs.list.extend(errors.into_iter().map(failed));
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn real_folder(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    path.canonicalize().or_else(|_| std::path::absolute(&path)).unwrap_or(path)
}

/// Resolves links in the folders but not in the name, since a linked file belongs to the folder it is linked from.
pub fn real_path(path: &Path) -> PathBuf {
    real_folder(path.parent().unwrap_or(path)).join(path.file_name().unwrap_or_default())
}

fn relative_to(path: &Path, base: &Path) -> PathBuf {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    base.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared)).collect()
}
