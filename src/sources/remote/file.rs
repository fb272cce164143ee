//! Fetches the file at a URL.

use url::Url;

use super::credentials::Credentials;
use super::failure::status_error;
use super::http::Download;
use super::transport::Transport;
use super::{Fetched, html};
use crate::error::{Error, Result};

pub fn fetch(
    transport: &Transport,
    url: &Url,
    credentials: Option<&Credentials>,
    etag: Option<&str>,
    max_size: u64,
) -> Result<Fetched> {
    let response = Download::new(transport, credentials, "*/*", max_size).get(url, etag)?;
    let was_authorized = credentials.is_some_and(|credentials| credentials.header_for(&response.url).is_some());
    let hint = match response.status.as_u16() {
        200 if html::is_page(response.header("content-type"), &response.body) => {
            return Err(Error::failed("this is an HTML page, not a changelog; use the URL of the raw file"));
        }
        200 => {
            let etag = response.etag();
            return Ok(Fetched::Changed { bytes: response.body, etag, warnings: Vec::new(), is_partial: false });
        }
        304 if etag.is_some() => return Ok(Fetched::Unchanged),
        401 | 403 if was_authorized => Some("check the user name and password in the URL"),
        401 | 403 if credentials.is_some() => {
            Some("it redirected to another origin, which gets no password; use that URL")
        }
        401 | 403 => Some("if it needs a password, use https://USER:PASSWORD@HOST/PATH"),
        404 | 410 => Some("check the URL; a private file may also need a token or password"),
        _ => None,
    };
    Err(status_error(response.status, hint))
}
