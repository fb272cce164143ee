//! A repository's release pages on GitHub: fetched once, and shared out to its packages.

use std::collections::HashMap;

use serde_json::Value;
use tempfile::NamedTempFile;

use super::coverage::Release;
use crate::error::{Error, Result};
use crate::ingest::Options;
use crate::packages::Whereabouts;
use crate::sources::remote::{Client, Fetched, Remote};

pub struct ReleasePages(Vec<Value>);

impl ReleasePages {
    pub fn fetch(client: &Client, remote: &Remote) -> Result<Self> {
        let mut pages = Vec::new();
        if let Fetched::Changed { bytes, .. } = client.fetch(remote, None, Options::default().max_size())? {
            for list in serde_json::Deserializer::from_slice(&bytes).into_iter::<Vec<Value>>() {
                pages.extend(list.map_err(|error| Error::failed(format!("not a list of releases: {error}")))?);
            }
        }
        Ok(Self(pages))
    }

    /// A file of the pages of this package's tags, each under its bare version. None if there is no such page.
    pub fn of_package(&self, releases: &[Release], whereabouts: &Whereabouts) -> Result<Option<NamedTempFile>> {
        let by_tag: HashMap<&str, &str> =
            releases.iter().filter_map(|release| Some((release.tag.as_deref()?, release.version.as_str()))).collect();
        // If git could not say which tags are the package's, only the user's prefix or the root's plain tags are safe.
        let prefix = whereabouts.tag_prefix.as_deref().or(whereabouts.folder.is_none().then_some(""));
        let own = |page: &Value| {
            let tag = page["tag_name"].as_str()?;
            let version = match by_tag.get(tag) {
                Some(version) => version,
                None => tag.strip_prefix(prefix.filter(|_| by_tag.is_empty())?)?.trim_start_matches('v'),
            };
            let mut page = version.starts_with(|c: char| c.is_ascii_digit()).then(|| page.clone())?;
            page["tag_name"] = version.into();
            Some(page)
        };
        let pages: Vec<Value> = self.0.iter().filter_map(own).collect();
        if pages.is_empty() {
            return Ok(None);
        }
        let file = NamedTempFile::new()?;
        std::fs::write(file.path(), Value::from(pages).to_string())?;
        Ok(Some(file))
    }
}
