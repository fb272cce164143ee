//! Turns a changelog's text into releases and entries. Pure: no files, clock or printing.
//!
//! A markup reader gives an `outline`. `releases` finds the version headings in it, `body` the entries
//! under each, and `credits` their credits, references and kinds. Debian and JSON sources name their
//! releases themselves and join in at `body`.

mod body;
mod credits;
mod date;
mod debian;
mod format;
mod json;
mod limits;
mod normalize;
mod outline;
mod releases;
pub mod section_name;
mod tables;
pub mod text;
mod title;
pub mod vocabulary;

use regex::Regex;
use rustc_hash::FxHashMap;

pub use self::format::Format;
#[cfg(any(fuzzing, test))]
pub use self::{date::find as find_date, title::parse as parse_title};
use crate::error::{Error, Result};
use crate::model::{Document, Release, Warning};
use crate::version::{Scheme, Version, scheme_of};

/// Raise this when a change here gives other rows for the same bytes: stored sources are then read again.
pub const REVISION: i64 = 2;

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

#[derive(Debug)]
pub struct Parsed {
    pub format: Format,
    /// Empty when the text holds no release.
    pub documents: Vec<Document>,
    pub warnings: Vec<Warning>,
}

pub fn parse(text: &str, options: &Options) -> Result<Parsed> {
    let text = normalize::normalize(text);
    if text.trim().is_empty() {
        return Err(Error::failed("the file is empty"));
    }
    let mut format = options.format.unwrap_or_else(|| Format::detect(options.file_name, &text));
    if !matches!(format, Format::Relnotes | Format::Github) {
        limits::check_lines(&text)?;
    }
    let mut warnings = Vec::new();
    let mut documents = match format {
        Format::Debian => debian::read(&text, &mut warnings)?,
        Format::Relnotes => json::relnotes::read(&text, options)?,
        Format::Github => json::github::read(&text, options, &mut warnings)?,
        _ => releases::read(&text, &mut format, options, &mut warnings)?,
    };
    for document in &mut documents {
        settle_scheme(document, options.version_scheme);
        document.releases = merge_repeats(std::mem::take(&mut document.releases), &mut warnings);
    }
    documents.retain(|document| !document.releases.is_empty());
    warnings.sort_by_key(|warning| warning.line);
    Ok(Parsed { format, documents, warnings })
}

pub fn is_debian(text: &str) -> bool {
    Format::detect("", text) == Format::Debian
}

/// Readers take dotted versions as `Semantic`. This orders them as the user says, or else as the file shows.
fn settle_scheme(document: &mut Document, given: Option<Scheme>) {
    if document.scheme == Scheme::Debian {
        return;
    }
    let listed = document.releases.iter().map(|release| (&release.version, release.released_on));
    document.scheme = given.unwrap_or_else(|| scheme_of(listed));
    if document.scheme != Scheme::Semantic {
        for release in &mut document.releases {
            release.version = release.version.in_scheme(document.scheme);
        }
    }
}

/// A version that stands twice is one release, with its first spelling and its first date.
fn merge_repeats(listed: Vec<Release>, warnings: &mut Vec<Warning>) -> Vec<Release> {
    let mut releases: Vec<Release> = Vec::with_capacity(listed.len());
    let mut places: FxHashMap<String, usize> = FxHashMap::default();
    for release in listed {
        let place = *places.entry(release.version.sort_key.clone()).or_insert(releases.len());
        let Some(first) = releases.get_mut(place) else {
            releases.push(release);
            continue;
        };
        let message =
            format!("version {} is listed more than once; its entries are taken together", release.version.text);
        warnings.push(Warning::at(release.line, message));
        first.released_on = first.released_on.or(release.released_on);
        first.is_pending &= release.is_pending;
        first.is_yanked |= release.is_yanked;
        first.add_to_summary(&release.summary);
        first.entries.extend(release.entries);
        first.contributors.extend(release.contributors);
        first.dependency_changes.extend(release.dependency_changes);
    }
    releases
}

#[cfg(test)]
mod tests;
