//! Fetches a repository's releases from GitHub's API, page by page.

use std::collections::HashSet;

use ureq::http::StatusCode;
use url::Url;

use super::credentials::Credentials;
use super::failure::status_error;
use super::http::{Download, Response};
use super::limits::{MAX_PAGES, RELEASES_PER_PAGE};
use super::releases::Releases;
use super::transport::Transport;
use super::{Fetched, first_setting, link};
use crate::error::{Error, ErrorKind, Result};

const DEFAULT_API_URL: &str = "https://api.github.com";
const MEDIA_TYPE: &str = "application/vnd.github+json";
/// Joins the ETags of several pages. No header that is read as text contains it.
const ETAG_SEPARATOR: &str = "\n";

pub struct GitHub {
    api: Url,
    credentials: Option<Credentials>,
    /// The variable that the token came from.
    token_name: Option<&'static str>,
}

impl GitHub {
    pub fn from_env() -> Result<Self> {
        let setting = first_setting(&["GITHUB_API_URL"]);
        let mut api = Url::parse(setting.as_ref().map_or(DEFAULT_API_URL, |(_, value)| value))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| Error::failed(format!("GITHUB_API_URL must be a URL like {DEFAULT_API_URL}")))?;
        let password = Credentials::take_from(&mut api);
        match first_setting(&["GITHUB_TOKEN", "GH_TOKEN"]) {
            None => Ok(Self { api, credentials: password, token_name: None }),
            Some((name, token)) if token.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Ok(Self { credentials: Some(Credentials::bearer(&api, &token)), api, token_name: Some(name) })
            }
            Some((name, _)) => Err(Error::failed(format!("{name} has characters that no token has"))),
        }
    }

    pub fn fetch(
        &self,
        transport: &Transport,
        owner: &str,
        repository: &str,
        etag: Option<&str>,
        max_size: u64,
    ) -> Result<Fetched> {
        let mut url = self.api.clone();
        url.set_path(&format!("{}/repos/{owner}/{repository}/releases", self.api.path().trim_end_matches('/')));
        url.set_query(Some(&format!("per_page={RELEASES_PER_PAGE}")));
        let mut download = Download::new(transport, self.credentials.as_ref(), MEDIA_TYPE, max_size);
        self.fetch_if_changed(&mut download, &url, etag).map_err(|error| match (error.kind, self.token_name) {
            (ErrorKind::TryLater, None) => Error::try_later(format!("{error}; setting GITHUB_TOKEN raises the limit")),
            _ => error,
        })
    }

    fn fetch_if_changed(&self, download: &mut Download, url: &Url, etag: Option<&str>) -> Result<Fetched> {
        let mut etags = etag.into_iter().flat_map(|etag| etag.split(ETAG_SEPARATOR));
        let mut first = download.get(url, etags.next())?;
        if first.status == StatusCode::NOT_MODIFIED && etag.is_some() {
            if are_later_pages_unchanged(download, first, etags)? {
                return Ok(Fetched::Unchanged);
            }
            // A 304 has no body, so one changed page means fetching them all.
            download.start_over();
            first = download.get(url, None)?;
        }
        self.read_pages(download, first)
    }

    fn read_pages(&self, download: &mut Download, mut page: Response) -> Result<Fetched> {
        let mut releases = Releases::default();
        let mut etags = Vec::new();
        let mut visited = HashSet::new();
        loop {
            if page.status == StatusCode::UNPROCESSABLE_ENTITY && !etags.is_empty() {
                let warning =
                    format!("GitHub lists only the newest {} releases; older ones are missing", releases.count());
                let bytes = releases.to_json()?;
                return Ok(Fetched::Changed { bytes, etag: None, warnings: vec![warning], is_partial: true });
            }
            if page.status != StatusCode::OK {
                return Err(status_error(page.status, self.hint(page.status).as_deref()));
            }
            if !visited.insert(page.url.clone()) {
                return Err(Error::failed("the pages of releases link to each other in a loop"));
            }
            releases.add_page(&page.body)?;
            etags.push(page.etag());
            let Some(next) = next_link(&page) else { break };
            if etags.len() == MAX_PAGES {
                return Err(Error::failed(format!("more than {MAX_PAGES} pages of releases")));
            }
            page = download.get(&download.resolve(&page, next)?, None)?;
        }
        let etag = etags.into_iter().collect::<Option<Vec<_>>>().map(|etags| etags.join(ETAG_SEPARATOR));
        Ok(Fetched::Changed { bytes: releases.to_json()?, etag, warnings: Vec::new(), is_partial: false })
    }

    fn hint(&self, status: StatusCode) -> Option<String> {
        Some(match (status.as_u16(), self.token_name) {
            (401, Some(name)) => format!("the token in {name} is wrong or has expired"),
            (403, Some(name)) => format!("check that the token in {name} may read this repository"),
            (404, Some(name)) => format!("check the repository's name, and that the token in {name} may read it"),
            (401 | 403, None) => "set GITHUB_TOKEN to a token that may read this repository".to_owned(),
            (404, None) => "check the repository's name; a private one needs GITHUB_TOKEN".to_owned(),
            _ => return None,
        })
    }
}

/// Every page is asked, as editing an old release leaves the first page as it was.
fn are_later_pages_unchanged<'a>(
    download: &mut Download,
    mut page: Response,
    etags: impl Iterator<Item = &'a str>,
) -> Result<bool> {
    let first_url = page.url.clone();
    for (number, etag) in (2..=MAX_PAGES).zip(etags) {
        // A 304 need not repeat the links. A wrong guess is safe: its ETag will not match.
        let url = match next_link(&page) {
            Some(next) => download.resolve(&page, next)?,
            None => with_page_number(&first_url, number),
        };
        page = download.get(&url, Some(etag))?;
        if page.status != StatusCode::NOT_MODIFIED {
            return Ok(false);
        }
    }
    Ok(next_link(&page).is_none())
}

fn with_page_number(first_url: &Url, number: usize) -> Url {
    let mut url = first_url.clone();
    url.query_pairs_mut().append_pair("page", &number.to_string());
    url
}

fn next_link(page: &Response) -> Option<&str> {
    page.headers.get_all("link").iter().find_map(|header| link::next_target(str::from_utf8(header.as_bytes()).ok()?))
}
