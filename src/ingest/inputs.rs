//! Turns what the user named into single sources.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Request;
use super::locator::{is_within, real_folder, real_path, relative_to};
use super::options::{DEFAULT_MAX_SIZE, Options, parse_size};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::parse;
use crate::sources::remote::Remote;
use crate::sources::{folder, read};

const STDIN: &str = "-";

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
    /// A file's other locator: the absolute one if it is known relative to `relhist.toml`, and the reverse.
    pub alias: Option<String>,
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
    /// These are all the sources of `relhist.toml`.
    pub is_whole_config: bool,
    locators: FxHashSet<String>,
    folders: Vec<SearchedFolder>,
    /// What relative locators are relative to, in a run from `relhist.toml`.
    base: Option<PathBuf>,
}

/// A folder that was searched in full.
pub struct SearchedFolder {
    locator: PathBuf,
    pub project: Option<String>,
}

impl Input {
    pub fn origin_place(&self) -> Option<&str> {
        self.origin.as_ref().map(|(place, _)| place.as_str())
    }

    pub fn is_stdin(&self) -> bool {
        matches!(self.access, Access::Stdin)
    }
}

impl Inputs {
    pub fn has(&self, locator: &str) -> bool {
        self.locators.contains(locator)
    }

    pub fn folders_around(&self, locator: &str) -> impl Iterator<Item = &SearchedFolder> {
        self.folders.iter().filter(move |folder| is_a_path(locator) && is_within(Path::new(locator), &folder.locator))
    }

    /// False in any doubt.
    pub fn is_missing_file(&self, locator: &str) -> bool {
        let path = self.base.as_ref().map_or_else(|| locator.into(), |base| base.join(locator));
        is_a_path(locator) && (self.base.is_some() || path.is_absolute()) && matches!(path.try_exists(), Ok(false))
    }
}

fn is_a_path(locator: &str) -> bool {
    locator != STDIN && Remote::parse(locator).is_none()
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
            alias: None,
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

pub fn expand(request: &Request) -> Inputs {
    let base = request.specs.iter().find_map(|spec| spec.base.clone());
    let mut inputs = Inputs { is_whole_config: base.is_some() && request.project.is_none(), base, ..Inputs::default() };
    for spec in &request.specs {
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
    inputs.locators = inputs.list.iter().map(|input| input.locator.clone()).collect();
    if let Some(config_folder) = request.config_folder.map(real_folder) {
        for input in &mut inputs.list {
            input.alias = alias_of(input, &config_folder).filter(|alias| !inputs.locators.contains(alias));
        }
    }
    inputs
}

fn alias_of(input: &Input, config_folder: &Path) -> Option<String> {
    let Access::File(path) = &input.access else { return None };
    let locator = Path::new(&input.locator);
    let alias = if locator.is_absolute() { relative_to(locator, config_folder) } else { real_path(path) };
    Some(alias.display().to_string())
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
    if errors.is_empty() {
        inputs.folders.push(SearchedFolder { locator: locator.clone(), project: spec.options.project.clone() });
    }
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
