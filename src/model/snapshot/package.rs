//! What tells a project's tags, notes and commits from those of the other packages in its repository.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::model::Document;
use crate::version::name_key;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Package {
    pub name: String,
    pub repository: String,
    /// What else it is called, by its remote, its manifest or the user.
    pub other_names: Vec<String>,
    /// None for the root of the repository.
    pub folder: Option<String>,
    /// Where it was before, the latest first.
    pub former_folders: Vec<String>,
    /// If it began as a whole repository, the commit that moved it into a folder.
    pub left_root_with: Option<String>,
    pub tag_prefix: Option<String>,
    pub known_versions: Vec<String>,
}

impl Package {
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.folder.iter().chain(&self.former_folders).map(String::as_str)
    }

    /// Whether notes at this path tell of other packages too. The main package is made of those, so all are its own.
    pub fn shares(&self, path: &str) -> bool {
        self.folder.is_some()
            && !self.folders().any(|folder| Path::new(path).starts_with(folder))
            && name_key(&self.name) != name_key(&self.repository)
    }

    /// Of a changelog of several packages, the part that has its name, or else the first.
    pub fn own_part(&self, documents: Vec<Document>) -> Option<Document> {
        let is_named =
            |document: &Document| document.package.as_deref().is_some_and(|it| it.eq_ignore_ascii_case(&self.name));
        let place = documents.iter().position(is_named).unwrap_or(0);
        documents.into_iter().nth(place)
    }

    /// Whether a text has its name, or its folder's, and not just as part of a longer name.
    pub fn is_named_in(&self, text: &str) -> bool {
        let is_of_a_name = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        let stands_alone = |(at, name): (usize, &str)| {
            !text[..at].ends_with(is_of_a_name) && !text[at + name.len()..].starts_with(is_of_a_name)
        };
        let mut names = self.folders().filter_map(|folder| folder.rsplit('/').next()).chain([self.name.as_str()]);
        names.any(|name| text.match_indices(name).any(stands_alone))
    }
}
