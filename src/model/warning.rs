//! Something in a source that may have been misread.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    pub line: Option<u32>,
    pub message: String,
}

impl Warning {
    pub fn at(line: u32, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    pub fn whole_file(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }
}
