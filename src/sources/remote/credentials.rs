//! Secrets: where they may be sent, and how they are kept out of sight.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use url::{Origin, Url};

const SECRET_WORDS: &[&str] = &["auth", "authorization", "code", "hmac", "jwt", "pass", "pwd", "session", "sig"];
/// These also count at the end of a word, as in `accessToken` or `apikey`.
const SECRET_ENDINGS: &[&str] =
    &["credential", "credentials", "key", "keyid", "passwd", "password", "secret", "signature", "token"];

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

pub fn has_secret_parameters(url: &Url) -> bool {
    url.query_pairs().any(|(name, _)| is_secret_name(&name))
}

pub fn mask_secret_parameters(url: &Url) -> Url {
    let mask = |pair: &str| match pair.split_once('=') {
        Some((name, _)) if is_secret_name(&percent_decode_str(name).decode_utf8_lossy()) => format!("{name}=REDACTED"),
        _ => pair.to_owned(),
    };
    let query = url.query().map(|query| query.split('&').map(mask).collect::<Vec<_>>().join("&"));
    let mut masked = url.clone();
    masked.set_query(query.as_deref());
    masked
}

/// Goes by words, as masking `author` or `design` would give different sources one locator.
fn is_secret_name(name: &str) -> bool {
    name.to_ascii_lowercase()
        .split(|character: char| !character.is_ascii_alphabetic())
        .any(|word| SECRET_WORDS.contains(&word) || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending)))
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

    #[test]
    fn only_secret_looking_parameters_are_masked() {
        let is_masked = |name| !mask_secret_parameters(&url(&format!("http://h/?{name}=xyz"))).as_str().contains("xyz");
        for name in ["token", "private_token", "sig", "key", "apiKey", "X-Amz-Signature", "%74oken"] {
            assert!(is_masked(name), "{name}");
        }
        for name in ["ref", "author", "design", "keyword"] {
            assert!(!is_masked(name), "{name}");
        }
    }
}
