//! The GET requests of one source, with their redirects, retries and limits.

use std::io::Read;
use std::thread;
use std::time::Instant;

use chrono::Utc;
use humantime::format_duration;
use ureq::Body;
use ureq::http::{HeaderMap, StatusCode};
use url::Url;

use super::credentials::{Credentials, has_secret_parameters, remove_user_info};
use super::failure::{Failure, describe_status};
use super::limits::{MAX_REDIRECTS, RETRY_PAUSES, SOURCE_TIMEOUT};
use super::rate_limit;
use super::transport::Transport;
use crate::error::{Error, Result};

pub struct Download<'a> {
    transport: &'a Transport,
    credentials: Option<&'a Credentials>,
    accept: &'static str,
    max_size: u64,
    received: u64,
    started: Instant,
}

pub struct Response {
    /// Where the redirects led.
    pub url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// Empty unless the status is 200.
    pub body: Vec<u8>,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn etag(&self) -> Option<String> {
        self.header("etag").filter(|etag| !etag.is_empty()).map(str::to_owned)
    }
}

impl<'a> Download<'a> {
    pub fn new(
        transport: &'a Transport,
        credentials: Option<&'a Credentials>,
        accept: &'static str,
        max_size: u64,
    ) -> Self {
        Self { transport, credentials, accept, max_size, received: 0, started: Instant::now() }
    }

    /// Rate limits and server errors are errors. Other statuses are left to the caller, who knows what they mean.
    pub fn get(&mut self, url: &Url, etag: Option<&str>) -> Result<Response> {
        let mut pauses = RETRY_PAUSES.iter();
        loop {
            match (self.follow_redirects(url, etag), pauses.next()) {
                (Ok(response), _) => {
                    self.received += response.body.len() as u64;
                    return Ok(response);
                }
                (Err(Failure::Lasting(error)), _) => return Err(error),
                (Err(Failure::Passing(_)), Some(&pause)) => thread::sleep(pause),
                (Err(Failure::Passing(message)), None) => {
                    return Err(Error::failed(format!("{message} (tried {} times)", RETRY_PAUSES.len() + 1)));
                }
            }
        }
    }

    /// Stops counting the bodies so far towards the size limit, for a caller that throws them away.
    pub fn start_over(&mut self) {
        self.received = 0;
    }

    /// Where a redirect or a link in `response` leads, if it is safe to go there.
    pub fn resolve(&self, response: &Response, reference: &str) -> Result<Url> {
        let target = response.url.join(reference).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut target = target.ok_or_else(|| Error::failed("the server points to something that is no HTTP URL"))?;
        let is_downgrade = response.url.scheme() == "https" && target.scheme() == "http";
        if is_downgrade && (self.credentials.is_some() || has_secret_parameters(&target)) {
            return Err(Error::failed("the server points from https to http, which is refused with credentials"));
        }
        remove_user_info(&mut target);
        target.set_fragment(None);
        Ok(target)
    }

    fn follow_redirects(&self, url: &Url, etag: Option<&str>) -> Result<Response, Failure> {
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let response = self.send(url, etag)?;
            match (response.status.as_u16(), response.headers.get("location")) {
                (301..=303 | 307 | 308, Some(location)) => {
                    url = self.resolve(&response, &String::from_utf8_lossy(location.as_bytes()))?;
                }
                _ => return Ok(response),
            }
        }
        Err(Error::failed(format!("more than {MAX_REDIRECTS} redirects")).into())
    }

    fn send(&self, url: Url, etag: Option<&str>) -> Result<Response, Failure> {
        if let Some(error) = self.transport.rate_limit_at(&url) {
            return Err(error.into());
        }
        if self.started.elapsed() > SOURCE_TIMEOUT {
            let limit = format_duration(SOURCE_TIMEOUT);
            return Err(Error::failed(format!("timed out: the source took more than {limit}")).into());
        }

        let agent = self.transport.agent_for(&url)?;
        let mut request = agent.get(url.as_str()).header("accept", self.accept);
        if let Some(authorization) = self.credentials.and_then(|credentials| credentials.header_for(&url)) {
            request = request.header("authorization", authorization);
        }
        if let Some(etag) = etag {
            request = request.header("if-none-match", etag);
        }
        let has_proxy = agent.config().proxy().is_some();
        let (head, body) = request.call().map_err(|error| Failure::of_request(error, has_proxy))?.into_parts();

        if let Some(message) = rate_limit::describe(head.status, &head.headers, Utc::now()) {
            let error = Error::try_later(message);
            self.transport.remember_rate_limit(&url, &error);
            return Err(error.into());
        }
        if head.status.is_server_error() {
            return Err(Failure::Passing(describe_status(head.status)));
        }
        let body = if head.status == StatusCode::OK { self.read(&head.headers, body)? } else { Vec::new() };
        Ok(Response { url, status: head.status, headers: head.headers, body })
    }

    fn read(&self, headers: &HeaderMap, body: Body) -> Result<Vec<u8>, Failure> {
        // ureq removes the header when it decodes gzip, the only compression that is asked for.
        if headers.get("content-encoding").is_some_and(|name| ["br", "deflate", "zstd"].iter().any(|it| name == it)) {
            return Err(Error::failed("the answer is compressed with something other than gzip").into());
        }
        let room = self.max_size.saturating_sub(self.received);
        let too_large = || Error::failed(format!("larger than {} bytes; raise --max-size to read it", self.max_size));
        if body.content_length().is_some_and(|length| length > room) {
            return Err(too_large().into());
        }
        let mut bytes = Vec::new();
        body.into_reader().take(room.saturating_add(1)).read_to_end(&mut bytes).map_err(Failure::of_body)?;
        if bytes.len() as u64 > room {
            return Err(too_large().into());
        }
        Ok(bytes)
    }
}
