//! Packages in `node_modules`, as npm, Yarn and pnpm lay it out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Metadata, children, is_on_a_forge, json_of};

const MODULES: &str = "node_modules";

/// Names come from each `package.json`, since an alias is installed under another.
pub fn list(project: &Path) -> Vec<(String, String, PathBuf)> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut waiting = vec![project.join(MODULES)];
    while let Some(modules) = waiting.pop() {
        for (name, folder) in children(&modules) {
            if name == ".pnpm" {
                waiting.extend(children(&folder).into_iter().map(|(_, version)| version.join(MODULES)));
            } else if name.starts_with('@') {
                waiting.push(folder);
            // pnpm and workspaces link one folder from many places, also in circles.
            } else if folder.canonicalize().is_ok_and(|real| seen.insert(real)) {
                waiting.push(folder.join(MODULES));
                let manifest = json_of(&folder.join("package.json")).unwrap_or_default();
                if let Some(name) = manifest["name"].as_str() {
                    found.push((name.to_owned(), manifest["version"].as_str().unwrap_or_default().to_owned(), folder));
                }
            }
        }
    }
    found
}

pub fn metadata(folder: &Path) -> Option<Metadata> {
    let manifest = json_of(&folder.join("package.json"))?;
    let repository = &manifest["repository"];
    let pages = [&manifest["homepage"], &manifest["bugs"]["url"]];
    let page = || pages.iter().filter_map(|page| page.as_str()).find(|page| is_on_a_forge(page));
    Some(Metadata {
        repository: repository.as_str().or(repository["url"].as_str()).or_else(page).map(str::to_owned),
        folder: repository["directory"].as_str().map(str::to_owned),
        files: Some(folder.to_owned()),
    })
}
