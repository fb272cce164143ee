//! Says how a request has failed, and whether to try again. URLs and what the server wrote are never quoted, as either
//! may hold a secret.

use std::io;
use std::io::ErrorKind::*;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use humantime::format_duration;
use ureq::Timeout;
use ureq::http::{HeaderMap, StatusCode};
use url::Url;

use super::{CONNECT_TIMEOUT, REQUEST_TIMEOUT, SILENCE_TIMEOUT};
use crate::error::Error;

/// GitHub's secondary limit can be a 403 with quota left, which only these words in its body tell from a refusal.
const RATE_LIMIT_WORDS: [&str; 2] = ["rate limit", "abuse detection"];

#[derive(Debug)]
pub enum Failure {
    /// Worth another try: a 5xx, or a connection that broke in the way that the words say.
    Passing(String),
    /// The server of this URL wants no requests for now.
    BackOff(Box<Url>, BackOff),
    Final(Error),
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Final(error.into())
    }
}

impl Failure {
    pub fn of_request(error: ureq::Error, has_proxy: bool) -> Self {
        let peer = if has_proxy { "the proxy" } else { "the server" };
        let message = match error {
            ureq::Error::Io(error)
                if [UnexpectedEof, ConnectionReset, ConnectionAborted, BrokenPipe].contains(&error.kind()) =>
            {
                return Self::Passing("the connection was dropped before an answer came".to_owned());
            }
            ureq::Error::Io(error) => match error.get_ref().and_then(|cause| cause.downcast_ref()) {
                Some(cause) => describe_tls(cause),
                None => format!("cannot reach {peer}: {error}"),
            },
            ureq::Error::Rustls(error) => describe_tls(&error),
            ureq::Error::Tls(reason) => format!("no secure connection: {reason}"),
            ureq::Error::Timeout(timeout) => describe_timeout(timeout),
            ureq::Error::HostNotFound | ureq::Error::ConnectionFailed => format!("cannot reach {peer}: {error}"),
            ureq::Error::ConnectProxyFailed(reason) => format!("the proxy made no connection: {reason}"),
            ureq::Error::BadUri(_) | ureq::Error::Http(_) => "the URL is too long or has invalid characters".to_owned(),
            ureq::Error::LargeResponseHeader(_, limit) => format!("the answer has over {limit} bytes of headers"),
            _ => "the answer is not valid HTTP".to_owned(),
        };
        Error::failed(message).into()
    }

    pub fn of_body(error: io::Error) -> Self {
        match ureq::Error::from(error) {
            ureq::Error::Timeout(timeout) => Error::failed(describe_timeout(timeout)).into(),
            _ => Self::Passing("the answer was cut off or damaged".to_owned()),
        }
    }
}

fn describe_tls(error: &rustls::Error) -> String {
    match error {
        rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer) => {
            "the server's certificate is not trusted; \
             to trust a private authority, add it to the system's certificates or set SSL_CERT_FILE"
                .to_owned()
        }
        _ => format!("no secure connection: {error}"),
    }
}

fn describe_timeout(timeout: Timeout) -> String {
    let (what, limit) = match timeout {
        Timeout::Resolve | Timeout::Connect => ("no connection within", CONNECT_TIMEOUT),
        Timeout::PerRead | Timeout::PerWrite => ("the server was silent for", SILENCE_TIMEOUT),
        _ => ("the answer took more than", REQUEST_TIMEOUT),
    };
    format!("timed out: {what} {}", format_duration(limit))
}

/// An answer that asks the client to stay away for a while.
#[derive(Debug, Clone, PartialEq)]
pub struct BackOff {
    /// Otherwise the server is unavailable.
    pub is_rate_limit: bool,
    until: Option<DateTime<Utc>>,
}

