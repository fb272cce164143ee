//! GitHub's list of releases, in each shape that `gh api` prints.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Json;
use crate::error::Result;
use crate::model::{Document, Origin, Release, Warning};
use crate::parse::body::Body;
use crate::parse::credits::Habits;
use crate::parse::headings::{TitleClues, title};
use crate::parse::normalize::{normalize, split_front_matter};
use crate::parse::options::Options;
use crate::parse::outline::{self, Markup};
use crate::parse::tables::rows_as_items;
use crate::parse::text::excerpt;
use crate::parse::version_text::matched_version;
use crate::version::{Scheme, Stage, TagName, Version};

#[derive(Deserialize)]
struct Listed {
    #[serde(alias = "tagName")]
    tag_name: String,
    name: Option<String>,
    body: Option<String>,
    #[serde(default, alias = "isDraft")]
    draft: bool,
    #[serde(default, alias = "isPrerelease")]
    prerelease: bool,
    #[serde(alias = "publishedAt")]
    published_at: Option<String>,
    html_url: Option<String>,
}

/// One document for each package that the tags name.
pub fn read(text: &str, options: &Options, warnings: &mut Vec<Warning>) -> Result<Vec<Document>> {
    let json = Json::new(text, "a list of GitHub releases");
    let mut values: Vec<&RawValue> = Vec::new();
    for page in serde_json::Deserializer::from_str(text).into_iter() {
        values.push(page.map_err(|error| json.error(&error, 1))?);
    }
    // Pages hold releases, and `--slurp` puts the pages in one more array.
    for _ in 0..2 {
        values = values
            .into_iter()
            .flat_map(|value| serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value]))
            .collect();
    }
    let mut packages: BTreeMap<Option<String>, Vec<Release>> = BTreeMap::new();
    for value in values {
        let (listed, line): (Listed, u32) = (json.read(value)?, json.line_of(value));
        match split_tag(&listed, options) {
            _ if listed.draft => {}
            Some((package, version)) => {
                packages.entry(package).or_default().push(release_of(&listed, version, line, warnings)?)
            }
            None => warnings.push(Warning::at(
                line,
                format!("the tag `{}` holds no version; its release was left out", excerpt(&listed.tag_name)),
            )),
        }
    }
    Ok(packages
        .into_iter()
        .map(|(package, releases)| Document { package, scheme: Scheme::Semantic, releases })
        .collect())
}

/// The package and the version. Where the tag has no more than a number, the page's name may know better.
fn split_tag(listed: &Listed, options: &Options) -> Option<(Option<String>, Version)> {
    if let Some(pattern) = &options.version_pattern {
        return Some((None, matched_version(pattern, &listed.tag_name)?.0));
    }
    let in_name = || Some(title::parse(listed.name.as_deref()?)?.version).filter(|version| !version.is_unreleased());
    match TagName::parse(&listed.tag_name, Scheme::Semantic) {
        Some(tag) if tag.version.text.contains('.') => Some((tag.package().map(str::to_owned), tag.version)),
        Some(tag) if tag.package().is_none() => Some((None, tag.version)),
        tag => Some((None, in_name().or(tag.map(|tag| tag.version))?)),
    }
}

fn release_of(listed: &Listed, mut version: Version, line: u32, warnings: &mut Vec<Warning>) -> Result<Release> {
    if listed.prerelease && version.stage == Stage::Final {
        version.stage = Stage::Early;
    }
    let mut release = Release { origin: Origin::ReleasePage, ..Release::new(version, line) };
    if let Some(written) = &listed.published_at {
        release.released_on = written.parse().ok().map(|moment: DateTime<Utc>| moment.date_naive());
        warnings.extend(
            release
                .released_on
                .is_none()
                .then(|| Warning::at(line, format!("the date `{}` cannot be read", excerpt(written)))),
        );
    }
    let (text, _) = split_front_matter(normalize(listed.body.as_deref().unwrap_or_default()));
    let mut outline = outline::read(&text, Markup::Markdown, &TitleClues::default())
        .map_err(|error| error.at(format_args!("release {}", release.version.text)))?;
    rows_as_items(&mut outline.blocks);
    // Notes often open by repeating the version as a heading.
    let is_own_title = |block: &outline::Block| {
        block
            .heading_level()
            .and(title::parse(block.text()))
            .is_some_and(|title| title.version.sort_key == release.version.sort_key)
    };
    let notes = &outline.blocks[usize::from(outline.blocks.first().is_some_and(is_own_title))..];
    Body::new(&outline.source, Habits::of(&outline.blocks).at_page(listed.html_url.as_deref()))
        .fill(&mut release, notes);
    release.entries.iter_mut().for_each(|entry| entry.line = line);
    Ok(release)
}
