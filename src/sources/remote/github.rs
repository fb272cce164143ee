//! Where GitHub's API is, and the token for it.

use url::Url;

use super::credentials::Credentials;
use super::failure::Failure;
use super::http::Requests;
use super::transport::Transport;
use super::{Fetched, first_setting, release_list};
use crate::error::{Error, Result};

const DEFAULT_API_URL: &str = "https://api.github.com";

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

    pub fn has_token(&self) -> bool {
        self.token_name.is_some()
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
        url.set_query(None);
        let requests = Requests::new(transport, self.credentials.as_ref(), release_list::MEDIA_TYPE);
        release_list::fetch(requests, &url, etag, max_size).map_err(|failure| {
            let hint = self.hint(&failure);
            failure.into_error(hint.as_deref())
        })
    }

    fn hint(&self, failure: &Failure) -> Option<String> {
        let status = match failure {
            Failure::Refused(status) => status.as_u16(),
            Failure::BackOff(_, back_off) if back_off.is_rate_limit && self.token_name.is_none() => {
                return Some("setting GITHUB_TOKEN raises the limit".to_owned());
            }
            Failure::NoReleaseList => {
                return Some("check GITHUB_API_URL, which must name the API and not the website".to_owned());
            }
            _ => return None,
        };
        Some(match (status, self.token_name) {
            (401, Some(name)) => format!("the token in {name} is wrong or has expired"),
            (403, Some(name)) => format!("check that the token in {name} may read this repository"),
            (404, Some(name)) => format!("check the repository's name, and that the token in {name} may read it"),
            (401 | 403, None) => "set GITHUB_TOKEN to a token that may read this repository".to_owned(),
            (404, None) => "check the repository's name; a private one needs GITHUB_TOKEN".to_owned(),
            _ => return None,
        })
    }
}
