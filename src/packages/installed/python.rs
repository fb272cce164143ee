//! Packages in a virtual environment, each with a folder `NAME-VERSION.dist-info`.

use std::path::{Path, PathBuf};

use super::{Metadata, children, folder_from_env, is_on_a_forge, text_of};

/// The labels of a `Project-URL` that is the repository, without case, spaces and signs.
const REPOSITORY_LABELS: [&str; 9] =
    ["source", "sources", "sourcecode", "repository", "repo", "code", "github", "gitlab", "githubrepo"];

pub fn list(project: &Path) -> Vec<(String, String, PathBuf)> {
    let mut sites = Vec::new();
    for environment in folder_from_env("VIRTUAL_ENV").into_iter().chain([project.join(".venv")]) {
        let pythons = children(&environment.join("lib")).into_iter().map(|(_, python)| python);
        // Windows has no folder for the version of Python.
        sites.extend(pythons.chain([environment.join("Lib")]).map(|folder| folder.join("site-packages")));
    }
    let split = |(folder_name, folder): (String, PathBuf)| {
        let (name, version) = folder_name.strip_suffix(".dist-info")?.rsplit_once('-')?;
        Some((name.to_owned(), version.to_owned(), folder))
    };
    sites.iter().flat_map(|site| children(site)).filter_map(split).collect()
}

pub fn metadata(folder: &Path) -> Option<Metadata> {
    let repository = repository(&text_of(&folder.join("METADATA"))?).map(str::to_owned);
    Some(Metadata { repository, folder: None, files: Some(folder.to_owned()) })
}

/// The link that is labelled as the repository, else any that leads into one, else the home page.
fn repository(metadata: &str) -> Option<&str> {
    // The description follows the first empty line.
    let headers = metadata.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(':'));
    let links = headers.filter_map(|(key, value)| match key.to_lowercase().as_str() {
        "project-url" => value.split_once(','),
        "home-page" => Some((key, value)),
        _ => None,
    });
    let rank = |(label, url): (&str, &str)| {
        let label: String = label.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase();
        match (label.as_str(), is_on_a_forge(url)) {
            (label, _) if REPOSITORY_LABELS.contains(&label) => Some(0),
            ("homepage", true) => Some(1),
            (_, true) => Some(2),
            ("homepage", false) if url.trim() != "UNKNOWN" => Some(3),
            _ => None,
        }
    };
    links.filter_map(|link| Some((rank(link)?, link.1.trim()))).min_by_key(|&(rank, _)| rank).map(|(_, url)| url)
}

#[cfg(test)]
mod tests {
    use super::repository;

    #[test]
    fn the_best_link_is_the_repository() {
        let home = "Home-page: https://lamp.example\nProject-URL: Funding, https://github.com/sponsors/dev-a\n";
        let tracker = "Project-URL: Tracker, https://github.com/acme/lamp/issues\n";
        let source = "Project-URL: Source_Code, https://forge.example/acme/lamp\n";
        assert_eq!(repository(&[home, tracker, source].concat()), Some("https://forge.example/acme/lamp"));
        assert_eq!(repository(&[home, tracker].concat()), Some("https://github.com/acme/lamp/issues"));
        assert_eq!(repository(home), Some("https://lamp.example"));
        assert_eq!(repository(&["Name: lamp\n\n", source].concat()), None);
    }
}
