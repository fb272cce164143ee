//! Release pages on GitHub: fetched once for a repository, and shared out to its packages.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;
use tempfile::NamedTempFile;

use super::notes::Search;
use crate::error::{Error, Result};
use crate::ingest::{Options, Spec};
use crate::sources::remote::{Client, Fetched, Remote};

pub struct ReleasePages<'a> {
    client: Client,
    /// Where each package's share is written.
    folder: &'a Path,
    by_repository: HashMap<String, Result<Vec<Value>>>,
}

impl<'a> ReleasePages<'a> {
    /// None without a token, since the limit for requests is then soon met.
    pub fn new(folder: &'a Path) -> Option<Self> {
        let client = Client::from_env();
        client.has_github_token().then(|| Self { client, folder, by_repository: HashMap::new() })
    }

    /// A file with the pages of this package's tags, each under its bare version.
    pub fn source(&mut self, search: &Search) -> Result<Option<Spec>> {
        let Search { repository: Some(Ok(repository)), releases, whereabouts, .. } = search else { return Ok(None) };
        let locator = repository.locator();
        let Some(name) = locator.strip_prefix("git:https://github.com/") else { return Ok(None) };
        let pages = self.by_repository.entry(name.to_owned()).or_insert_with(|| fetch(&self.client, name));
        let pages = pages.as_ref().map_err(|error| error.clone().at("its release pages were not read"))?;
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
        let own: Vec<Value> = pages.iter().filter_map(own).collect();
        if own.is_empty() {
            return Ok(None);
        }
        let (_, file) = NamedTempFile::new_in(self.folder)?.keep().map_err(|failure| failure.error)?;
        std::fs::write(&file, Value::from(own).to_string())?;
        Spec::new(&file, Options { input_format: Some("github".to_owned()), ..search.options() }, None).map(Some)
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
