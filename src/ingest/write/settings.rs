//! Brings the people and corrections of `relhist.toml` into a run, and says which of them match nothing.

use std::path::Path;

use crate::config::Config;
use crate::error::{Error, Result};
use crate::ingest::discover::Inputs;
use crate::ingest::run::Reporter;
use crate::model::Warning;
use crate::reconcile::{Correction, Settings};
use crate::sources::Locator;
use crate::sources::paths::{real_folder, real_path, relative_to};
use crate::store::Writer;

/// Stores the config's settings in place of its earlier ones, and says whether they differ.
///
/// Several configs may share a store, so each is known by its path from there. One that is gone takes its settings along.
pub fn keep(store: &Writer, store_path: &Path, config: &Config) -> Result<bool> {
    let folder = real_path(store_path).with_file_name("");
    let name = relative_to(&real_path(&config.path), &folder).display().to_string();
    let (json, kept) = (serde_json::to_string(&config.settings).ok(), store.kept_settings()?);
    for (gone, _) in kept.iter().filter(|(other, _)| matches!(folder.join(other).try_exists(), Ok(false))) {
        store.keep_settings(gone, None)?;
    }
    let has_changed = kept.iter().find(|(other, _)| *other == name).map(|(_, json)| json) != json.as_ref();
    if has_changed {
        store.keep_settings(&name, json.as_deref())?;
    }
    Ok(has_changed)
}

/// Gives each input the rows that the store has under its other locator.
///
/// A listed source is known by its path from its config, so a path that another config has in this store is refused.
pub fn adopt_sources(store: &Writer, store_path: &Path, config: &Config, inputs: &Inputs) -> Result<()> {
    let (folder, store_path) = (real_folder(config.folder()), real_path(store_path));
    let kept = store.kept_settings()?.into_iter().map(|(name, _)| real_path(&store_path.with_file_name(name)));
    let others =
        kept.filter(|path| path.parent() != Some(&folder)).filter_map(|path| Config::find(Some(&path)).ok()?);
    let others: Vec<Config> = others.collect();
    let other_owner = |locator: &Locator| {
        others.iter().find(|other| {
            let find = |locator: &Locator| other.folder().join(locator.relative_path()?).canonicalize().ok();
            let own = locator.relative_path().map(|path| real_folder(&folder.join(path)));
            let Some(theirs) = find(locator).filter(|theirs| Some(theirs) != own.as_ref()) else { return false };
            let listed = other.sources.iter().flat_map(|(_, source)| &source.from);
            listed.filter_map(|from| find(&Locator::parse(from))).any(|from| theirs.starts_with(from))
        })
    };
    for input in &inputs.list {
        if let Some(other) = other_owner(&input.locator) {
            let (other, path) = (other.path.display(), &input.locator);
            return Err(Error::failed(format!(
                "{other} has another `{path}` in this store; give each file a store of its own, or write the path in full"
            )));
        }
        if let Some(alias) = input.alias(&folder).filter(|alias| !inputs.has(alias) && other_owner(alias).is_none()) {
            store.rename_source(&alias, &input.locator, input.home_place())?;
        }
    }
    Ok(())
}

/// Those of all the store's configs.
pub fn kept(store: &Writer) -> Result<Settings> {
    let mut all = Settings::default();
    for (config, json) in store.kept_settings()? {
        let unreadable = |error| Error::failed(format!("the kept settings of {config} cannot be read: {error}"));
        let own: Settings = serde_json::from_str(&json).map_err(unreadable)?;
        all.people.extend(own.people);
        all.corrections.extend(own.corrections);
        all.topics.extend(own.topics);
        all.organisations.extend(own.organisations);
    }
    Ok(all)
}

/// `is_whole_config` if the run took all the config's sources. Otherwise a project or person may just not be stored yet.
pub fn warn_of_unmatched(
    store: &Writer,
    config: &Config,
    is_whole_config: bool,
    are_new: bool,
    reporter: &mut Reporter,
) -> Result<()> {
    let path = config.path.display().to_string();
    let mut warn = |line: u32, message: String| reporter.warn(&path, &Warning::at(line, message), are_new);
    for (person, &line) in config.settings.people.iter().zip(&config.person_lines).filter(|_| is_whole_config) {
        if !store.has_author(person.name())? {
            warn(line, format!("nobody is credited as `{}`", person.names().collect::<Vec<_>>().join("` or `")));
        }
    }
    let corrections = &config.settings.corrections;
    // For each correction, whether it matches; None if its project is not there.
    let mut matches: Vec<Option<bool>> = vec![None; corrections.len()];
    for project in if corrections.is_empty() { Vec::new() } else { store.all_projects()? } {
        let own = Vec::from_iter(corrections.iter().zip(&mut matches).filter(|(it, _)| it.is_for(&project.name)));
        if own.is_empty() {
            continue;
        }
        let (refs, versions) = (store.own_refs_of(project.id)?, store.versions_of(&project)?);
        for (correction, matches) in own {
            let version = versions.iter().find(|it| correction.matches_version(&it.row.version, project.scheme));
            let entries = version.map_or(Ok(Vec::new()), |version| store.entries_of(version.id, false))?;
            *matches.get_or_insert(false) |= entries.iter().any(|stored| correction.matches_text(&stored.entry.text))
                || refs.iter().any(|found| correction.matches_ref(found));
        }
    }
    for ((correction, &line), matches) in corrections.iter().zip(&config.correction_lines).zip(matches) {
        let Correction { project, reference, version, contains, .. } = correction;
        let which = match (reference, version.as_ref().zip(contains.as_ref())) {
            (_, Some((version, words))) => format!("of {project} {version} contains `{words}`"),
            (reference, None) => {
                format!("of {project} has `{}` as its own reference", reference.as_deref().unwrap_or_default())
            }
        };
        match matches {
            Some(false) => warn(line, format!("this correction matches nothing: no entry {which}")),
            None if is_whole_config || are_new => {
                warn(line, format!("this correction matches nothing: there is no project `{project}`"))
            }
            _ => {}
        }
    }
    Ok(())
}
