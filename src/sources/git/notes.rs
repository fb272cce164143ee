//! Joins a repository's changelog files into one list of releases.

use rustc_hash::FxHashMap;

use crate::decode::decode;
use crate::error::Result;
use crate::model::snapshot::File;
use crate::model::{Document, Release, Warning};
use crate::parse::{self, Options};
use crate::reconcile::tags::Tag;
use crate::version::{Scheme, Version};

pub struct Notes<'a> {
    options: &'a Options<'a>,
    encoding: Option<&'a str>,
    scheme: Option<Scheme>,
    releases: Vec<Release>,
    /// Each release's index, by its sort key.
    places: FxHashMap<String, usize>,
    warnings: Vec<Warning>,
}

impl<'a> Notes<'a> {
    pub fn new(options: &'a Options<'a>, encoding: Option<&'a str>) -> Self {
        let scheme = options.version_scheme;
        Self { options, encoding, scheme, releases: Vec::new(), places: FxHashMap::default(), warnings: Vec::new() }
    }

    pub fn scheme(&self) -> Scheme {
        self.scheme.unwrap_or(Scheme::Semantic)
    }

    pub fn versions(&self) -> Vec<&Version> {
        self.releases.iter().map(|release| &release.version).collect()
    }

    pub fn lacks(&self, version: &Version) -> bool {
        !self.places.contains_key(&version.sort_key)
    }

    /// Adds a file of HEAD. One that cannot be read is a warning, since the tags and commits still tell the history.
    pub fn add_current(&mut self, file: &File) {
        let in_file = |warning: Warning| {
            let line = warning.line.map(|line| format!(":{line}")).unwrap_or_default();
            Warning::whole_file(format!("{}{line}: {}", file.path, warning.message))
        };
        match self.parse(file) {
            Ok((releases, warnings)) => {
                self.warnings.extend(warnings.into_iter().map(in_file));
                releases.into_iter().for_each(|release| self.add(release));
            }
            Err(error) => self.warnings.push(Warning::whole_file(error.at(&file.path).message)),
        }
    }

    /// Adds those releases of a tag's file that are tagged and still lack notes, and says whether there were any.
    /// Nobody can repair such a file, so it gives no warnings.
    pub fn add_earlier(&mut self, file: &File, tags: &[Tag]) -> bool {
        let count = self.releases.len();
        for release in self.parse(file).map(|(releases, _)| releases).unwrap_or_default() {
            let is_tagged = tags.binary_search_by_key(&&release.version.sort_key, |tag| &tag.version.sort_key).is_ok();
            if is_tagged && self.lacks(&release.version) {
                self.add(release);
            }
        }
        self.releases.len() > count
    }

    pub fn finish(self) -> (Document, Vec<Warning>) {
        (Document { package: None, scheme: self.scheme(), releases: self.releases }, self.warnings)
    }

    fn parse(&mut self, file: &File) -> Result<(Vec<Release>, Vec<Warning>)> {
        let (text, warning) = decode(&file.bytes, self.encoding)?;
        let options = Options {
            file_name: file.path.rsplit('/').next().unwrap_or_default(),
            format: self.options.format,
            version_pattern: self.options.version_pattern.clone(),
            version_scheme: self.options.version_scheme,
            ..Options::default()
        };
        let parsed = parse::parse(&text, &options)?;
        let mut releases = Vec::new();
        for document in parsed.documents {
            // A Debian changelog beside the project's own counts other versions.
            if self.scheme.get_or_insert(document.scheme).orders_like(document.scheme) {
                releases.extend(document.releases);
            }
        }
        for release in &mut releases {
            release.version = release.version.in_scheme(self.scheme());
        }
        Ok((releases, warning.into_iter().chain(parsed.warnings).collect()))
    }

    /// Where two files have a version, the one with more entries tells of it, and either may date it.
    fn add(&mut self, release: Release) {
        let place = *self.places.entry(release.version.sort_key.clone()).or_insert(self.releases.len());
        let Some(held) = self.releases.get_mut(place) else { return self.releases.push(release) };
        let other = if release.entries.len() > held.entries.len() { std::mem::replace(held, release) } else { release };
        held.released_on = held.released_on.or(other.released_on);
        held.is_yanked |= other.is_yanked;
    }
}
