//! Fetches a list of releases from GitHub's API or one like it, page by page, and joins the pages into one document.

use std::collections::HashSet;

use ureq::http::StatusCode;
use url::Url;

use super::Fetched;
use super::failure::Failure;
use super::http::{Requests, Response};
use super::limits::{MAX_RELEASES, PAGE_SIZES};
use super::release_page::{self, Page, Release};
use crate::error::Error;

pub const MEDIA_TYPE: &str = "application/vnd.github+json";
/// Joins the ETags of several pages. No header that is read as text contains it.
const ETAG_SEPARATOR: &str = "\n";

/// A server that runs out of time on a page is asked again from the start, for smaller ones.
pub fn fetch(requests: Requests, url: &Url, etag: Option<&str>, max_size: u64) -> Result<Fetched, Failure> {
    let [larger_sizes @ .., smallest_size] = PAGE_SIZES;
    for page_size in larger_sizes {
        let requests = Requests { retries_gateway_timeouts: false, ..requests };
        match (Pages { requests, page_size, max_size }).fetch_if_changed(url, etag) {
            Err(Failure::ServerError(StatusCode::GATEWAY_TIMEOUT)) => {}
            outcome => return outcome,
        }
    }
    Pages { requests, page_size: smallest_size, max_size }.fetch_if_changed(url, etag)
}

struct Pages<'a> {
    requests: Requests<'a>,
    page_size: usize,
    max_size: u64,
}

impl Pages<'_> {
    fn fetch_if_changed(&self, url: &Url, etag: Option<&str>) -> Result<Fetched, Failure> {
        let url = self.first_page_url(url);
        let mut etags = etag.into_iter().flat_map(|etag| etag.split(ETAG_SEPARATOR));
        let mut first = self.get(&url, etags.next(), 0)?;
        if first.status == StatusCode::NOT_MODIFIED && etag.is_some() {
            if self.are_later_pages_unchanged(first, etags)? {
                return Ok(Fetched::Unchanged);
            }
            // A 304 has no body, so one changed page means fetching them all.
            first = self.get(&url, None, 0)?;
        }
        self.read_all(first)
    }

    /// Whichever page the user's URL names, the whole list is read.
    fn first_page_url(&self, url: &Url) -> Url {
        let others = url.query_pairs().filter(|(name, _)| name != "page" && name != "per_page");
        let mut first = url.clone();
        first.query_pairs_mut().clear().extend_pairs(others).append_pair("per_page", &self.page_size.to_string());
        first
    }

    fn get(&self, url: &Url, etag: Option<&str>, earlier_size: u64) -> Result<Response<Page>, Failure> {
        self.requests.get(url, etag, |body| release_page::read(body.into_reader(), earlier_size, self.max_size))
    }

    /// Every page is asked for, as editing an old release leaves the first page as it was.
    fn are_later_pages_unchanged<'a>(
        &self,
        mut response: Response<Page>,
        etags: impl Iterator<Item = &'a str>,
    ) -> Result<bool, Failure> {
        let first_url = response.url.clone();
        for (number, etag) in (2_usize..).zip(etags) {
            // A 304 need not repeat the links. A wrong guess is safe: its ETag will not match.
            let mut guess = first_url.clone();
            guess.query_pairs_mut().append_pair("page", &number.to_string());
            response = self.get(&self.next_url(&response)?.unwrap_or(guess), Some(etag), 0)?;
            if response.status != StatusCode::NOT_MODIFIED {
                return Ok(false);
            }
        }
        Ok(response.next_link().is_none())
    }

    fn read_all(&self, mut response: Response<Page>) -> Result<Fetched, Failure> {
        let max_pages = MAX_RELEASES / self.page_size;
        let (mut list, mut etags, mut visited) = (List::default(), Vec::new(), HashSet::new());
        loop {
            match response.body.take() {
                Some(page) => list.add(page)?,
                // This is how GitHub ends a very long list.
                None if response.status == StatusCode::UNPROCESSABLE_ENTITY && !etags.is_empty() => {
                    let count = list.published.len();
                    let warnings =
                        vec![format!("GitHub lists only the newest {count} releases; older ones are missing")];
                    return Ok(Fetched::Changed { bytes: list.to_json()?, etag: None, warnings, is_partial: true });
                }
                None => return Err(Failure::Refused(response.status)),
            }
            if !visited.insert(response.url.clone()) {
                return Err(Error::failed("the pages of releases link to each other in a loop").into());
            }
            etags.push(response.etag());
            let Some(next) = self.next_url(&response)? else { break };
            if etags.len() == max_pages {
                return Err(Error::failed(format!("more than {max_pages} pages of releases")).into());
            }
            response = self.get(&next, None, list.size)?;
        }
        let etag = etags.into_iter().collect::<Option<Vec<_>>>().map(|etags| etags.join(ETAG_SEPARATOR));
        Ok(Fetched::Changed { bytes: list.to_json()?, etag, warnings: Vec::new(), is_partial: false })
    }

    fn next_url(&self, response: &Response<Page>) -> Result<Option<Url>, Error> {
        response.next_link().map(|next| self.requests.resolve(&response.url, next)).transpose()
    }
}

#[derive(Default)]
struct List {
    published: Vec<Release>,
    /// A release published between two requests pushes one that was already seen onto the next page.
    seen_tags: HashSet<String>,
    size: u64,
}

impl List {
    fn add(&mut self, page: Page) -> Result<(), Error> {
        let is_wanted = |release: &Release| !release.draft && self.seen_tags.insert(release.tag_name.clone());
        self.published.extend(page.releases.into_iter().filter(is_wanted));
        self.size += page.size;
        if self.published.len() > MAX_RELEASES {
            return Err(Error::failed(format!("more than {MAX_RELEASES} releases")));
        }
        Ok(())
    }

    fn to_json(&self) -> Result<Vec<u8>, Error> {
        serde_json::to_vec_pretty(&self.published).map_err(|error| Error::failed(error.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn pages_become_one_list_without_drafts_repeats_or_counters() {
        let mut list = List::default();
        for page in [
            r#"[{"tag_name": "v1", "draft": true}, {"tag_name": "v1", "body": "x", "id": 7}]"#,
            r#"[{"tag_name": "v1", "body": "x"}]"#,
        ] {
            list.add(release_page::read(page.as_bytes(), 0, 1000).unwrap()).unwrap();
        }
        let expected = json!([{"tag_name": "v1", "name": null, "body": "x", "draft": false, "prerelease": false,
            "published_at": null, "html_url": null}]);
        assert_eq!(serde_json::from_slice::<Value>(&list.to_json().unwrap()).unwrap(), expected);
    }
}
