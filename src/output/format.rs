//! The output formats, by name and by file extension.

use std::path::Path;
use std::str::FromStr;

use crate::error::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Table,
    Csv,
    Tsv,
    Json,
    Jsonl,
    Markdown,
    Xlsx,
}

impl Format {
    pub const NAMES: [&str; 7] = ["table", "csv", "tsv", "json", "jsonl", "markdown", "xlsx"];

    pub(super) fn from_extension(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "table" => Ok(Self::Table),
            "csv" => Ok(Self::Csv),
            "tsv" => Ok(Self::Tsv),
            "json" => Ok(Self::Json),
            "jsonl" | "ndjson" => Ok(Self::Jsonl),
            "markdown" | "md" => Ok(Self::Markdown),
            "xlsx" => Ok(Self::Xlsx),
            _ => Err(Error::usage(format!("unknown format '{name}'; the formats are {}", Self::NAMES.join(", ")))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_gives_its_format() {
        for name in Format::NAMES {
            assert_eq!(format!("{:?}", name.parse::<Format>().unwrap()).to_lowercase(), name);
        }
        assert!("xml".parse::<Format>().unwrap_err().message.contains("table, csv"));
    }

    #[test]
    fn extensions_count_in_any_case() {
        let formats = ["A.CSV", "a.b.md", "a.ndjson", "a.xls", "csv"].map(|name| Format::from_extension(name.as_ref()));
        assert_eq!(formats, [Some(Format::Csv), Some(Format::Markdown), Some(Format::Jsonl), None, None]);
    }
}
