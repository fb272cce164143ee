//! One cell of a result, as `query` gives it and `output` takes it.

use std::borrow::Cow;

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Null,
    Integer(i64),
    /// Always finite.
    Real(f64),
    Text(String),
}

pub type Row = Vec<Value>;

/// Private-use characters that `search` puts around each match for the terminal table to colour.
pub const MATCH_START: char = '\u{E000}';
pub const MATCH_END: char = '\u{E001}';

impl Value {
    /// NULL is empty.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Null => "".into(),
            Self::Integer(number) => number.to_string().into(),
            // Debug keeps the point in 2.0 and does not spell out 1e300.
            Self::Real(number) => format!("{number:?}").into(),
            Self::Text(text) => text.into(),
        }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            Self::Null | Self::Text(_) => None,
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}
