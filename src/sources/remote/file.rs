//! Fetches the file at a URL.

use std::io::Read;

use ureq::Body;
use ureq::http::StatusCode;
use url::Url;

use super::failure::Failure;
use super::http::Requests;
use super::{Fetched, html};
use crate::error::Error;
use crate::sources::read::too_large;

pub const MEDIA_TYPE: &str = "*/*";

pub fn fetch(requests: Requests, url: &Url, etag: Option<&str>, max_size: u64) -> Result<Fetched, Failure> {
    let mut response = requests.get(url, etag, |body| read(body, max_size))?;
    let lost_its_password = requests.credentials.is_some_and(|password| password.header_for(&response.url).is_none());
    let message = match response.body.take() {
        Some(bytes) if html::is_page(response.header("content-type"), &bytes) => {
            "this is an HTML page, not a changelog; use the URL of the raw file"
        }
        Some(bytes) if response.next_link().is_some() && is_json_list(&bytes) => {
            "this is only the first page of a list; use github:OWNER/REPO, or a URL that ends in /repos/OWNER/REPO/releases"
        }
        Some(bytes) => {
            return Ok(Fetched::Changed { bytes, etag: response.etag(), warnings: Vec::new(), is_partial: false });
        }
        None if response.status == StatusCode::NOT_MODIFIED && etag.is_some() => return Ok(Fetched::Unchanged),
        None if lost_its_password && matches!(response.status.as_u16(), 401 | 403) => {
            let hint = "it redirected to another origin, which gets no password; use that URL";
            return Err(Failure::Refused(response.status).into_error(Some(hint)).into());
        }
        None => return Err(Failure::Refused(response.status)),
    };
    Err(Error::failed(message).into())
}

fn read(body: Body, max_size: u64) -> Result<Vec<u8>, Failure> {
    if body.content_length().is_some_and(|length| length > max_size) {
        return Err(too_large(max_size).into());
    }
    let mut bytes = Vec::new();
    body.into_reader().take(max_size.saturating_add(1)).read_to_end(&mut bytes).map_err(Failure::of_body)?;
    if bytes.len() as u64 > max_size { Err(too_large(max_size).into()) } else { Ok(bytes) }
}

fn is_json_list(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().strip_prefix(b"[").is_some_and(|items| items.trim_ascii_start().starts_with(b"{"))
}
