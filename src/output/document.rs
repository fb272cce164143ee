//! What is said about a result before its rows: the document that it makes, and each section of that.

use super::Presentation;
use crate::version::Scheme;

/// An ordinary result is a document with one section, and with `has_sections` off.
#[derive(Debug, Clone, Default)]
pub struct Document {
    /// The report's name.
    pub name: String,
    pub title: String,
    /// For SQL that was typed, the statement itself.
    pub description: String,
    /// The parameters that were given, by name.
    pub asked: Vec<(String, String)>,
    pub has_sections: bool,
    /// The names that `--section` takes.
    pub sections: Vec<String>,
    /// Whether it comes from a saved report, whose reader cannot simply change the SQL.
    pub is_saved: bool,
    /// How its versions are ordered, if all its projects agree.
    pub scheme: Option<Scheme>,
}

#[derive(Debug, Clone, Default)]
pub struct Section {
    pub name: String,
    pub title: String,
    pub description: String,
    pub presentation: Presentation,
}

impl Document {
    pub(super) fn heading(&self) -> &str {
        [&self.title, &self.name].into_iter().find(|text| !text.is_empty()).map_or("Result", |text| text)
    }
}

impl Section {
    pub(super) fn heading(&self) -> &str {
        if self.title.is_empty() { &self.name } else { &self.title }
    }
}