impl BackOff {
    /// `body` need only be the start of the answer.
    pub fn asked_by(status: StatusCode, headers: &HeaderMap, body: &[u8], now: DateTime<Utc>) -> Option<Self> {
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let retry_at = header("retry-after").and_then(|value| parse_retry_after(value, now));
        let remaining = header("x-ratelimit-remaining");
        let body = String::from_utf8_lossy(body).to_lowercase();
        let shows_a_limit = remaining == Some("0")
            || header("retry-after").is_some()
            || RATE_LIMIT_WORDS.iter().any(|words| body.contains(words));
        // While there is quota left, the time when it is renewed says nothing about the limit that was met.
        let quota_renewed_at = header("x-ratelimit-reset")
            .filter(|_| matches!(remaining, None | Some("0")))
            .and_then(|seconds| DateTime::from_timestamp(seconds.parse().ok()?, 0));
        let rate_limit = Self { is_rate_limit: true, until: retry_at.or(quota_renewed_at) };
        match status {
            StatusCode::TOO_MANY_REQUESTS => Some(rate_limit),
            StatusCode::FORBIDDEN if shows_a_limit => Some(rate_limit),
            StatusCode::SERVICE_UNAVAILABLE if retry_at.is_some() => {
                Some(Self { is_rate_limit: false, until: retry_at })
            }
            _ => None,
        }
    }

    /// How long an unavailable server wants to be left alone. A rate limit is never waited out.
    pub fn wait(&self, now: DateTime<Utc>) -> Option<Duration> {
        self.until.filter(|_| !self.is_rate_limit).map(|until| (until - now).to_std().unwrap_or_default())
    }

    pub fn message(&self) -> String {
        match (self.is_rate_limit, self.until.map(|until| until.format("%Y-%m-%d %H:%M:%S UTC"))) {
            (_, None) => "rate limit reached; try again later".to_owned(),
            (true, Some(time)) => format!("rate limit reached; it resets at {time}"),
            (false, Some(time)) => format!("the server answered 503 Service Unavailable; try again after {time}"),
        }
    }
}

fn parse_retry_after(value: &str, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
    match value.parse::<u32>() {
        Ok(seconds) => now.checked_add_signed(TimeDelta::try_seconds(seconds.into())?),
        Err(_) => Some(DateTime::parse_from_rfc2822(value).ok()?.to_utc()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: DateTime<Utc> = DateTime::UNIX_EPOCH;

    fn back_off(status: u16, headers: &[(&str, &str)], body: &str) -> Option<BackOff> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        BackOff::asked_by(StatusCode::from_u16(status).unwrap(), &headers, body.as_bytes(), NOW)
    }

    #[test]
    fn every_form_of_reset_time_is_read() {
        for headers in [
            &[("retry-after", "90"), ("x-ratelimit-reset", "3000")][..],
            &[("retry-after", "Thu, 01 Jan 1970 00:01:30 GMT")],
            &[("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "90")],
        ] {
            assert!(back_off(403, headers, "").unwrap().message().ends_with("1970-01-01 00:01:30 UTC"), "{headers:?}");
        }
    }

    #[test]
    fn an_impossible_time_is_left_out() {
        let headers = [("retry-after", "-1"), ("x-ratelimit-reset", "9223372036854775807")];
        assert!(back_off(429, &headers, "").unwrap().message().ends_with("try again later"));
    }

    #[test]
    fn a_secondary_limit_does_not_end_when_the_quota_is_renewed() {
        let headers = [("x-ratelimit-remaining", "12"), ("x-ratelimit-reset", "90")];
        let expected = BackOff { is_rate_limit: true, until: None };
        assert_eq!(back_off(403, &headers, "Past a secondary Rate Limit"), Some(expected));
    }

    #[test]
    fn only_an_unavailable_server_is_waited_for() {
        let wait = |status, value| back_off(status, &[("retry-after", value)], "").unwrap().wait(NOW);
        assert_eq!(wait(503, "7"), Some(Duration::from_secs(7)));
        assert_eq!(wait(503, "Wed, 31 Dec 1969 23:00:00 GMT"), Some(Duration::ZERO));
        assert_eq!(wait(429, "7"), None);
    }

    #[test]
    fn other_answers_ask_for_nothing() {
        assert_eq!(back_off(403, &[("x-ratelimit-remaining", "12")], "Not for you"), None);
        assert_eq!(back_off(200, &[("x-ratelimit-remaining", "0")], "Add a rate limit"), None);
        assert_eq!(back_off(503, &[("retry-after", "soon")], ""), None);
    }
}
