//! What a file's name and front matter say of the release that the whole file is about.

use super::chapter::Chapter;
use crate::parse::date;
use crate::parse::front_matter::FrontMatter;
use crate::parse::headings::Headings;
use crate::parse::headings::title::{self, Form};
use crate::parse::options::Options;
use crate::parse::outline::Block;
use crate::parse::version_text::version_in_name;
use crate::version::{Scheme, Version};

const VERSION_FIELDS: &[&str] = &["version", "release"];
const DATE_FIELDS: &[&str] =
    &["release_date", "release-date", "releasedate", "released", "date", "publishdate", "pubdate"];

pub struct WholeFile<'a> {
    pub version: Option<Version>,
    pub is_named_for_a_release: bool,
    /// From `--release`.
    given: Option<&'a Version>,
    front_matter: &'a FrontMatter,
}

impl<'a> WholeFile<'a> {
    pub fn new(options: &'a Options, front_matter: &'a FrontMatter) -> Self {
        let in_name = version_in_name(options.file_name).map(|named| named.version);
        let in_field = || Version::parse(front_matter.value(VERSION_FIELDS)?, Scheme::Semantic);
        let in_title = || title::parse(front_matter.value(&["title"])?).filter(|title| title.form == Form::Numbered);
        Self {
            is_named_for_a_release: in_name.is_some(),
            version: in_name.or_else(in_field).or_else(|| Some(in_title()?.version)),
            given: options.release.as_ref(),
            front_matter,
        }
    }

    pub fn is_only_release_of(&self, headings: &Headings) -> bool {
        let mut titles = headings.titles().peekable();
        titles.peek().is_some() && titles.all(|title| self.is_own(&title.version))
    }

    /// The release that the text above the first release heading belongs to.
    pub fn version_of_preamble(&self, preamble: &[Block], chapters: &[Chapter]) -> Option<Version> {
        let own = self.version.as_ref().filter(|own| {
            let has_no_heading = chapters.iter().all(|chapter| chapter.title.version.series != own.series);
            chapters.is_empty()
                || (self.is_named_for_a_release && has_no_heading && preamble.iter().any(Block::is_item))
        });
        self.given.or(own).cloned()
    }

    /// Gives the front matter's date to the file's own release, if that has none.
    pub fn lend_date(&self, chapters: &mut [Chapter]) {
        let Some(written) = self.front_matter.value(DATE_FIELDS) else { return };
        let is_alone = chapters.len() == 1;
        let own = chapters.iter_mut().find(|chapter| is_alone || self.is_own(&chapter.title.version));
        if let Some(chapter) = own.filter(|chapter| !chapter.title.is_dated() && !chapter.title.version.is_unreleased())
        {
            chapter.title.date = date::find(written).map(|found| (found.date, written.to_owned()));
        }
    }

    fn is_own(&self, version: &Version) -> bool {
        self.version.as_ref().is_some_and(|own| own.sort_key == version.sort_key)
    }
}
