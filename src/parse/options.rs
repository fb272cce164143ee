//! What the user, and the file's name, say about how to read a text.

use regex::Regex;

use super::format::Format;
use crate::version::{Scheme, Version};

#[derive(Debug, Default)]
pub struct Options<'a> {
    /// Hints at the format, and gives the version where the text has none.
    pub file_name: &'a str,
    pub format: Option<Format>,
    pub release: Option<Version>,
    pub version_pattern: Option<Regex>,
    /// Overrides the scheme that the file's own order shows.
    pub version_scheme: Option<Scheme>,
}
