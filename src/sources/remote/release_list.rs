//! Fetches a list of releases from GitHub's API or one like it, page by page, and joins the pages into one document.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use ureq::Body;
use ureq::http::StatusCode;
use url::Url;

use super::Fetched;
use super::failure::Failure;
use super::http::{Requests, Response, read_in_pieces};
use crate::error::{Error, Result};
use crate::sources::read::too_large;

/// Releases a page, in the order that they are tried. The first is the most that GitHub allows.
const PAGE_SIZES: [usize; 4] = [100, 25, 5, 1];
/// Joins the ETags of several pages. No header that is read as text contains it.
const ETAG_SEPARATOR: &str = "\n";
const TOO_SLOW: StatusCode = StatusCode::GATEWAY_TIMEOUT;
/// This is how GitHub ends a very long list.
const TOO_FAR: StatusCode = StatusCode::UNPROCESSABLE_ENTITY;

/// Twice the longest list that GitHub serves.
const MAX_RELEASES: usize = 20_000;
const MAX_ASSET_BYTES: u64 = 256 << 20;
/// How many brackets stand round a release's own fields.
const DEPTH_OF_FIELDS: usize = 2;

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
        self.requests.get(url, etag, |body| read_page(body, self.max_size))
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
        let (bytes, is_partial) = (json(&list.published), !warnings.is_empty());
        Ok(Some(Fetched::Changed { bytes, etag, is_partial, warnings, is_a_sequel: false }))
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

/// Leaves out download counters and reactions, so that the stored list changes only when the releases do.
#[derive(Deserialize, Serialize)]
struct Release {
    tag_name: String,
    name: Option<String>,
    body: Option<String>,
    #[serde(default)]
    draft: bool,
    #[serde(default)]
    prerelease: bool,
    published_at: Option<String>,
    html_url: Option<String>,
}

/// Reads one page as it arrives. Most of it can be lists of assets. They are passed over without being held in memory,
/// and do not count towards `--max-size`.
fn read_page(body: Body, max_size: u64) -> Result<Vec<Release>, Failure> {
    // The page's text, with the lists and objects inside each release emptied.
    let mut kept = Vec::new();
    let (mut depth, mut releases, mut is_in_string, mut is_escaped) = (0_usize, 0, false, false);
    let too_many_assets = Error::failed(format!("a page of releases has over {} MiB of assets", MAX_ASSET_BYTES >> 20));
    read_in_pieces(body, max_size.saturating_add(MAX_ASSET_BYTES), too_many_assets, |piece| {
        for &byte in piece {
            let depth_before = depth;
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = true,
                b'"' => is_in_string = !is_in_string,
                b'[' | b'{' if !is_in_string => depth += 1,
                b']' | b'}' if !is_in_string => depth = depth.saturating_sub(1),
                _ => {}
            }
            releases += usize::from(depth_before < depth && depth == DEPTH_OF_FIELDS);
            kept.extend((depth.min(depth_before) <= DEPTH_OF_FIELDS).then_some(byte));
        }
        check_limits(releases, kept.len(), max_size)
    })?;
    Ok(serde_json::from_slice(&kept).map_err(|error| match error.is_eof() {
        true => Error::failed("the list of releases was cut off"),
        false => {
            Error::failed("the answer is not a JSON list of releases; is that the URL of the API, or the website?")
        }
    })?)
}

fn check_limits(releases: usize, size: usize, max_size: u64) -> Result<(), Error> {
    if releases > MAX_RELEASES {
        return Err(Error::failed(format!("more than {MAX_RELEASES} releases")));
    }
    if size as u64 > max_size { Err(too_large(max_size)) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use std::io::{self, Read};

    use proptest::prelude::*;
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

    fn refusal(body: Body, max_size: u64) -> String {
        let Err(Failure::Final(error)) = read_page(body, max_size) else { panic!("not refused") };
        error.message
    }

    #[test]
    fn the_size_leaves_out_the_assets() {
        let (text, kept) =
            (r#"[{"assets":[{"name":"lamp.zip"}],"tag_name":"v1"}]"#, r#"[{"assets":[],"tag_name":"v1"}]"#);
        assert!(read_page(Body::builder().data(text), kept.len() as u64).is_ok());
        assert!(refusal(Body::builder().data(text), kept.len() as u64 - 1).contains("--max-size"));
    }

    #[test]
    fn an_endless_note_is_refused_at_the_size_limit() {
        let body = Body::builder().reader(br#"[{"body": ""#.chain(io::repeat(b'a')));
        assert!(refusal(body, 1000).contains("--max-size"));
    }

    #[test]
    fn too_many_releases_are_refused() {
        let page = json!(vec![json!({"tag_name": "v1"}); MAX_RELEASES + 1]).to_string();
        assert_eq!(refusal(Body::builder().data(page), u64::MAX), "more than 20000 releases");
    }

    #[test]
    fn other_json_is_refused() {
        for text in [r#"{"tag_name": "v1"}"#, r#"[{"name": "v1"}]"#, "[] []", "[7]"] {
            assert!(refusal(Body::builder().data(text), 100).contains("not a JSON list of releases"), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::fuzzing::seeded(256))]

        #[test]
        fn brackets_and_quotes_in_texts_are_text(asset in r#"[\[\]{}"\\é]{0,6}"#, note in r#"[\[\]{}"\\é]{0,6}"#) {
            let page = json!([{"assets": [{"name": asset}], "body": note, "tag_name": "v1"}]).to_string();
            prop_assert_eq!(read_page(Body::builder().data(page), 1000).unwrap().remove(0).body, Some(note));
        }
    }
}
