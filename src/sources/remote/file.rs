//! Fetches the file at a URL, into memory or onto the disk.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;

use url::Url;

use super::http::{Requests, read_in_pieces};
use super::{Client, Fetched, Remote, html};
use crate::error::{Error, Result};
use crate::sources::read::too_large;

pub fn fetch(requests: Requests, url: &Url, etag: Option<&str>, max_size: u64) -> Result<Fetched> {
    let mut response = requests.get(url, etag, |body| {
        let mut bytes = Vec::new();
        read_in_pieces(body, max_size, too_large(max_size), |piece| Ok(bytes.write_all(piece)?)).map(|()| bytes)
    })?;
    let Some(bytes) = response.body.take() else { return Ok(Fetched::Unchanged) };
    if html::is_page(response.header("content-type"), &bytes) {
        return Err(Error::failed("this is an HTML page, not a changelog; use the URL of the raw file"));
    }
    let items = bytes.trim_ascii_start().strip_prefix(b"[");
    if response.next_link().is_some() && items.is_some_and(|items| items.trim_ascii_start().starts_with(b"{")) {
        return Err(Error::failed(
            "this is only the first page of a list; use github:OWNER/REPO, or a URL that ends in /repos/OWNER/REPO/releases",
        ));
    }
    Ok(Fetched::Changed { bytes, etag: response.etag(), warnings: Vec::new(), is_partial: false })
}

impl Client {
    /// Saves the file `name` from the folder that `remote` names, and tells `progress` how many bytes have come.
    /// Gives its ETag, which may be empty, or None if the file still has `etag`.
    pub fn download(
        &self,
        (remote, name): (&Remote, &str),
        etag: Option<&str>,
        path: &Path,
        max_size: u64,
        progress: &dyn Fn(u64),
    ) -> Result<Option<String>> {
        let (mut url, login) = remote.request()?;
        url.set_path(&format!("{}/{name}", url.path().trim_end_matches('/')));
        let response = Requests::new(self, &login).get(&url, etag, |body| {
            let mut file = File::create(path)?;
            let too_large = Error::failed(format!("larger than the limit of {max_size} bytes"));
            read_in_pieces(body, max_size, too_large, |piece| {
                Ok(file.write_all(piece).and_then(|()| file.stream_position()).map(progress)?)
            })
        })?;
        Ok(response.body.map(|()| response.etag().unwrap_or_default()))
    }
}
