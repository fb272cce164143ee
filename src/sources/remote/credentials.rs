//! Passwords and tokens, where they may be sent, and what to advise when a server refuses them.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use url::{Origin, Url};

use super::first_setting;
use crate::error::{Error, Result};

/// Who asks a server. It has no `Debug`, so it cannot be printed.
#[derive(Clone)]
pub struct Login {
    /// An `Authorization` header, and the one origin that may see it.
    header: Option<(String, Origin)>,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Url,
    /// With the variable that its token came from.
    GitHub(Option<&'static str>),
}

pub fn github_token() -> Option<(&'static str, String)> {
    first_setting(&["GITHUB_TOKEN", "GH_TOKEN"])
}

impl Login {
    /// Moves the user name and password out of `url`.
    pub fn take_from(url: &mut Url) -> Self {
        let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let header = format!("Basic {}", BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&pair))));
        // These fail only for URLs that cannot have user info.
        let _ = (url.set_password(None), url.set_username(""));
        Self { header: (pair != ":").then(|| (header, url.origin())), kind: Kind::Url }
    }

    /// The environment's token, or else the password in `api`.
    pub fn for_github(api: &mut Url) -> Result<Self> {
        let password = Self::take_from(api).header;
        let Some((name, token)) = github_token() else {
            return Ok(Self { header: password, kind: Kind::GitHub(None) });
        };
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::failed(format!("{name} has characters that no token has")));
        }
        Ok(Self { header: Some((format!("Bearer {token}"), api.origin())), kind: Kind::GitHub(Some(name)) })
    }

    pub fn has_secret(&self) -> bool {
        self.header.is_some()
    }

    pub fn header_for(&self, url: &Url) -> Option<&str> {
        self.header.as_ref().filter(|(_, origin)| url.origin() == *origin).map(|(header, _)| header.as_str())
    }

    /// What the user can do about this status from `url`, as the end of a message. Any rate limit is a 429.
    pub fn advice(&self, status: u16, url: &Url) -> String {
        let advice = match (status, self.kind) {
            (401 | 403, Kind::Url) if !self.has_secret() => {
                "if it needs a password, put USER:PASSWORD@ before the host"
            }
            (401 | 403, Kind::Url) if self.header_for(url).is_some() => "check the user name and password in the URL",
            (401 | 403, Kind::Url) => "it redirected to another origin, which gets no password; use that URL",
            (404 | 410, Kind::Url) => "check the URL; a private file may also need a token or password",
            (401 | 403, Kind::GitHub(None)) => "set GITHUB_TOKEN to a token that may read this repository",
            (404, Kind::GitHub(None)) => "check the repository's name; a private one needs GITHUB_TOKEN",
            (429, Kind::GitHub(None)) => "setting GITHUB_TOKEN raises the limit",
            (401, Kind::GitHub(Some(name))) => &format!("the token in {name} is wrong or has expired"),
            (403 | 404, Kind::GitHub(Some(name))) => {
                &format!("check the repository's name, and that the token in {name} may read it")
            }
            _ => return String::new(),
        };
        format!("; {advice}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        Url::parse(text).unwrap()
    }

    #[test]
    fn credentials_belong_to_one_scheme_host_and_port() {
        let credentials = Login::take_from(&mut url("https://me:a%2Fb@example.org/NEWS"));
        assert_eq!(credentials.header_for(&url("https://example.org:443/moved")), Some("Basic bWU6YS9i"));
        for other in ["http://example.org:443/", "https://example.org:444/", "https://files.example.org/"] {
            assert_eq!(credentials.header_for(&url(other)), None, "{other}");
        }
    }
}
