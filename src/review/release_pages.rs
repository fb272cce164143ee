//! Release pages on GitHub: fetched once for a repository, and shared out to its packages.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::NamedTempFile;

use super::coverage::Release;
use crate::error::{Error, Result};
use crate::ingest::Options;
use crate::packages::Whereabouts;
use crate::sources::git::Address;
use crate::sources::remote::{Client, Fetched, Remote};

pub struct ReleasePages {
    /// None without a token, since the limit for requests is then soon met.
    client: Option<Client>,
    by_repository: HashMap<String, Result<Vec<Value>>>,
}

impl ReleasePages {
    pub fn new(is_offline: bool) -> Self {
        let client = Some(Client::from_env()).filter(|client| !is_offline && client.has_github_token());
        Self { client, by_repository: HashMap::new() }
    }

    /// Writes the pages of this package's tags, each under its bare version, to a new file in `folder`.
    pub fn of_package(
        &mut self,
        repository: &Address,
        releases: &[Release],
        whereabouts: &Whereabouts,
        folder: &Path,
    ) -> Result<Option<PathBuf>> {
        let locator = repository.locator();
        let (Some(client), Some(name)) = (&self.client, locator.strip_prefix("git:https://github.com/")) else {
            return Ok(None);
        };
        let pages = self.by_repository.entry(name.to_owned()).or_insert_with(|| fetch(client, name));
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
        let own: Vec<Value> = pages.as_ref().map_err(Error::clone)?.iter().filter_map(own).collect();
        if own.is_empty() {
            return Ok(None);
        }
        let (_, file) = NamedTempFile::new_in(folder)?.keep().map_err(|failure| failure.error)?;
        std::fs::write(&file, Value::from(own).to_string())?;
        Ok(Some(file))
    }
}

fn fetch(client: &Client, repository: &str) -> Result<Vec<Value>> {
    let mut pages = Vec::new();
    if let Some(Ok(remote)) = Remote::parse(&format!("github:{repository}"))
        && let Fetched::Changed { bytes, .. } = client.fetch(&remote, None, Options::default().max_size())?
    {
        for list in serde_json::Deserializer::from_slice(&bytes).into_iter::<Vec<Value>>() {
            pages.extend(list.map_err(|error| Error::failed(format!("not a list of releases: {error}")))?);
        }
    }
    Ok(pages)
}
