//! What the requests of one run share: connections, TLS, proxies and the rate limits met so far.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};
use url::{Origin, Url};

use super::limits::{CONNECT_TIMEOUT, REQUEST_TIMEOUT, SILENCE_TIMEOUT};
use super::proxy::{self, NoProxy};
use crate::error::{Error, Result};

const USER_AGENT: &str = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));

pub struct Transport {
    direct: Agent,
    for_http: Result<Agent>,
    for_https: Result<Agent>,
    no_proxy: NoProxy,
    rate_limits: Mutex<HashMap<Origin, Error>>,
}

impl Transport {
    pub fn from_env() -> Self {
        Self {
            direct: new_agent(None),
            for_http: proxy::from_env(proxy::HTTP_VARIABLES).map(new_agent),
            for_https: proxy::from_env(proxy::HTTPS_VARIABLES).map(new_agent),
            no_proxy: NoProxy::from_env(),
            rate_limits: Mutex::default(),
        }
    }

    pub fn agent_for(&self, url: &Url) -> Result<&Agent> {
        if url.host_str().is_some_and(|host| self.no_proxy.covers(host)) {
            return Ok(&self.direct);
        }
        let agent = if url.scheme() == "https" { &self.for_https } else { &self.for_http };
        agent.as_ref().map_err(Clone::clone)
    }

    pub fn rate_limit_at(&self, url: &Url) -> Option<Error> {
        self.rate_limits.lock().ok()?.get(&url.origin()).cloned()
    }

    pub fn remember_rate_limit(&self, url: &Url, error: &Error) {
        if let Ok(mut rate_limits) = self.rate_limits.lock() {
            rate_limits.insert(url.origin(), error.clone());
        }
    }
}

fn new_agent(proxy: Option<Proxy>) -> Agent {
    #[allow(deprecated, reason = "ring lacks only post-quantum key exchange, and is far lighter to build")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(provider))
        .root_certs(RootCerts::PlatformVerifier)
        .build();
    Agent::config_builder()
        .tls_config(tls)
        .proxy(proxy)
        .user_agent(USER_AGENT)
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
