//! Which part of a repository is meant.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::version::{Scheme, Version};

/// The part of a repository that is one project. The default is the whole of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// The folder of one package in a monorepo.
    pub path: Option<String>,
    pub tag_prefix: Option<String>,
    /// The name under which the package is published, which leads to its folder and its tags.
    pub package: Option<String>,
    /// Versions that the package is known to have, as from a lock file.
    pub known_versions: Vec<String>,
    /// Only the history between the known versions is wanted.
    pub only_between: bool,
    /// Versions that have no tag, each with the start of its commit's hash, as Go's pseudo-versions give it.
    pub extra_tags: Vec<(String, String)>,
    /// What `--project` says. The project's tags and its folder may have that name.
    #[serde(skip)]
    pub project: Option<String>,
}

impl Selection {
    pub fn is_whole(&self) -> bool {
        *self == Self::default()
    }

    /// The sort keys of the known versions, in order.
    pub(super) fn known_keys(&self) -> Vec<String> {
        let versions = self.known_versions.iter().filter_map(|text| Version::parse(text, Scheme::Semantic));
        versions.map(|version| version.sort_key).sorted().collect()
    }
}
