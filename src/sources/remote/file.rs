//! Fetches the file at a URL, into memory or onto the disk.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;
use url::Url;

use super::http::{Requests, read_in_pieces};
use super::{Client, Fetched, Remote};
use crate::error::{Error, Result};
use crate::sources::read::{GZIP_MAGIC, too_large};

/// Pages and Markdown may both start with comments, so what follows them decides.
static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)^(?:\xEF\xBB\xBF|\s|<!--.*?-->|<\?xml.*?\?>)*"));
static PAGE_START: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^<(?:!doctype html|html|head|body)(?:[>\s]|$)"));
static HTML_TYPE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^\s*(?:text/html|application/xhtml\+xml)\s*(?:;|$)"));
static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^(?:#+ \S|[=-]{3,}\s*$)"));
static LIST_ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*[-*+] +\S"));

pub fn fetch(requests: Requests, url: &Url, etag: Option<&str>, max_size: u64) -> Result<Fetched> {
    let mut response = requests.get(url, etag, |body| {
        let mut bytes = Vec::new();
        read_in_pieces(body, max_size, too_large(max_size), |piece| Ok(bytes.write_all(piece)?)).map(|()| bytes)
    })?;
    let Some(bytes) = response.body.take() else { return Ok(Fetched::Unchanged) };
    if is_page(response.header("content-type"), &bytes) {
        return Err(Error::failed("this is an HTML page, not a changelog; use the URL of the raw file"));
    }
    let items = bytes.trim_ascii_start().strip_prefix(b"[");
    if response.next_link().is_some() && items.is_some_and(|items| items.trim_ascii_start().starts_with(b"{")) {
        return Err(Error::failed(
            "this is only the first page of a list; use github:OWNER/REPO, or a URL that ends in /repos/OWNER/REPO/releases",
        ));
    }
    Ok(Fetched::Changed { bytes, etag: response.etag(), warnings: Vec::new(), is_partial: false, is_a_sequel: false })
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

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("a valid pattern")
}

/// Tells a web page, such as a login form or a forge's view of a file, from a changelog.
fn is_page(content_type: Option<&str>, body: &[u8]) -> bool {
    let content = &body[PREAMBLE.find(body).map_or(0, |preamble| preamble.end())..];
    // Some servers label everything HTML, so the label yields to the marks of a changelog.
    let could_be_changelog = || match content.first() {
        Some(b'<') => HEADING.is_match(content),
        Some(b'[' | b'{') => true,
        _ => content.starts_with(&GZIP_MAGIC) || HEADING.is_match(content) || LIST_ITEM.is_match(content),
    };
    PAGE_START.is_match(content)
        || (content_type.is_some_and(|label| HTML_TYPE.is_match(label.as_bytes())) && !could_be_changelog())
}

#[cfg(test)]
mod tests {
    use super::*;

    const HTML: Option<&str> = Some("text/HTML; charset=utf-8");

    #[test]
    fn a_whole_page_is_one_whatever_its_label() {
        for body in ["\u{feff}\n<!DOCTYPE HTML>\n## 1.0", "<!-- x --> <html lang=en>", "<?xml version='1.0'?><html>"] {
            assert!(is_page(None, body.as_bytes()), "{body}");
        }
    }

    #[test]
    fn a_fragment_is_a_page_when_labelled_so() {
        for body in ["<h1>Sign in</h1>\n - now", "Down for maintenance"] {
            assert!(is_page(HTML, body.as_bytes()), "{body}");
            assert!(!is_page(Some("text/plain"), body.as_bytes()), "{body}");
        }
    }

    #[test]
    fn a_changelog_is_no_page_whatever_its_label() {
        for body in [
            "<!-- generated -->\n## 1.0.0\n- Escape <html> tags",
            "<a name=\"1.0.0\"></a>\n## 1.0.0",
            "<header>Demo</header>\r\n\r\n1.0.0\r\n=====\r\n",
            "demo (1.0-1) unstable; urgency=low\n\n  * Add the list",
            "[{\"tag_name\": \"v1\"}]",
        ] {
            assert!(!is_page(HTML, body.as_bytes()), "{body}");
        }
    }
}
