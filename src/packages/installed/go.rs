//! Go modules. A module's path usually is its address, so it need not be installed.

use std::path::PathBuf;

use super::{Metadata, folders_in, in_home, json_of};
use crate::packages::Package;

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
        None => from_path(package),
    }
    .unzip();
    Metadata { repository, folder, files }
}

fn module_cache() -> Option<PathBuf> {
    let gopath = || folders_in("GOPATH").into_iter().next().or_else(|| in_home("go"));
    folders_in("GOMODCACHE").pop().or_else(|| Some(gopath()?.join("pkg/mod")))
}

/// The module cache writes a capital as `!` and the small letter.
fn escaped(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_ascii_uppercase() { format!("!{}", c.to_ascii_lowercase()) } else { c.into() })
        .collect()
}

/// The repository and the folder. None where the path is too short to be a repository's.
fn from_path(package: &Package) -> Option<(String, String)> {
    let path = on_github(package.family()).unwrap_or_else(|| package.family().to_owned());
    let parts: Vec<&str> = path.split('/').collect();
    let length = parts.iter().position(|part| part.ends_with(".git")).map_or(3, |index| index + 1);
    let (repository, folder) = parts.split_at_checked(length)?;
    Some((format!("https://{}", repository.join("/").trim_end_matches(".git")), folder.join("/")))
}

fn on_github(module: &str) -> Option<String> {
    // `gopkg.in/NAME.v3` belongs to `go-NAME`, and `gopkg.in/OWNER/NAME.v3` names its owner.
    if let Some(path) = module.strip_prefix("gopkg.in/") {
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
    use crate::packages::{Ecosystem, Package};

    fn from_path(module: &str) -> Option<(String, String)> {
        super::from_path(&Package::new(Ecosystem::Go, module, "1.0.0", None))
    }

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
