//! What the user, and the file's name, say about how to read a text.

use regex::Regex;

use super::format::Format;
use crate::version::{Scheme, Version};

#[derive(Debug, Clone, Default)]
pub struct Options<'a> {
    /// Hints at the format, and gives the version where the text has none.
    pub file_name: &'a str,
    pub format: Option<Format>,
    /// For text under no version heading. The unnamed version is taken only where nothing else gives a version.
    pub release: Option<Version>,
    pub version_pattern: Option<Regex>,
    /// Overrides the scheme that the file's own order shows.
    pub version_scheme: Option<Scheme>,
}

impl Options<'_> {
    pub(super) fn named_release(&self) -> Option<Version> {
        self.release.clone().filter(|version| !version.is_unnamed())
    }
}
