//! Turns a changelog's text into releases and entries. Pure: no files, clock or printing.
//!
//! A markup reader gives an `outline`. `headings` finds the release headings in it, `releases` cuts it there, `body`
//! finds the entries of each release, and `credits` their people and references. Debian, RPM, XML and JSON sources
//! name their releases themselves and join in at `body`, and so does a migration `guide`.

mod body;
mod credits;
mod date;
mod debian;
mod detect;
mod format;
mod front_matter;
mod guide;
mod headings;
mod json;
mod limits;
mod normalize;
mod options;
mod outline;
mod releases;
mod rpm;
pub mod section_name;
mod tables;
pub mod text;
pub mod version_text;
pub mod vocabulary;
mod xml;

use rustc_hash::FxHashMap;

pub use self::credits::advisories_in;
pub use self::detect::is_debian;
pub use self::format::Format;
pub use self::guide::{is_guide, product_of_guide};
pub use self::options::Options;
#[cfg(any(fuzzing, test))]
pub use self::{date::find as find_date, headings::title::parse as parse_title};
use crate::error::{Error, Result};
use crate::model::{Document, Origin, Release, Warning};
use crate::version::{Scheme, scheme_of};

/// Raise this when a change here gives other rows for the same bytes: stored sources are then read again.
pub const REVISION: i64 = 4;

#[derive(Debug)]
pub struct Parsed {
    pub format: Format,
    /// Empty when the text holds no release.
    pub documents: Vec<Document>,
    pub warnings: Vec<Warning>,
}

pub fn parse(text: &str, options: &Options) -> Result<Parsed> {
    let (text, front_matter) = normalize::split_front_matter(normalize::normalize(text));
    if text.trim().is_empty() {
        return Err(Error::failed("the file is empty"));
    }
    let mut format = options.format.map_or_else(|| detect::format_of(options.file_name, &text), Ok)?;
    if !matches!(format, Format::Relnotes | Format::Github) {
        limits::check_lines(&text)?;
    }
    let mut warnings = Vec::new();
    let mut documents = match format {
        Format::Debian => debian::read(&text, is_guide(options.file_name), &mut warnings)?,
        Format::Relnotes => json::relnotes::read(&text, options)?,
        Format::Github => json::github::read(&text, options, &mut warnings)?,
        Format::Rpm => rpm::read(&text, &mut warnings)?,
        Format::Xml => xml::read(&text, &mut warnings)?,
        _ if is_guide(options.file_name) => guide::read(&text, &front_matter, format, options)?,
        _ if options.release.is_some() => {
            releases::read_with_release(&text, &front_matter, &mut format, options, &mut warnings)?
        }
        _ => releases::read(&text, &front_matter, &mut format, options, &mut warnings)?,
    };
    for document in &mut documents {
        settle_scheme(document, options.version_scheme);
        document.releases = merge_repeats(std::mem::take(&mut document.releases), &mut warnings);
    }
    documents.retain(|document| !document.releases.is_empty());
    warnings.sort_by_key(|warning| warning.line);
    Ok(Parsed { format, documents, warnings })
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
        warnings.extend((release.origin != Origin::Guide).then(|| Warning::at(release.line, message)));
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
