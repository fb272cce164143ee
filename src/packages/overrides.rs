//! A `[[package]]` table of `relhist.toml`.

use serde::Deserialize;

/// What the user says of where a package's notes are. Each key that is set replaces the package's own metadata.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Override {
    pub name: String,
    /// A source, written as for `ingest`, or the address of a repository.
    pub from: Option<String>,
    /// The package's folder in its repository.
    pub path: Option<String>,
    #[serde(alias = "tag_prefix")]
    pub tag_prefix: Option<String>,
}
