//! Reads the user's code once, and says where it first uses each symbol.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::finder::Finder;
use crate::error::{Error, Result};

const VENDORED: &[&str] = &[".git", "node_modules", "vendor", "third_party"];

/// A JSON object that gives `FILE:LINE` for each of the symbols that the code at `path` uses.
pub fn uses_as_json(path: &Path, symbols: &[String]) -> Result<String> {
    let finder = Finder::new(symbols);
    let walk = WalkBuilder::new(path)
        .hidden(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(|entry| entry.depth() == 0 || !VENDORED.iter().any(|name| entry.file_name() == *name))
        .build();
    let mut uses = BTreeMap::new();
    for entry in walk {
        let file: PathBuf = entry.map_err(|error| Error::usage(format!("--uses: {error}")))?.into_path();
        if file.is_file() {
            let text = fs::read(&file).map_err(|error| Error::from(error).at(file.display()))?;
            finder.find(&text, |symbol, offset| {
                let line = || memchr::memchr_iter(b'\n', &text[..offset]).count() + 1;
                uses.entry(&symbols[symbol]).or_insert_with(|| format!("{}:{}", file.display(), line()));
            });
        }
    }
    Ok(serde_json::json!(uses).to_string())
}
