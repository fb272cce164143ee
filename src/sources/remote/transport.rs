//! What the requests of one run share: connections, TLS, proxies and the servers that want no more requests.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};
use url::{Origin, Url};

use super::back_off::BackOff;
use super::limits::{CONNECT_TIMEOUT, REQUEST_TIMEOUT, SILENCE_TIMEOUT};
use super::proxy::{self, NoProxy};
use crate::error::Result;

const USER_AGENT: &str = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));

pub struct Transport {
    direct: Agent,
    for_http: Result<Agent>,
    for_https: Result<Agent>,
    no_proxy: NoProxy,
    back_offs: Mutex<HashMap<Origin, BackOff>>,
}

impl Transport {
    pub fn from_env() -> Self {
        Self {
            direct: new_agent(None),
            for_http: proxy::from_env(proxy::HTTP_VARIABLES).map(new_agent),
            for_https: proxy::from_env(proxy::HTTPS_VARIABLES).map(new_agent),
            no_proxy: NoProxy::from_env(),
            back_offs: Mutex::default(),
        }
    }

    pub fn agent_for(&self, url: &Url) -> Result<&Agent> {
        if url.host_str().is_some_and(|host| self.no_proxy.covers(host)) {
            return Ok(&self.direct);
        }
        let agent = if url.scheme() == "https" { &self.for_https } else { &self.for_http };
        agent.as_ref().map_err(Clone::clone)
    }

    pub fn back_off_at(&self, server: &Origin) -> Option<BackOff> {
        self.back_offs.lock().ok()?.get(server).cloned()
    }

    /// Holds for the rest of the run, since asking on can get a token banned.
    pub fn stay_away_from(&self, server: &Origin, back_off: &BackOff) {
        if let Ok(mut back_offs) = self.back_offs.lock() {
            back_offs.insert(server.clone(), back_off.clone());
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
