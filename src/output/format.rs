//! The output formats, by name and by file extension.

use std::path::Path;
use std::str::FromStr;

use crate::error::Error;
use crate::named_enum::named_enum;

named_enum!(Format {
    Table = "table", Csv = "csv", Tsv = "tsv", Json = "json", Jsonl = "jsonl", Markdown = "markdown", Xlsx = "xlsx",
    Html = "html", Atom = "atom",
});

impl Format {
    pub(super) fn from_extension(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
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
    fn every_name_gives_its_format() {
        for &name in Format::NAMES {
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
