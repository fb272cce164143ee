//! The one error type: a finished message, and a kind that decides the exit code.

use std::{fmt, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    Failed,
    /// The command line is wrong: an unknown report, a missing or ill-typed parameter.
    Usage,
    /// The same command may work later: the store is busy, or a rate limit was reached.
    TryLater,
    Interrupted,
    /// Whoever read the output has stopped, which is no failure.
    PipeClosed,
}

/// A message for the user that gives the cause, the place and, where there is one, the next step.
#[derive(Debug, Clone)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub fn try_later(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::TryLater, message)
    }

    /// Starts the message with a line, for `in_source` to complete.
    pub fn on_line(self, line: impl fmt::Display) -> Self {
        self.at(format_args!("line {line}"))
    }

    /// Like `at`, and makes `file:12` of a message that is `on_line` 12.
    pub fn in_source(self, source: &str) -> Self {
        match self.message.strip_prefix("line ") {
            Some(rest) => Self::new(self.kind, format!("{source}:{rest}")),
            None => self.at(source),
        }
    }

    /// Puts a file, a `file:line` or a URL in front of the message.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::BrokenPipe => ErrorKind::PipeClosed,
            _ => ErrorKind::Failed,
        };
        Self::new(kind, error.to_string())
    }
}
