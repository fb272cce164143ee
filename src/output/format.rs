//! The output formats, by name and by file extension.

use std::path::Path;
use std::str::FromStr;

use super::{Document, ResultSet, Section};
use crate::error::{Error, Result};
use crate::named_enum::named_enum;

named_enum!(Format {
    Table = "table", Csv = "csv", Tsv = "tsv", Json = "json", Jsonl = "jsonl", Markdown = "markdown", Xlsx = "xlsx",
    Html = "html", Atom = "atom",
});

impl Format {
    pub(super) fn from_extension(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    /// Whether it shows this section of a document. One that it does not show need not be computed.
    pub fn shows(self, section: &Section) -> bool {
        section.presentation.is_feed() == (self == Self::Atom)
    }

    /// For a format that holds one table.
    pub(super) fn only_set(self, mut document: Document<'_>) -> Result<ResultSet<'_>> {
        let names: Vec<&str> = document.sets.iter().map(|set| set.section.name.as_str()).collect();
        let advice = format!("{} holds one table; choose it with --section: {}", self.name(), names.join(", "));
        let only = document.sets.pop().filter(|_| !document.has_sections);
        only.ok_or_else(|| Error::usage(format!("this report has several sections, and {advice}")))
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "ndjson" => Ok(Self::Jsonl),
            "md" => Ok(Self::Markdown),
            "htm" => Ok(Self::Html),
            known => Self::from_name(known).ok_or_else(|| {
                Error::usage(format!("unknown format '{name}'; the formats are {}", Self::NAMES.join(", ")))
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extensions_count_in_any_case() {
        let formats = ["A.CSV", "a.b.md", "a.ndjson", "a.xls", "csv"].map(|name| Format::from_extension(name.as_ref()));
        assert_eq!(formats, [Some(Format::Csv), Some(Format::Markdown), Some(Format::Jsonl), None, None]);
    }
}
