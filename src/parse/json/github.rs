//! GitHub's list of releases, in each shape that `gh api` prints.

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Json;
use crate::error::Result;
use crate::model::{Origin, Release};
use crate::parse::body::Body;
use crate::parse::credits::Habits;
use crate::parse::normalize::normalize;
use crate::parse::outline::{self, Titles};
use crate::parse::text::excerpt;
use crate::parse::version_text::matched_version;
use crate::parse::{Format, Options, Reading, title};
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

pub fn read(text: &str, file: &mut Reading) -> Result<()> {
    let json = Json::new(text, "a list of GitHub releases");
    let mut values: Vec<&RawValue> = Vec::new();
    for page in serde_json::Deserializer::from_str(text).into_iter() {
        values.push(page.map_err(|error| json.error(&error, 1))?);
    }
    // Pages hold releases, and `--slurp` puts the pages in one more array.
    for _ in 0..2 {
        let unwrap = |value| serde_json::from_str(RawValue::get(value)).unwrap_or_else(|_| vec![value]);
        values = values.into_iter().flat_map(unwrap).collect();
    }
    for value in values {
        let (listed, line): (Listed, u32) = (json.read(value)?, json.line_of(value));
        if listed.draft {
            continue;
        }
        let Some((package, version)) = split_tag(&listed, &file.options) else {
            let tag = excerpt(&listed.tag_name);
            file.warn(line, format!("the tag `{tag}` holds no version; its release was left out"));
            continue;
        };
        let release = release_of(&listed, version, line)?;
        if let Some(written) = listed.published_at.as_ref().filter(|_| release.released_on.is_none()) {
            file.warn(line, format!("the date `{}` cannot be read", excerpt(written)));
        }
        file.add(package, release);
    }
    Ok(())
}

/// The package and the version. Where the tag has no more than a number, the page's name may know better.
fn split_tag<'a>(listed: &'a Listed, options: &Options) -> Option<(Option<&'a str>, Version)> {
    if let Some(pattern) = &options.version_pattern {
        return Some((None, matched_version(pattern, &listed.tag_name)?.0));
    }
    let in_name = || Some(title::parse(listed.name.as_deref()?)?.version).filter(|version| !version.is_unreleased());
    match TagName::parse(&listed.tag_name, Scheme::Semantic) {
        Some(tag) if tag.version.text.contains('.') => Some((tag.package(), tag.version)),
        Some(tag) if tag.package().is_none() => Some((None, tag.version)),
        tag => Some((None, in_name().or(tag.map(|tag| tag.version))?)),
    }
}

fn release_of(listed: &Listed, mut version: Version, line: u32) -> Result<Release> {
    if listed.prerelease && version.stage == Stage::Final {
        version.stage = Stage::Early;
    }
    let mut release = Release { origin: Origin::ReleasePage, ..Release::new(version, line) };
    let moment: Option<DateTime<Utc>> = listed.published_at.as_ref().and_then(|written| written.parse().ok());
    release.released_on = moment.map(|moment| moment.date_naive());
    let (text, _) = normalize(listed.body.as_deref().unwrap_or_default());
    let outline = outline::read(&text, Format::Markdown, Titles::Usual);
    let outline = outline.map_err(|error| error.at(format_args!("release {}", release.version.text)))?;
    // Notes often open by repeating the version as a heading.
    let title = outline.blocks.first().filter(|it| it.heading_level().is_some()).and_then(|it| title::parse(it.text()));
    let has_own_title = title.is_some_and(|title| title.version.sort_key == release.version.sort_key);
    let notes = &outline.blocks[usize::from(has_own_title)..];
    Body::new(&outline.source, Habits::of(&outline.blocks).at_page(listed.html_url.as_deref()))
        .fill(&mut release, notes);
    release.entries.iter_mut().for_each(|entry| entry.line = line);
    Ok(release)
}
