//! Saves a file that is too large to hold in memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ureq::Body;
use ureq::http::StatusCode;

use super::address::Endpoint;
use super::failure::Failure;
use super::http::Requests;
use super::{Client, Remote, explain_for_url, file};
use crate::error::{Error, Result};

/// Progress is told after each piece of this size.
const PIECE: u64 = 1 << 20;

pub enum Download {
    Unchanged,
    Saved { etag: Option<String> },
}

impl Remote {
    /// The URL of a file in the folder that this one names.
    pub fn below(&self, segments: &[&str]) -> Result<Self> {
        let mut below = self.clone();
        let Endpoint::Url { url, .. } = &mut below.0 else { return Err(no_url()) };
        url.path_segments_mut().map_err(|()| no_url())?.pop_if_empty().extend(segments);
        Ok(below)
    }
}

impl Client {
    /// `progress` is told how many bytes have come.
    pub fn download(
        &self,
        remote: &Remote,
        etag: Option<&str>,
        path: &Path,
        max_size: u64,
        progress: &dyn Fn(u64),
    ) -> Result<Download> {
        let Endpoint::Url { url, credentials } = &remote.0 else { return Err(no_url()) };
        let requests = Requests::new(&self.transport, credentials.as_ref(), file::MEDIA_TYPE);
        let response = requests.get(url, etag, |body| save(body, path, max_size, progress));
        let download = response.and_then(|response| match response.status {
            StatusCode::OK => Ok(Download::Saved { etag: response.etag() }),
            StatusCode::NOT_MODIFIED if etag.is_some() => Ok(Download::Unchanged),
            status => Err(Failure::Refused(status)),
        });
        download.map_err(|failure| explain_for_url(failure, credentials.is_some()))
    }
}

fn save(body: Body, path: &Path, max_size: u64, progress: &dyn Fn(u64)) -> Result<(), Failure> {
    let (announced, mut saved) = (body.content_length().unwrap_or_default(), 0);
    let (mut reader, mut file) = (body.into_reader(), File::create(path).map_err(Error::from)?);
    while announced.max(saved) <= max_size {
        let mut piece = Vec::new();
        if reader.by_ref().take(PIECE).read_to_end(&mut piece).map_err(Failure::of_body)? == 0 {
            return Ok(());
        }
        saved += io::copy(&mut &piece[..], &mut file).map_err(Error::from)?;
        progress(saved);
    }
    Err(Error::failed(format!("larger than the limit of {max_size} bytes")).into())
}

fn no_url() -> Error {
    Error::usage("it must be an http or https URL")
}
