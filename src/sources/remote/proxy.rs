//! Reads the proxy variables as curl does. ureq's own reading ignores the URL's scheme, and skips a proxy it cannot use.

use ureq::{Proxy, ProxyProtocol};

use super::first_setting;
use crate::error::{Error, Result};

pub const HTTP_VARIABLES: &[&str] = &["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"];
pub const HTTPS_VARIABLES: &[&str] = &["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];

pub fn from_env(variables: &[&'static str]) -> Result<Option<Proxy>> {
    let Some((name, value)) = first_setting(variables) else { return Ok(None) };
    match Proxy::new(&value) {
        Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => Ok(Some(proxy)),
        // The value may hold a password.
        _ => Err(Error::failed(format!("{name} must be the URL of an HTTP or HTTPS proxy, like http://HOST:PORT"))),
    }
}

/// The hosts that are reached without a proxy.
pub struct NoProxy(String);

impl NoProxy {
    pub fn from_env() -> Self {
        Self(first_setting(&["no_proxy", "NO_PROXY"]).map(|(_, list)| list.to_ascii_lowercase()).unwrap_or_default())
    }

    pub fn covers(&self, host: &str) -> bool {
        let host = host.trim_matches(['[', ']']);
        self.0.split([',', ' ']).any(|entry| {
            let domain = entry.trim_start_matches(['*', '.']).trim_matches(['[', ']']);
            let is_within = host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
            entry == "*" || (!domain.is_empty() && is_within)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_covers_a_host_and_its_subdomains() {
        let list = NoProxy("example.org, .example.net,,::1".to_owned());
        for host in ["example.org", "git.example.org", "example.net", "[::1]"] {
            assert!(list.covers(host), "{host}");
        }
        assert!(!list.covers("my-example.org"));
        assert!(NoProxy("*".to_owned()).covers("example.org"));
        assert!(!NoProxy(String::new()).covers("example.org."));
    }
}
