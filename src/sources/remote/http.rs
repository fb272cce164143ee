//! The GET requests of one source, with their redirects and retries.

use std::io::Read;
use std::thread;
use std::time::{Duration, Instant};

use chrono::Utc;
use humantime::format_duration;
use ureq::Body;
use ureq::http::{HeaderMap, StatusCode};
use url::Url;

use super::back_off::BackOff;
use super::credentials::{Credentials, remove_user_info};
use super::failure::Failure;
use super::limits::{MAX_REDIRECTS, MAX_RETRY_AFTER, RETRY_PAUSES, SOURCE_TIMEOUT};
use super::link;
use super::transport::Transport;
use crate::error::{Error, Result};
use crate::secrets;

/// How much of a 403's body is searched for its reason.
const REASON_BYTES: u64 = 4096;

#[derive(Clone, Copy)]
pub struct Requests<'a> {
    pub transport: &'a Transport,
    pub credentials: Option<&'a Credentials>,
    pub accept: &'static str,
    pub started: Instant,
    /// False for a caller that would rather ask for less than ask again.
    pub retries_gateway_timeouts: bool,
}

pub struct Response<T> {
    /// Where the redirects led.
    pub url: Url,
    pub status: StatusCode,
    headers: HeaderMap,
    /// Read only if the status is 200.
    pub body: Option<T>,
}

impl<T> Response<T> {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn etag(&self) -> Option<String> {
        self.header("etag").filter(|etag| !etag.is_empty()).map(str::to_owned)
    }

    pub fn next_link(&self) -> Option<&str> {
        let headers = self.headers.get_all("link").into_iter();
        headers.filter_map(|header| str::from_utf8(header.as_bytes()).ok()).find_map(link::next_target)
    }
}

impl<'a> Requests<'a> {
    pub fn new(transport: &'a Transport, credentials: Option<&'a Credentials>, accept: &'static str) -> Self {
        Self { transport, credentials, accept, started: Instant::now(), retries_gateway_timeouts: true }
    }

    /// Rate limits and server errors are failures. Other statuses are left to the caller, who knows what they mean.
    pub fn get<T>(
        &self,
        url: &Url,
        etag: Option<&str>,
        read: impl Fn(Body) -> Result<T, Failure>,
    ) -> Result<Response<T>, Failure> {
        let mut usual_pauses = RETRY_PAUSES.into_iter();
        loop {
            let failure = match self.follow_redirects(url, etag, &read) {
                Ok(response) => return Ok(response),
                Err(failure) => failure,
            };
            if let Some((usual, least)) = usual_pauses.next().zip(self.least_pause_after(&failure)) {
                thread::sleep(usual.max(least));
                continue;
            }
            if let Failure::BackOff(server, back_off) = &failure {
                self.transport.stay_away_from(server, back_off);
            }
            return Err(failure);
        }
    }

    /// `None` if asking again is of no use.
    fn least_pause_after(&self, failure: &Failure) -> Option<Duration> {
        match failure {
            Failure::ServerError(StatusCode::GATEWAY_TIMEOUT) if !self.retries_gateway_timeouts => None,
            Failure::ServerError(_) | Failure::CutOff(_) => Some(Duration::ZERO),
            Failure::BackOff(server, _) if self.transport.back_off_at(server).is_some() => None,
            Failure::BackOff(_, back_off) => back_off.wait(Utc::now()).filter(|wait| *wait <= MAX_RETRY_AFTER),
            Failure::Refused(_) | Failure::NoReleaseList | Failure::Other(_) => None,
        }
    }

    /// Where a redirect or a link in the answer from `base` leads, if it is safe to go there.
    pub fn resolve(&self, base: &Url, reference: &str) -> Result<Url> {
        let target = base.join(reference).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut target = target.ok_or_else(|| Error::failed("the server points to something that is no HTTP URL"))?;
        let is_downgrade = base.scheme() == "https" && target.scheme() == "http";
        if is_downgrade && (self.credentials.is_some() || secrets::clean(target.as_str()) != target.as_str()) {
            return Err(Error::failed("the server points from https to http, which is refused with credentials"));
        }
        remove_user_info(&mut target);
        target.set_fragment(None);
        Ok(target)
    }

    fn follow_redirects<T>(
        &self,
        url: &Url,
        etag: Option<&str>,
        read: impl Fn(Body) -> Result<T, Failure>,
    ) -> Result<Response<T>, Failure> {
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let Response { status, headers, body, .. } = self.send(&url, etag)?;
            match (status.as_u16(), headers.get("location")) {
                (301..=303 | 307 | 308, Some(location)) => {
                    url = self.resolve(&url, &String::from_utf8_lossy(location.as_bytes()))?;
                }
                _ => return Ok(Response { url, status, headers, body: body.map(read).transpose()? }),
            }
        }
        Err(Error::failed(format!("more than {MAX_REDIRECTS} redirects")).into())
    }

    fn send(&self, url: &Url, etag: Option<&str>) -> Result<Response<Body>, Failure> {
        if let Some(back_off) = self.transport.back_off_at(&url.origin()) {
            return Err(Failure::BackOff(url.origin(), back_off));
        }
        if self.started.elapsed() > SOURCE_TIMEOUT {
            let limit = format_duration(SOURCE_TIMEOUT);
            return Err(Error::failed(format!("timed out: the source took more than {limit}")).into());
        }

        let agent = self.transport.agent_for(url)?;
        let mut request = agent.get(url.as_str()).header("accept", self.accept);
        if let Some(authorization) = self.credentials.and_then(|credentials| credentials.header_for(url)) {
            request = request.header("authorization", authorization);
        }
        if let Some(etag) = etag {
            request = request.header("if-none-match", etag);
        }
        let has_proxy = agent.config().proxy().is_some();
        let (head, mut body) = request.call().map_err(|error| Failure::of_request(error, has_proxy))?.into_parts();
        let (status, headers) = (head.status, head.headers);

        let mut reason = Vec::new();
        if status == StatusCode::FORBIDDEN {
            // The answer is a 403 even if its body does not arrive.
            let _ = body.as_reader().take(REASON_BYTES).read_to_end(&mut reason);
        }
        if let Some(back_off) = BackOff::asked_by(status, &headers, &reason, Utc::now()) {
            return Err(Failure::BackOff(url.origin(), back_off));
        }
        if status.is_server_error() {
            return Err(Failure::ServerError(status));
        }
        let body = Some(body).filter(|_| status == StatusCode::OK);
        // ureq removes the header when it decodes gzip, the only compression that is asked for.
        let encoding = headers.get("content-encoding").filter(|_| body.is_some());
        if encoding.is_some_and(|name| ["br", "deflate", "zstd"].iter().any(|it| name == it)) {
            return Err(Error::failed("the answer is compressed with something other than gzip").into());
        }
        Ok(Response { url: url.clone(), status, headers, body })
    }
}
