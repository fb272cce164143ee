//! Keeps the advisories that a run has read, and ties them to its projects and lock files.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::Result;
use crate::ingest::discover::Inputs;
use crate::ingest::load::{Advisories, Known};
use crate::ingest::run::Reporter;
use crate::model::Warning;
use crate::packages::Ecosystem;
use crate::store::Writer;

/// Where nothing could be asked, the stored advisories stay.
pub fn record(store: &Writer, advisories: &[Advisories], inputs: &Inputs, reporter: &mut Reporter) -> Result<()> {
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
