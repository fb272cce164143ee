//! Keeps what a run has learned of packages, once their sources are stored: their lock files and advisories.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::failures::Failure;
use crate::error::Result;
use crate::ingest::Request;
use crate::ingest::discover::{Inputs, LockFile, Options};
use crate::ingest::load::{Advisories, Known};
use crate::ingest::run::Reporter;
use crate::model::Warning;
use crate::packages::Ecosystem;
use crate::sources::Locator;
use crate::sources::paths::real_folder;
use crate::store::Writer;

/// `failures` are those of the packages' sources.
pub fn record_lock_files(
    store: &Writer,
    request: &Request,
    inputs: &Inputs,
    known: &Known,
    failures: &[Failure],
    reporter: &mut Reporter,
) -> Result<()> {
    let mut problems = FxHashMap::default();
    for Failure { input, message, .. } in failures {
        known.rows_of(input).iter().try_for_each(|row| store.mark_checked(row.id, Some(message)))?;
        problems.insert(input.options.project.as_deref().unwrap_or_default(), format!("{}: {message}", input.shown));
    }
    let config_folder = request.config.map(|config| real_folder(config.folder()));
    let aliases = inputs.lock_files.iter().filter_map(|lock_file| lock_file.input.alias(config_folder.as_ref()?));
    let stored = store.lock_files()?.into_iter().map(|path| Locator::parse(&path));
    for outdated in aliases.chain(stored.filter(|locator| !inputs.has(locator) && inputs.is_missing_file(locator))) {
        store.forget_lock_file(&outdated.to_string())?;
    }
    inputs.lock_files.iter().try_for_each(|lock_file| record_lock_file(store, lock_file, &problems, reporter))?;

    // A package that no lock file has any more keeps its history, but `status` should not wait for news of it.
    let locked = store.followed_projects()?;
    let unlocked = known.all().filter(|row| row.project.as_ref().is_some_and(|(_, name)| !locked.contains(name)));
    let was_followed = |row| Options::of(row).is_some_and(|options| options.selection.package.is_some());
    unlocked.filter(|row| !row.is_gone && was_followed(row)).try_for_each(|row| store.mark_gone(row.id))
}

/// `problems` are by project. The warnings belong to a row for the lock file, so that each is shown only once.
fn record_lock_file(
    store: &Writer,
    lock_file: &LockFile,
    problems: &FxHashMap<&str, String>,
    reporter: &mut Reporter,
) -> Result<()> {
    let (locator, ecosystem) = (&lock_file.input.locator, lock_file.ecosystem.name());
    let path = locator.to_string();
    let earlier = store.followed_projects()?;
    store.forget_lock_file(&path)?;
    let mut warnings = Vec::from_iter(lock_file.warning.clone());
    for followed in &lock_file.followed {
        let problem = followed.problem.as_ref().or_else(|| problems.get(followed.project.as_str()));
        // Without a source, a project of that name is the package's only if an earlier run found that.
        let is_linked = followed.has_source || earlier.contains(&followed.project);
        let project = store.project_named(&followed.project)?.filter(|_| is_linked).map(|project| project.id);
        for package in &followed.versions {
            let (name, version) = (&package.name, &package.version);
            store.add_package((&path, name, version, ecosystem, package.is_direct, project, problem))?;
        }
        let lack = if project.is_some() { "is not followed" } else { "has no notes" };
        warnings.extend(problem.map(|problem| format!("{} {lack}: {problem}", followed.versions[0].name)));
    }
    let (id, warnings) =
        (store.find_or_add_source(locator, None, None)?, Vec::from_iter(warnings.into_iter().map(Warning::whole_file)));
    store.mark_checked(id, None)?;
    reporter.record_warnings(store, id, &lock_file.input.shown, &warnings)?;
    if warnings.is_empty() { store.drop_source(id) } else { Ok(()) }
}

/// Where nothing could be asked, the stored advisories stay.
pub fn record_advisories(
    store: &Writer,
    advisories: &[Advisories],
    inputs: &Inputs,
    reporter: &mut Reporter,
) -> Result<()> {
    let mut warnings = link_projects(store, inputs)?;
    for Advisories { ecosystem, packages, reading } in advisories {
        warnings.extend_from_slice(&reading.warnings);
        reading.flaws.iter().try_for_each(|flaws| store.replace_advisories(*ecosystem, packages, flaws))?;
    }
    store.follow_lock_files()?;
    for lock_file in &inputs.lock_files {
        store.match_lock_file(&lock_file.input.locator.to_string(), lock_file.ecosystem, &lock_file.locked)?;
    }
    let earlier = store.replace_advisory_warnings(&warnings)?;
    for message in &warnings {
        reporter.warn("advisories", &Warning::whole_file(message), !earlier.contains(message));
    }
    Ok(())
}

/// Says which packages each project is published as, and warns of those that fit no one project.
fn link_projects(store: &Writer, inputs: &Inputs) -> Result<Vec<String>> {
    let (known, mut candidates) = (Known::new(store.all_sources()?), BTreeMap::<_, BTreeSet<_>>::new());
    for input in &inputs.list {
        for package in &input.options.packages {
            let projects = known.rows_of(input).into_iter().filter_map(|row| row.project.as_ref());
            candidates.entry(package).or_default().extend(projects);
        }
    }
    let (mut by_project, mut warnings) = (BTreeMap::<i64, Vec<(Ecosystem, String)>>::new(), Vec::new());
    for (package @ (_, name), projects) in candidates {
        let is_meant = |(_, project): &&&(i64, String)| projects.len() == 1 || project.eq_ignore_ascii_case(name);
        match projects.iter().find(is_meant) {
            Some((id, _)) => by_project.entry(*id).or_default().push(package.clone()),
            None if projects.is_empty() => {}
            None => warnings
                .push(format!("{name} could be any of {} projects; give it a source of its own", projects.len())),
        }
    }
    by_project.iter().try_for_each(|(&id, packages)| store.name_packages(id, packages))?;
    Ok(warnings)
}
