//! Fetches a list of releases from GitHub's API or one like it, page by page, and joins the pages into one document.

use std::collections::HashSet;

use ureq::http::StatusCode;
use url::Url;

use super::Fetched;
use super::http::{Requests, Response};
use super::release_page::{self, MAX_RELEASES, Release, check_limits};
use crate::error::{Error, Result};

/// Releases a page, in the order that they are tried. The first is the most that GitHub allows.
const PAGE_SIZES: [usize; 4] = [100, 25, 5, 1];
/// Joins the ETags of several pages. No header that is read as text contains it.
const ETAG_SEPARATOR: &str = "\n";
const TOO_SLOW: StatusCode = StatusCode::GATEWAY_TIMEOUT;
/// This is how GitHub ends a very long list.
const TOO_FAR: StatusCode = StatusCode::UNPROCESSABLE_ENTITY;

/// A server that runs out of time on a page is asked again from the start, for smaller ones.
pub fn fetch(mut requests: Requests, url: &Url, etag: Option<&str>, max_size: u64) -> Result<Fetched> {
    requests.accept = "application/vnd.github+json";
    for page_size in PAGE_SIZES {
        // There is nothing smaller to ask for, so a timeout is then retried like any server error.
        requests.expected = if page_size == 1 { &[TOO_FAR] } else { &[TOO_FAR, TOO_SLOW] };
        // Whichever page the user's URL names, the whole list is read.
        let others = url.query_pairs().filter(|(name, _)| name != "page" && name != "per_page");
        let mut first = url.clone();
        first.query_pairs_mut().clear().extend_pairs(others).append_pair("per_page", &page_size.to_string());
        if let Some(fetched) = (Pages { requests, page_size, max_size }).fetch_if_changed(&first, etag)? {
            return Ok(fetched);
        }
    }
    Err(Error::failed(format!("the server answered {TOO_SLOW}")))
}

struct Pages<'a> {
    requests: Requests<'a>,
    page_size: usize,
    max_size: u64,
}

type Page = Response<Vec<Release>>;

impl Pages<'_> {
    /// None if the server ran out of time.
    fn fetch_if_changed(&self, url: &Url, etag: Option<&str>) -> Result<Option<Fetched>> {
        let mut etags = etag.into_iter().flat_map(|etag| etag.split(ETAG_SEPARATOR));
        let mut first = self.get(url, etags.next())?;
        if first.status == StatusCode::NOT_MODIFIED {
            if self.are_later_pages_unchanged(first, etags)? {
                return Ok(Some(Fetched::Unchanged));
            }
            // A 304 has no body, so one changed page means fetching them all.
            first = self.get(url, None)?;
        }
        self.read_all(first)
    }

    fn get(&self, url: &Url, etag: Option<&str>) -> Result<Page> {
        self.requests.get(url, etag, |body| release_page::read(body, self.max_size))
    }

    /// Every page is asked for, as editing an old release leaves the first page as it was.
    fn are_later_pages_unchanged<'a>(&self, mut page: Page, etags: impl Iterator<Item = &'a str>) -> Result<bool> {
        let first_url = page.url.clone();
        for (number, etag) in (2_usize..).zip(etags) {
            // A 304 need not repeat the links. A wrong guess is safe: its ETag will not match.
            let mut guess = first_url.clone();
            guess.query_pairs_mut().append_pair("page", &number.to_string());
            page = self.get(&self.next_url(&page)?.unwrap_or(guess), Some(etag))?;
            if page.status != StatusCode::NOT_MODIFIED {
                return Ok(false);
            }
        }
        Ok(page.next_link().is_none())
    }

    fn read_all(&self, mut page: Page) -> Result<Option<Fetched>> {
        let max_pages = MAX_RELEASES / self.page_size;
        let (mut list, mut etags, mut visited, mut warnings) =
            (List::default(), Vec::new(), HashSet::new(), Vec::new());
        loop {
            match page.body.take() {
                Some(releases) => list.add(releases, self.max_size)?,
                None if page.status == TOO_SLOW => return Ok(None),
                None if etags.is_empty() => return Err(Error::failed(format!("the server answered {}", page.status))),
                None => {
                    let count = list.published.len();
                    warnings.push(format!("GitHub lists only the newest {count} releases; older ones are missing"));
                    etags.push(None);
                    break;
                }
            }
            if !visited.insert(page.url.clone()) {
                return Err(Error::failed("the pages of releases link to each other in a loop"));
            }
            etags.push(page.etag());
            let Some(next) = self.next_url(&page)? else { break };
            if etags.len() == max_pages {
                return Err(Error::failed(format!("more than {max_pages} pages of releases")));
            }
            page = self.get(&next, None)?;
        }
        let etag = etags.into_iter().collect::<Option<Vec<_>>>().map(|etags| etags.join(ETAG_SEPARATOR));
        Ok(Some(Fetched::Changed { bytes: json(&list.published), etag, is_partial: !warnings.is_empty(), warnings }))
    }

    fn next_url(&self, page: &Page) -> Result<Option<Url>> {
        page.next_link().map(|next| self.requests.resolve(&page.url, next)).transpose()
    }
}

#[derive(Default)]
struct List {
    published: Vec<Release>,
    /// A release published between two requests pushes one that was already seen onto the next page.
    seen_tags: HashSet<String>,
    size: usize,
}

impl List {
    fn add(&mut self, page: Vec<Release>, max_size: u64) -> Result<()> {
        self.size += json(&page).len();
        let is_wanted = |release: &Release| !release.draft && self.seen_tags.insert(release.tag_name.clone());
        self.published.extend(page.into_iter().filter(is_wanted));
        check_limits(self.published.len(), self.size, max_size)
    }
}

fn json(releases: &[Release]) -> Vec<u8> {
    serde_json::to_vec_pretty(releases).expect("texts and flags are JSON")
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
            list.add(serde_json::from_str(page).unwrap(), 1000).unwrap();
        }
        let expected = json!([{"tag_name": "v1", "name": null, "body": "x", "draft": false, "prerelease": false,
            "published_at": null, "html_url": null}]);
        assert_eq!(serde_json::from_slice::<Value>(&super::json(&list.published)).unwrap(), expected);
    }
}
