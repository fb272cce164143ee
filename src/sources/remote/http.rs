//! The GET requests of one source, with their redirects and retries.

use std::io::Read;
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use chrono::Utc;
use humantime::format_duration;
use regex::Regex;
use ureq::Body;
use ureq::http::{HeaderMap, StatusCode};
use url::Url;

use super::Client;
use super::address::Login;
use super::failure::{BackOff, Failure};
use crate::error::{Error, Result};
use crate::secrets;

/// A source that has taken this long starts no further request.
const SOURCE_TIMEOUT: Duration = Duration::from_mins(15);
/// The pause before each retry, in milliseconds. They are short, as a scheduled run comes round again anyway.
const RETRY_PAUSES: [u64; 3] = [250, 500, 1250];
/// The longest that a 503's `Retry-After` is waited for. A server that wants longer is left to the next run.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(10);
const MAX_REDIRECTS: usize = 10;
/// How much of a 403's body is searched for its reason.
const REASON_BYTES: u64 = 4096;
const PIECE_BYTES: u64 = 64 << 10;

/// A link's target, or one of the parameters that follow it.
static TARGET_OR_PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<(?<target>[^>]*)>|;\s*(?<name>[\w*-]+)\s*=\s*(?<value>"(?:[^"\\]|\\.)*"|[^;,]*)"#).unwrap()
});

#[derive(Clone, Copy)]
pub struct Requests<'a> {
    client: &'a Client,
    login: &'a Login,
    started: Instant,
    pub accept: &'static str,
    /// The statuses that the caller deals with itself, besides 200 and 304. Any other is an error.
    pub expected: &'a [StatusCode],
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
        headers.filter_map(|header| str::from_utf8(header.as_bytes()).ok()).find_map(next_target)
    }
}

impl<'a> Requests<'a> {
    pub fn new(client: &'a Client, login: &'a Login) -> Self {
        Self { client, login, started: Instant::now(), accept: "*/*", expected: &[] }
    }

    pub fn get<T>(
        &self,
        url: &Url,
        etag: Option<&str>,
        read: impl Fn(Body) -> Result<T, Failure>,
    ) -> Result<Response<T>> {
        let mut pauses = RETRY_PAUSES.into_iter().map(Duration::from_millis);
        loop {
            thread::sleep(match (self.follow_redirects(url, etag, &read), pauses.next()) {
                (Ok(response), _) => return Ok(response),
                (Err(Failure::Final(error)), _) => return Err(error),
                (Err(Failure::Passing(_)), Some(pause)) => pause,
                (Err(Failure::Passing(how)), None) => {
                    return Err(Error::failed(format!("{how} (tried {} times)", RETRY_PAUSES.len() + 1)));
                }
                (Err(Failure::BackOff(url, back_off)), pause) => match back_off.wait(Utc::now()).zip(pause) {
                    Some((wait, pause)) if wait <= MAX_RETRY_AFTER => wait.max(pause),
                    _ => {
                        let advice = self.login.advice(if back_off.is_rate_limit { 429 } else { 503 }, &url);
                        return Err(self.client.stay_away_from(&url, Error::try_later(back_off.message() + &advice)));
                    }
                },
            });
        }
    }

