//! Sources on the network: a file at a URL, or the releases of a GitHub repository.

mod address;
mod back_off;
mod credentials;
mod failure;
mod file;
mod forge;
mod html;
mod http;
mod link;
mod release_list;
mod release_page;
mod transport;

use std::env;

pub use self::address::Remote;
use self::credentials::github_token;
use self::http::Requests;
pub use self::transport::Client;
use crate::error::Result;

#[derive(Debug)]
pub enum Fetched {
    Unchanged,
    Changed {
        bytes: Vec<u8>,
        etag: Option<String>,
        warnings: Vec<String>,
        /// The server held back part of the list, so a release that is missing may still exist.
        is_partial: bool,
    },
}

impl Client {
    pub fn has_github_token(&self) -> bool {
        github_token().is_some()
    }

    /// `etag` is what an earlier [`Fetched::Changed`] gave. Errors leave it to the caller to name the source.
    pub fn fetch(&self, remote: &Remote, etag: Option<&str>, max_size: u64) -> Result<Fetched> {
        let (url, login) = remote.request()?;
        let fetch = if remote.is_release_list() { release_list::fetch } else { file::fetch };
        fetch(Requests::new(self, &login), &url, etag, max_size)
    }
}

/// The first of these environment variables that is not blank, with its name.
fn first_setting(names: &[&'static str]) -> Option<(&'static str, String)> {
    names.iter().find_map(|&name| {
        let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
        (!value.is_empty()).then_some((name, value))
    })
}
