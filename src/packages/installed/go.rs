//! Go modules. A module's path usually is its address, so it need not be installed.

use std::path::PathBuf;

use super::{Metadata, folder_from_env, json_of};
use crate::packages::package::Package;

/// Hosts that only forward to an owner on GitHub: `PREFIX/NAME` is that owner's repository `NAME`.
const FORWARDERS: [(&str, &str); 5] = [
    ("golang.org/x/", "golang"),
    ("k8s.io/", "kubernetes"),
    ("sigs.k8s.io/", "kubernetes-sigs"),
    ("go.uber.org/", "uber-go"),
    ("go.etcd.io/", "etcd-io"),
];

pub fn metadata(package: &Package) -> Metadata {
    let cache = module_cache().unwrap_or_default();
    let (module, version) = (escaped(&package.name), escaped(&package.version));
    let files = Some(cache.join(format!("{module}@v{version}"))).filter(|folder| folder.is_dir());
    // Go notes where it got a module from, which also settles the paths that only a web page could.
    let download = json_of(&cache.join(format!("cache/download/{module}/@v/v{version}.info"))).unwrap_or_default();
    let (repository, folder) = match download["Origin"]["URL"].as_str() {
        Some(url) => Some((url.to_owned(), download["Origin"]["Subdir"].as_str().unwrap_or_default().to_owned())),
        None => from_path(&package.name),
    }
    .unzip();
    Metadata { repository, folder, files }
}

fn module_cache() -> Option<PathBuf> {
    let first_of_gopath = || std::env::split_paths(&folder_from_env("GOPATH")?).next();
    let gopath = || first_of_gopath().or_else(|| Some(std::env::home_dir()?.join("go")));
    folder_from_env("GOMODCACHE").or_else(|| Some(gopath()?.join("pkg/mod")))
}

/// The module cache writes a capital as `!` and the small letter.
fn escaped(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_ascii_uppercase() { format!("!{}", c.to_ascii_lowercase()) } else { c.into() })
        .collect()
}

/// The repository and the folder. None where the path is too short to be a repository's.
fn from_path(module: &str) -> Option<(String, String)> {
    let path = on_github(module).unwrap_or_else(|| module.to_owned());
    let mut parts: Vec<&str> = path.split('/').collect();
    // A last `/v2` is the major version, and is in no tag.
    let is_major = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    parts.pop_if(|last| is_major(last));
    let length = parts.iter().position(|part| part.ends_with(".git")).map_or(3, |index| index + 1);
    let (repository, folder) = parts.split_at_checked(length)?;
    Some((format!("https://{}", repository.join("/").trim_end_matches(".git")), folder.join("/")))
}

fn on_github(module: &str) -> Option<String> {
    // `gopkg.in/NAME.v3` belongs to `go-NAME`, and `gopkg.in/OWNER/NAME.v3` names its owner.
    if let Some((path, _)) = module.strip_prefix("gopkg.in/").and_then(|rest| rest.rsplit_once(".v")) {
        return Some(if path.contains('/') {
            format!("github.com/{path}")
        } else {
            format!("github.com/go-{path}/{path}")
        });
    }
    FORWARDERS.iter().find_map(|(prefix, owner)| Some(format!("github.com/{owner}/{}", module.strip_prefix(prefix)?)))
}

#[cfg(test)]
mod tests {
    use super::from_path;

    #[test]
    fn a_path_gives_the_repository_and_the_folder() {
        for (module, repository, folder) in [
            ("github.com/acme/lamp/v2", "github.com/acme/lamp", ""),
            ("github.com/acme/lamp/parts/wick/v3", "github.com/acme/lamp", "parts/wick"),
            ("forge.example/acme/lights/lamp.git/wick", "forge.example/acme/lights/lamp", "wick"),
            ("golang.org/x/lamp", "github.com/golang/lamp", ""),
            ("gopkg.in/lamp.v3", "github.com/go-lamp/lamp", ""),
            ("gopkg.in/acme/lamp.v1", "github.com/acme/lamp", ""),
        ] {
            assert_eq!(from_path(module), Some((format!("https://{repository}"), folder.to_owned())));
        }
        assert_eq!(from_path("lamp.example/lamp/v2"), None);
    }
}
