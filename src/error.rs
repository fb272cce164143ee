//! The one error type: a finished message, and a kind that decides the exit code.

use std::{fmt, io};

use crate::secrets;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    Failed,
    /// SQLite refused a statement, or a value in it.
    Sql,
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
    /// In a source that is not named yet.
    line: Option<usize>,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: secrets::clean(&message.into()), line: None }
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

    /// For a failure whose messages the user has seen already.
    pub fn shown(kind: ErrorKind) -> Self {
        Self::new(kind, "")
    }

    pub fn needs_showing(&self) -> bool {
        self.kind != ErrorKind::PipeClosed && !self.message.is_empty()
    }

    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Puts a file, a `file:line` or a URL in front of the message.
    pub fn at(self, place: impl fmt::Display) -> Self {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        if self.needs_showing() { Self::new(self.kind, format!("{place}{line}: {}", self.message)) } else { self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(formatter, "line {line}: ")?;
        }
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
