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
mod guide;
mod headings;
mod json;
mod limits;
mod normalize;
mod outline;
mod releases;
mod rpm;
pub mod section_name;
pub mod text;
mod title;
pub mod version_text;
pub mod vocabulary;
mod xml;

use std::collections::BTreeMap;

use chrono::NaiveDate;
use regex::Regex;
use rustc_hash::FxHashMap;

pub use self::credits::{advisories_in, keep_first};
use self::date::{DayMonthOrder, FoundDate, WrittenDate};
pub use self::detect::is_debian;
pub use self::guide::{is_guide, product_of_guide};
use self::normalize::FrontMatter;
#[cfg(any(fuzzing, test))]
pub use self::{date::find as find_date, title::parse as parse_title};
use crate::error::{Error, Result};
use crate::model::{Document, Origin, Release, Warning};
use crate::named_enum::named_enum;
use crate::version::{Scheme, Version, scheme_of};

/// Raise this when a change here gives other rows for the same bytes: stored sources are then read again.
pub const REVISION: i64 = 6;

named_enum!(Format {
    Markdown = "markdown", Rst = "rst", Asciidoc = "asciidoc", Rdoc = "rdoc", Text = "text",
    Debian = "debian", Relnotes = "relnotes", Github = "github", Org = "org", Rpm = "rpm", Xml = "xml",
});

/// What the user, and the file's name, say about how to read a text.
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

#[derive(Debug)]
pub struct Parsed {
    pub format: Format,
    /// Empty when the text holds no release.
    pub documents: Vec<Document>,
    pub warnings: Vec<Warning>,
}

pub fn parse(text: &str, options: &Options) -> Result<Parsed> {
    let (text, front_matter) = normalize::normalize(text);
    if text.trim().is_empty() {
        return Err(Error::failed("the file is empty"));
    }
    let format = options.format.map_or_else(|| detect::format_of(options.file_name, &text), Ok)?;
    if !matches!(format, Format::Relnotes | Format::Github) {
        limits::check_lines(&text)?;
    }
    let read = match format {
        Format::Debian => debian::read,
        Format::Relnotes => json::read_relnotes,
        Format::Github => json::read_github,
        Format::Rpm => rpm::read,
        Format::Xml => xml::read,
        _ if is_guide(options.file_name) => guide::read,
        _ if options.release.is_some() => releases::read_with_release,
        _ => releases::read,
    };
    let mut file =
        Reading { options: options.clone(), front_matter, format, packages: BTreeMap::new(), warnings: Vec::new() };
    read(&text, &mut file)?;
    Ok(file.finish())
}

/// What is known of a file, and what its reader has found so far.
struct Reading<'a> {
    options: Options<'a>,
    front_matter: FrontMatter,
    format: Format,
    /// The releases of each package. The main one may have no name.
    packages: BTreeMap<Option<String>, Vec<Release>>,
    warnings: Vec<Warning>,
}

impl Reading<'_> {
    fn named_release(&self) -> Option<Version> {
        self.options.release.clone().filter(|version| !version.is_unnamed())
    }

    fn add(&mut self, package: Option<&str>, release: Release) {
        self.packages.entry(package.map(str::to_owned)).or_default().push(release);
    }

    fn warn(&mut self, line: u32, message: impl Into<String>) {
        self.warnings.push(Warning::at(line, message));
    }

    /// Warns if a date that stands on this line names no one day.
    fn day_of(&mut self, found: &FoundDate, order: &DayMonthOrder, line: u32) -> Option<NaiveDate> {
        let settled = (found.date != WrittenDate::Placeholder).then(|| order.settle(found.date))?;
        settled.map_err(|reason| self.warn(line, format!("the date `{}` {reason}", found.text))).ok()
    }

    /// Readers take dotted versions as `Semantic`. This orders them as the user says, or else as the file shows.
    fn finish(self) -> Parsed {
        let Self { options, format, packages, mut warnings, .. } = self;
        let fixed = matches!(format, Format::Debian | Format::Rpm).then_some(Scheme::Debian);
        let document = |(package, mut releases): (_, Vec<Release>)| {
            let listed = releases.iter().map(|release| (&release.version, release.released_on));
            let scheme = fixed.or(options.version_scheme).unwrap_or_else(|| scheme_of(listed));
            if fixed.is_none() && scheme != Scheme::Semantic {
                releases.iter_mut().for_each(|release| release.version = release.version.in_scheme(scheme));
            }
            Document { package, scheme, releases: merge_repeats(releases, &mut warnings) }
        };
        let documents = packages.into_iter().map(document).collect();
        warnings.sort_by_key(|warning| warning.line);
        Parsed { format, documents, warnings }
    }
}

/// A version that stands twice is one release, with the spelling of its first heading and its first date.
fn merge_repeats(listed: Vec<Release>, warnings: &mut Vec<Warning>) -> Vec<Release> {
    let mut releases: Vec<Release> = Vec::with_capacity(listed.len());
    let mut places: FxHashMap<String, usize> = FxHashMap::default();
    for release in listed {
        let place = *places.entry(release.version.sort_key.clone()).or_insert(releases.len());
        let Some(first) = releases.get_mut(place) else {
            releases.push(release);
            continue;
        };
        if !first.has_heading && release.has_heading {
            (first.version, first.line, first.has_heading) = (release.version, release.line, true);
        } else if release.has_heading && release.origin != Origin::Guide {
            let message =
                format!("version {} is listed more than once; its entries are taken together", release.version.text);
            warnings.push(Warning::at(release.line, message));
        }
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
