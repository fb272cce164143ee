//! Passwords and tokens, and where they may be sent.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use url::{Origin, Url};

/// An `Authorization` header, tied to the one origin that may see it. It has no `Debug`, so it cannot be printed.
#[derive(Clone)]
pub struct Credentials {
    origin: Origin,
    header: String,
}

impl Credentials {
    pub fn bearer(url: &Url, token: &str) -> Self {
        Self { origin: url.origin(), header: format!("Bearer {token}") }
    }

    /// Moves the user name and password out of `url`.
    pub fn take_from(url: &mut Url) -> Option<Self> {
        if url.username().is_empty() && url.password().is_none() {
            return None;
        }
        let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let encoded = BASE64_STANDARD.encode(percent_decode_str(&pair).collect::<Vec<u8>>());
        remove_user_info(url);
        Some(Self { origin: url.origin(), header: format!("Basic {encoded}") })
    }

    pub fn header_for(&self, url: &Url) -> Option<&str> {
        (url.origin() == self.origin).then_some(&self.header)
    }
}

pub fn remove_user_info(url: &mut Url) {
    // These fail only for URLs that cannot have user info.
    let _ = url.set_password(None);
    let _ = url.set_username("");
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        Url::parse(text).unwrap()
    }

    #[test]
    fn credentials_belong_to_one_scheme_host_and_port() {
        let credentials = Credentials::take_from(&mut url("https://me:a%2Fb@example.org/NEWS")).unwrap();
        assert_eq!(credentials.header_for(&url("https://example.org:443/moved")), Some("Basic bWU6YS9i"));
        for other in ["http://example.org:443/", "https://example.org:444/", "https://files.example.org/"] {
            assert_eq!(credentials.header_for(&url(other)), None, "{other}");
        }
    }
}
