//! Sources on the network: a file at a URL, or the releases of a GitHub repository.

mod address;
mod back_off;
mod credentials;
mod download;
mod failure;
mod file;
mod forge;
mod github;
mod html;
mod http;
mod limits;
mod link;
mod proxy;
mod release_list;
mod release_page;
mod transport;

use std::env;

use crate::error::{Error, Result};
use address::Endpoint;
pub use address::Remote;
pub use download::Download;
use failure::Failure;
use github::GitHub;
use http::Requests;
use transport::Transport;

/// One serves a whole run, so that a rate limit met by one source spares the server the others.
pub struct Client {
    transport: Transport,
    /// Bad settings fail only the sources that need them.
    github: Result<GitHub>,
}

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
    /// Cheap: certificates are loaded by the first request that needs them.
    pub fn from_env() -> Client {
        Client { transport: Transport::from_env(), github: GitHub::from_env() }
    }

    pub fn has_github_token(&self) -> bool {
        self.github.as_ref().is_ok_and(GitHub::has_token)
    }

    /// `etag` is what an earlier [`Fetched::Changed`] gave. Errors leave it to the caller to name the source.
    pub fn fetch(&self, remote: &Remote, etag: Option<&str>, max_size: u64) -> Result<Fetched> {
        match &remote.0 {
            Endpoint::Url { url, credentials } => {
                let requests = |accept| Requests::new(&self.transport, credentials.as_ref(), accept);
                let fetched = if remote.is_release_list() {
                    release_list::fetch(requests(release_list::MEDIA_TYPE), url, etag, max_size)
                } else {
                    file::fetch(requests(file::MEDIA_TYPE), url, etag, max_size)
                };
                fetched.map_err(|failure| explain_for_url(failure, credentials.is_some()))
            }
            Endpoint::GitHub { owner, repository } => {
                let github = self.github.as_ref().map_err(Clone::clone)?;
                github.fetch(&self.transport, owner, repository, etag, max_size)
            }
        }
    }
}

fn explain_for_url(failure: Failure, has_password: bool) -> Error {
    let hint = match &failure {
        Failure::Refused(status) => match status.as_u16() {
            401 | 403 if has_password => Some("check the user name and password in the URL"),
            401 | 403 => Some("if it needs a password, put USER:PASSWORD@ before the host"),
            404 | 410 => Some("check the URL; a private file may also need a token or password"),
            _ => None,
        },
        _ => None,
    };
    failure.into_error(hint)
}

/// The first of these environment variables that is not blank, with its name.
fn first_setting(names: &[&'static str]) -> Option<(&'static str, String)> {
    names.iter().find_map(|&name| {
        let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
        (!value.is_empty()).then_some((name, value))
    })
}
