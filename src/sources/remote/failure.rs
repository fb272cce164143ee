//! Puts failed requests into words. URLs and what the server wrote are never quoted, as either may hold a secret.

use std::io::{self, ErrorKind};

use humantime::format_duration;
use ureq::Timeout;
use ureq::http::StatusCode;

use super::limits::{CONNECT_TIMEOUT, REQUEST_TIMEOUT, SILENCE_TIMEOUT};
use crate::error::Error;

const CERTIFICATE_HINT: &str = "to trust a private authority, add it to the system's certificates or set SSL_CERT_FILE";

pub enum Failure {
    /// Worth another try in a moment.
    Passing(String),
    Lasting(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Lasting(error)
    }
}

impl Failure {
    pub fn of_request(error: ureq::Error, has_proxy: bool) -> Self {
        let peer = if has_proxy { "the proxy" } else { "the server" };
        let message = match error {
            ureq::Error::Io(error) if is_dropped(&error) => {
                return Self::Passing("the connection was dropped before an answer came".to_owned());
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
            _ => Self::Passing("the answer was cut off or damaged".to_owned()),
        }
    }
}

pub fn describe_status(status: StatusCode) -> String {
    format!("the server answered {} {}", status.as_u16(), status.canonical_reason().unwrap_or("(unknown status)"))
}

pub fn status_error(status: StatusCode, hint: Option<&str>) -> Error {
    let answer = describe_status(status);
    Error::failed(hint.map_or_else(|| answer.clone(), |hint| format!("{answer}; {hint}")))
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
