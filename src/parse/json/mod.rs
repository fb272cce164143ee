//! Sources that are JSON with Markdown inside.

pub mod github;
pub mod relnotes;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::text::LineNumbers;
use crate::error::{Error, Result};

/// A JSON text whose values can be read one by one, each with its line.
struct Json<'a> {
    text: &'a str,
    lines: LineNumbers,
    /// What the text should be, for messages.
    expected: &'static str,
}

impl<'a> Json<'a> {
    fn new(text: &'a str, expected: &'static str) -> Self {
        Self { text, lines: LineNumbers::of(text), expected }
    }

    fn line_of(&self, value: &RawValue) -> u32 {
        self.lines.at(value.get().as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn read<T: DeserializeOwned>(&self, value: &RawValue) -> Result<T> {
        serde_json::from_str(value.get()).map_err(|error| self.error(&error, self.line_of(value)))
    }

    /// `first_line` is where the text starts that `error` is about.
    fn error(&self, error: &serde_json::Error, first_line: u32) -> Error {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        Error::failed(format!("not {}: {cause}", self.expected)).on_line(first_line as usize + error.line().max(1) - 1)
    }
}
