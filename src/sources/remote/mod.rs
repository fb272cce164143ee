//! Sources on the network, and the client that fetches them: a file at a URL, or the releases of a GitHub repository.

mod address;
mod failure;
mod file;
mod http;
mod release_list;

use std::collections::HashMap;
use std::env;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ipnet::IpNet;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy, ProxyProtocol};
use url::{Origin, Url};

pub use self::address::Remote;
use self::address::github_token;
use self::http::Requests;
use crate::error::{Error, Result};

/// For looking up the host, and again for connecting to it.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);
/// Ends an answer that trickles in without ever falling silent.
const REQUEST_TIMEOUT: Duration = Duration::from_mins(5);

#[derive(Debug)]
pub enum Fetched {
    Unchanged,
    Changed {
        bytes: Vec<u8>,
        etag: Option<String>,
        warnings: Vec<String>,
        /// The server held back part of the list, so a release that is missing may still exist.
        is_partial: bool,
        /// It is the repository of the earlier call with further commits, and keeps no more of each than that did.
        is_a_sequel: bool,
    },
}

/// What the requests of a run share: connections, TLS and proxies.
///
/// One serves a whole run, so that a rate limit met by one source spares the server the others.
#[derive(Default)]
pub struct Client {
    /// A server's agent, or the reason why it is not to be asked.
    agents: Mutex<HashMap<Origin, Result<Agent>>>,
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

    fn agent_for(&self, url: &Url) -> Result<Agent> {
        let mut agents = self.agents.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        agents.entry(url.origin()).or_insert_with(|| proxy_for(url).map(new_agent)).clone()
    }

    /// The error is also that of every later request in the run, since asking on can get a token banned.
    fn stay_away_from(&self, url: &Url, error: Error) -> Error {
        if let Ok(mut agents) = self.agents.lock() {
            agents.insert(url.origin(), Err(error.clone()));
        }
        error
    }
}

/// The first of these environment variables that is not blank, with its name.
fn first_setting(names: &[&'static str]) -> Option<(&'static str, String)> {
    names.iter().find_map(|&name| {
        let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
        (!value.is_empty()).then_some((name, value))
    })
}

fn new_agent(proxy: Option<Proxy>) -> Agent {
    #[allow(deprecated, reason = "ring lacks only post-quantum key exchange, and is far lighter to build")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(provider));
    Agent::config_builder()
        .tls_config(tls.root_certs(RootCerts::PlatformVerifier).build())
        .proxy(proxy)
        .user_agent(concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        // Redirects are followed by hand, to decide at each one whether credentials go along.
        .max_redirects(0)
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(SILENCE_TIMEOUT))
        .timeout_per_write(Some(SILENCE_TIMEOUT))
        .timeout_global(Some(REQUEST_TIMEOUT))
        .build()
        .new_agent()
}

/// Reads the variables as curl does. ureq's own reading ignores the URL's scheme, and skips a proxy it cannot use.
fn proxy_for(url: &Url) -> Result<Option<Proxy>> {
    let [lower, upper] =
        if url.scheme() == "https" { ["https_proxy", "HTTPS_PROXY"] } else { ["http_proxy", "HTTP_PROXY"] };
    let (_, exempt) = first_setting(&["no_proxy", "NO_PROXY"]).unwrap_or_default();
    let setting = first_setting(&[lower, upper, "all_proxy", "ALL_PROXY"]);
    let Some((name, value)) = setting.filter(|_| !is_exempt(&exempt, url.host_str().unwrap_or_default())) else {
        return Ok(None);
    };
    match Proxy::new(&value) {
        Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => Ok(Some(proxy)),
        // The value may hold a password.
        _ => Err(Error::failed(format!("{name} must be the URL of an HTTP or HTTPS proxy, like http://HOST:PORT"))),
    }
}

/// `list` is the value of `NO_PROXY`.
fn is_exempt(list: &str, host: &str) -> bool {
    let host = host.trim_matches(['[', ']']);
    list.to_ascii_lowercase().split([',', ' ']).any(|entry| {
        let domain = entry.trim_start_matches(['*', '.']).trim_matches(['[', ']']);
        let is_within = host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        let is_in_range =
            entry.parse::<IpNet>().is_ok_and(|range| host.parse().is_ok_and(|ip: IpAddr| range.contains(&ip)));
        entry == "*" || is_in_range || (!domain.is_empty() && is_within)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_covers_a_host_and_its_subdomains() {
        let list = "example.org, .example.net,,::1,192.0.2.0/25";
        for host in ["example.org", "git.example.org", "example.net", "[::1]", "192.0.2.7"] {
            assert!(is_exempt(list, host), "{host}");
        }
        assert!(!is_exempt(list, "my-example.org") && !is_exempt(list, "192.0.2.200"));
        assert!(is_exempt("*", "example.org"));
        assert!(!is_exempt("", "example.org."));
    }
}
