//! Puts failed requests into words. URLs and what the server wrote are never quoted, as either may hold a secret.

use std::io::{self, ErrorKind::*};

use humantime::format_duration;
use ureq::Timeout;
use url::Url;

use super::back_off::BackOff;
use super::transport::{CONNECT_TIMEOUT, REQUEST_TIMEOUT, SILENCE_TIMEOUT};
use crate::error::Error;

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
