//! Turns a lock file into a source for each package that it follows.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::{Access, Input, Inputs, Options, Spec};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::ingest::Request;
use crate::packages::{Ecosystem, Finder, Home, Lock, LockKind, Override, Package, Whereabouts};
use crate::sources::git::{Address, Refresh};
use crate::store::{self, LockedProjects};

pub struct LockFile {
    /// The file itself, which is no source of notes.
    pub input: Input,
    pub ecosystem: Ecosystem,
    /// All that it pins, also what is not followed.
    pub locked: Vec<Package>,
    pub followed: Vec<Followed>,
    pub warning: Option<String>,
}

pub struct Followed {
    /// The versions of one name.
    pub versions: Vec<Package>,
    pub project: String,
    /// False if nothing was found to read.
    pub has_source: bool,
    /// Why its later releases cannot be known.
    pub problem: Option<String>,
}

/// What the lock files of a run share.
pub struct Follower<'a> {
    overrides: &'a [Override],
    config_folder: &'a Path,
    /// Those of the store, and of this run so far.
    projects: LockedProjects,
    /// Those projects' names, in lower case.
    taken: FxHashSet<String>,
    /// One address for all the packages of a repository, so that it is fetched once.
    repositories: BTreeMap<Home, Option<Result<Address>>>,
}

impl Options {
    /// For any source of a package's notes.
    pub fn for_package(project: &str, ecosystem: Ecosystem) -> Self {
        let version_scheme = Some(ecosystem.scheme().name().to_owned());
        Self { project: Some(project.to_owned()), version_scheme, ..Self::default() }
    }
}

impl Spec {
    /// `repository` is what `Home::repository` gave. It is passed in so that the packages of one home can share it.
    pub fn of_home(
        home: &Home,
        repository: Option<Result<Address>>,
        options: Options,
        config_folder: &Path,
    ) -> Result<Self> {
        let access = repository.transpose()?.map(Access::Git);
        match (home, access) {
            (Home::Configured(source), access) => {
                let spec = Self::new(Path::new(source), options, Some(config_folder))?;
                Ok(Self { access: access.unwrap_or(spec.access), ..spec })
            }
            (_, Some(access)) => Ok(Self { access, options, base: None, is_relative: false }),
            (Home::Unknown(reason) | Home::Declared(reason), None) => Err(Error::failed(reason)),
        }
    }
}

impl<'a> Follower<'a> {
    pub(super) fn new(request: &Request<'a>) -> Result<Self> {
        let projects = match request.read_store_if(request.specs.iter().any(|spec| spec.lock_file().is_some()))? {
            Some(db) if db.table_exists(None, "packages")? => store::locked_projects(&db)?,
            _ => LockedProjects::default(),
        };
        Ok(Self {
            overrides: request.config.map_or(&[], |config| &config.packages),
            config_folder: request.config.map_or("".as_ref(), Config::folder),
            taken: projects.values().map(|project| project.to_ascii_lowercase()).collect(),
            projects,
            repositories: BTreeMap::new(),
        })
    }

    pub(super) fn add(&mut self, inputs: &mut Inputs, spec: &Spec, path: &Path, kind: LockKind) {
        let input = spec.input(spec.access.clone(), None);
        let lock = match spec.options.project {
            Some(_) => Err(Error::failed("a lock file gives each package a project of its own; name none for it")),
            None => Lock::read(path, kind),
        };
        let lock = match lock {
            Ok(lock) => lock,
            Err(error) => return inputs.list.push(Input { access: Access::Failed(error), ..input }),
        };
        let (finder, ecosystem) = (Finder::new(&lock, self.overrides), kind.ecosystem());
        let wanted = Vec::from_iter(lock.packages.iter().filter(|package| package.is_direct != Some(false)));
        let mut followed = Vec::new();
        for versions in wanted.chunk_by(|one, other| one.name == other.name) {
            let project = self.project_for(&versions[0].name, ecosystem);
            let options = Options { max_size: spec.options.max_size, ..Options::for_package(&project, ecosystem) };
            let (sources, problem) = self.sources_of(versions, &finder.find(versions[0]), options);
            let (first, has_source) = (inputs.list.len(), !sources.is_empty());
            sources.iter().for_each(|source| inputs.add(source));
            inputs.list[first..].iter_mut().for_each(|input| input.is_followed = true);
            let versions = versions.iter().copied().cloned().collect();
            followed.push(Followed { versions, project, has_source, problem });
        }
        let (locked, warning) = (lock.packages.clone(), lock.warning());
        inputs.lock_files.push(LockFile { input, ecosystem, locked, followed, warning });
    }

    /// The package's name, unless a package of another ecosystem has that already.
    fn project_for(&mut self, package: &str, ecosystem: Ecosystem) -> String {
        let project = self.projects.entry((ecosystem.name().to_owned(), package.to_owned())).or_insert_with(|| {
            let is_free = self.taken.insert(package.to_ascii_lowercase());
            if is_free { package.to_owned() } else { format!("{}:{package}", ecosystem.name()) }
        });
        project.clone()
    }

    /// A shipped changelog ends at the installed version, so it only stands in where no home is known.
    fn sources_of(
        &mut self,
        versions: &[&Package],
        whereabouts: &Whereabouts,
        options: Options,
    ) -> (Vec<Spec>, Option<String>) {
        let (home, folder) = (&whereabouts.home, self.config_folder);
        let repository =
            self.repositories.entry(home.clone()).or_insert_with(|| home.repository(folder, Refresh::Always));
        let options = Options { selection: whereabouts.selection(versions), ..options };
        match Spec::of_home(home, repository.clone(), options.clone(), folder) {
            Ok(source) => (vec![source], None),
            Err(error) => {
                let shipped = whereabouts.shipped.iter().filter_map(|file| Spec::new(file, options.clone(), None).ok());
                (shipped.collect(), Some(error.message))
            }
        }
    }
}
