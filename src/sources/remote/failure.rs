//! Puts failed requests into words. URLs and what the server wrote are never quoted, as either may hold a secret.

use std::io::{self, ErrorKind};

use humantime::format_duration;
use ureq::Timeout;
use ureq::http::StatusCode;
use url::Origin;

use super::back_off::BackOff;
use super::limits::{CONNECT_TIMEOUT, REQUEST_TIMEOUT, RETRY_PAUSES, SILENCE_TIMEOUT};
use crate::error::Error;

const CERTIFICATE_HINT: &str = "to trust a private authority, add it to the system's certificates or set SSL_CERT_FILE";

#[derive(Debug)]
pub enum Failure {
    /// The connection broke, in the way that the words say.
    CutOff(&'static str),
    /// A 5xx.
    ServerError(StatusCode),
    /// The server at this origin wants no requests for now.
    BackOff(Origin, BackOff),
    /// Any other status that brings no content.
    Refused(StatusCode),
    NoReleaseList,
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl Failure {
    pub fn of_request(error: ureq::Error, has_proxy: bool) -> Self {
        let peer = if has_proxy { "the proxy" } else { "the server" };
        let message = match error {
            ureq::Error::Io(error) if is_dropped(&error) => {
                return Self::CutOff("the connection was dropped before an answer came");
            }
            ureq::Error::Io(error) => match error.get_ref().and_then(|cause| cause.downcast_ref()) {
                Some(cause) => describe_tls(cause),
                None => format!("cannot reach {peer}: {error}"),
            },
            ureq::Error::Rustls(error) => describe_tls(&error),
            ureq::Error::Tls(reason) => format!("no secure connection: {reason}"),
            ureq::Error::Timeout(timeout) => describe_timeout(timeout),
            ureq::Error::HostNotFound => format!("cannot reach {peer}: host not found"),
            ureq::Error::ConnectionFailed => format!("cannot reach {peer}"),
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
            _ => Self::CutOff("the answer was cut off or damaged"),
        }
    }

    /// The `hint` says what the user can do about it.
    pub fn into_error(self, hint: Option<&str>) -> Error {
        let after_retries = |what: &str| Error::failed(format!("{what} (tried {} times)", RETRY_PAUSES.len() + 1));
        let mut error = match self {
            Self::CutOff(how) => after_retries(how),
            Self::ServerError(status) => after_retries(&describe_status(status)),
            Self::BackOff(_, back_off) => Error::try_later(back_off.message()),
            Self::Refused(status) => Error::failed(describe_status(status)),
            Self::NoReleaseList => Error::failed("the answer is not a JSON list of releases"),
            Self::Other(error) => error,
        };
        error.message.extend(hint.into_iter().flat_map(|hint| ["; ", hint]));
        error
    }
}

fn describe_status(status: StatusCode) -> String {
    format!("the server answered {} {}", status.as_u16(), status.canonical_reason().unwrap_or("(unknown status)"))
}

fn is_dropped(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted | ErrorKind::BrokenPipe
    )
}

fn describe_tls(error: &rustls::Error) -> String {
    match error {
        rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer) => {
            format!("the server's certificate is not trusted; {CERTIFICATE_HINT}")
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
