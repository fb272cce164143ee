//! Crates that Cargo has unpacked, in `CARGO_HOME/registry/src/REGISTRY/NAME-VERSION`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Listed, Metadata, folders_in, in_home, json_of, links, matching, name_of, text_of};
use crate::sources::toml;

pub fn list() -> Vec<Listed> {
    let home = folders_in("CARGO_HOME").pop().or_else(|| in_home(".cargo"));
    let split = |folder: PathBuf| {
        // A name has no dot, so the version starts after the last hyphen before the first dot.
        let both = name_of(&folder);
        let hyphen = both[..both.find('.')?].rfind('-')?;
        Some((both[..hyphen].to_owned(), both[hyphen + 1..].to_owned(), folder))
    };
    home.iter().flat_map(|home| matching(home, "registry/src/*/*")).filter_map(split).collect()
}

pub fn metadata(folder: &Path) -> Option<Metadata> {
    let manifest: Value = toml::parse(&text_of(&folder.join("Cargo.toml"))?).ok()?;
    let link = |key| Some((key, manifest["package"][key].as_str()?));
    let published_from = json_of(&folder.join(".cargo_vcs_info.json")).unwrap_or_default();
    Some(Metadata {
        repository: links::repository(["repository", "homepage"].into_iter().filter_map(link)),
        folder: published_from["path_in_vcs"].as_str().map(str::to_owned),
        files: Some(folder.to_owned()),
    })
}