    /// Where a redirect or a link in the answer from `base` leads, if it is safe to go there.
    pub fn resolve(&self, base: &Url, reference: &str) -> Result<Url> {
        let target = base.join(reference).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut target = target.ok_or_else(|| Error::failed("the server points to something that is no HTTP URL"))?;
        let is_downgrade = base.scheme() == "https" && target.scheme() == "http";
        if is_downgrade && (self.login.has_secret() || secrets::clean(target.as_str()) != target.as_str()) {
            return Err(Error::failed("the server points from https to http, which is refused with credentials"));
        }
        // A password that the server put into the URL is dropped.
        Login::take_from(&mut target);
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
            let (head, mut body) = self.send(&url, etag)?.into_parts();
            let (status, headers, mut reason) = (head.status, head.headers, Vec::new());
            if status == StatusCode::FORBIDDEN {
                // The answer is a 403 even if its body does not arrive.
                let _ = body.as_reader().take(REASON_BYTES).read_to_end(&mut reason);
            }
            if let Some(back_off) = BackOff::asked_by(status, &headers, &reason, Utc::now()) {
                return Err(Failure::BackOff(url.into(), back_off));
            }
            // ureq removes the header when it decodes gzip, the only compression that is asked for.
            let is_packed = headers
                .get("content-encoding")
                .is_some_and(|name| ["br", "deflate", "zstd"].iter().any(|it| name == it));
            let body = match (status.as_u16(), headers.get("location")) {
                (301..=303 | 307 | 308, Some(location)) => {
                    url = self.resolve(&url, &String::from_utf8_lossy(location.as_bytes()))?;
                    continue;
                }
                (200, _) if is_packed => Err(Error::failed("the answer is compressed with something other than gzip"))?,
                (200, _) => Some(read(body)?),
                (304, _) if etag.is_some() => None,
                _ if self.expected.contains(&status) => None,
                (500.., _) => return Err(Failure::Passing(format!("the server answered {status}"))),
                (code, _) => {
                    Err(Error::failed(format!("the server answered {status}{}", self.login.advice(code, &url))))?
                }
            };
            return Ok(Response { url, status, headers, body });
        }
        Err(Error::failed(format!("more than {MAX_REDIRECTS} redirects")).into())
    }

    fn send(&self, url: &Url, etag: Option<&str>) -> Result<ureq::http::Response<Body>, Failure> {
        let agent = self.client.agent_for(url)?;
        if self.started.elapsed() > SOURCE_TIMEOUT {
            let limit = format_duration(SOURCE_TIMEOUT);
            return Err(Error::failed(format!("timed out: the source took more than {limit}")).into());
        }
        let mut request = agent.get(url.as_str()).header("accept", self.accept);
        if let Some(authorization) = self.login.header_for(url) {
            request = request.header("authorization", authorization);
        }
        if let Some(etag) = etag {
            request = request.header("if-none-match", etag);
        }
        request.call().map_err(|error| Failure::of_request(error, agent.config().proxy().is_some()))
    }
}

/// Gives `take` the body as it arrives, and fails with `too_large` as soon as it is known to pass `max_size`.
pub fn read_in_pieces(
    body: Body,
    max_size: u64,
    too_large: Error,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<(), Failure> {
    let (announced, mut reader, mut size) = (body.content_length().unwrap_or(0), body.into_reader(), 0);
    while announced.max(size) <= max_size {
        let mut piece = Vec::new();
        if reader.by_ref().take(PIECE_BYTES).read_to_end(&mut piece).map_err(Failure::of_body)? == 0 {
            return Ok(());
        }
        size += piece.len() as u64;
        take(&piece)?;
    }
    Err(too_large.into())
}

/// The target of the first link in a `Link` header (RFC 8288) whose relations include `next`.
fn next_target(header: &str) -> Option<&str> {
    let mut target = None;
    for found in TARGET_OR_PARAMETER.captures_iter(header) {
        let is_next = |relation: &str| relation.eq_ignore_ascii_case("next");
        match found.name("target") {
            Some(own) => target = Some(own.as_str()),
            None if found["name"].eq_ignore_ascii_case("rel") && found["value"].split(['"', ' ']).any(is_next) => {
                return target;
            }
            None => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_link_is_found_among_others() {
        for header in [
            r#"</a>; rel="prev", </b?x=1,2;3>; rel="next", </c>; rel="last""#,
            "</b?x=1,2;3>;REL=Next",
            r#"</a>; title="\", <x>; rel=next", </b?x=1,2;3>; type="a;b"; rel="last next""#,
        ] {
            assert_eq!(next_target(header), Some("/b?x=1,2;3"), "{header}");
        }
    }

    #[test]
    fn other_headers_have_none() {
        for header in ["", "<", "</a", r#"</a>; rel="next-archive""#, r#"</a?rel=next>; title="next""#] {
            assert_eq!(next_target(header), None, "{header}");
        }
    }
}
