//! Packages in a Python environment, each with a folder `NAME-VERSION.dist-info`.

use std::path::{Path, PathBuf};

use super::{Listed, Metadata, folders_in, in_home, links, matching, name_of, prefix_of, text_of};

/// Windows has no folder for the version of Python.
const SITES: [&str; 2] = ["lib/*/site-packages/*", "Lib/site-packages/*"];

pub fn list(project: &Path) -> Vec<Listed> {
    let mut environments = [folders_in("VIRTUAL_ENV"), vec![project.join(".venv"), project.join("venv")]].concat();
    if project.join("poetry.lock").exists() {
        environments.extend(poetry_environments());
    }
    environments.extend(prefix_of("python3").into_iter().chain(in_home(".local")));
    let split = |folder: PathBuf| {
        let (name, version) = name_of(&folder).strip_suffix(".dist-info")?.rsplit_once('-')?;
        Some((name.to_owned(), version.to_owned(), folder))
    };
    let folders = environments.iter().flat_map(|environment| SITES.map(|site| matching(environment, site)));
    folders.flatten().filter_map(split).collect()
}

/// Poetry keeps those of all projects in its cache. A package says the same of itself in each.
fn poetry_environments() -> Vec<PathBuf> {
    let caches = folders_in("XDG_CACHE_HOME").into_iter().chain(in_home(".cache")).chain(in_home("Library/Caches"));
    let on_windows = folders_in("LOCALAPPDATA").into_iter().map(|folder| folder.join("pypoetry/Cache"));
    let caches = caches.map(|cache| cache.join("pypoetry")).chain(on_windows).chain(folders_in("POETRY_CACHE_DIR"));
    let folders = caches.map(|cache| cache.join("virtualenvs")).chain(folders_in("POETRY_VIRTUALENVS_PATH"));
    folders.flat_map(|folder| matching(&folder, "*")).collect()
}

pub fn metadata(folder: &Path) -> Option<Metadata> {
    let text = text_of(&folder.join("METADATA"))?;
    // The description follows the first empty line.
    let headers = text.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(':'));
    let repository = links::repository(headers.filter_map(|(key, value)| match key.to_lowercase().as_str() {
        "project-url" => value.split_once(','),
        "home-page" | "download-url" => Some((key, value)),
        _ => None,
    }));
    Some(Metadata { repository, folder: None, files: Some(folder.to_owned()) })
}
