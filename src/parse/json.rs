//! Sources that are JSON with Markdown inside: GitHub's list of releases, and the data behind relnotes.k8s.io.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::body::Body;
use super::credits::{Habits, set_authors};
use super::normalize::normalize;
use super::outline::{self, Titles};
use super::text::{LineNumbers, excerpt};
use super::version_text::{matched_version, version_in_name};
use super::{Format, Options, Reading, title};
use crate::error::{Error, Result};
use crate::model::{Entry, Fact, Kind, KindSource, Origin, Ref, RefKind, Release};
use crate::names::sig_name;
use crate::version::{Scheme, Stage, TagName, Version};

/// A JSON text whose values can be read one by one, each with its line.
struct Json<'a> {
    text: &'a str,
    lines: LineNumbers,
    /// What the text should be, for messages.
    expected: &'static str,
}

impl<'a> Json<'a> {
    fn new(text: &'a str, expected: &'static str) -> Self {
        Self { text, lines: LineNumbers::of(text), expected }
    }

    fn line_of(&self, value: &RawValue) -> u32 {
        self.lines.at(value.get().as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn read<T: DeserializeOwned>(&self, value: &RawValue) -> Result<T> {
        serde_json::from_str(value.get()).map_err(|error| self.error(&error, self.line_of(value)))
    }

    /// `first_line` is where the text starts that `error` is about.
    fn error(&self, error: &serde_json::Error, first_line: u32) -> Error {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        Error::failed(format!("not {}: {cause}", self.expected)).on_line(first_line as usize + error.line().max(1) - 1)
    }
}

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

/// Takes each shape that `gh api` prints.
pub fn read_github(text: &str, file: &mut Reading) -> Result<()> {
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

/// A note may have several labels; the first of these that it has is its kind.
const LABELS: &[(&str, Kind)] = &[
    ("deprecation", Kind::Deprecation),
    ("api-change", Kind::Api),
    ("feature", Kind::Feature),
    ("bug", Kind::Fix),
    ("regression", Kind::Fix),
    ("documentation", Kind::Docs),
    ("failing-test", Kind::Test),
    ("cleanup", Kind::Cleanup),
    ("flake", Kind::Cleanup),
];

#[derive(Deserialize)]
struct Note {
    text: String,
    author: Option<String>,
    pr_number: u64,
    pr_url: Option<String>,
    kinds: Option<Vec<String>>,
    sigs: Option<Vec<String>>,
    #[serde(default)]
    action_required: bool,
    #[serde(default)]
    do_not_publish: bool,
}

/// One release, as an object of notes keyed by pull request.
pub fn read_relnotes(text: &str, file: &mut Reading) -> Result<()> {
    let json = Json::new(text, "release notes in the form of relnotes.k8s.io");
    let values: BTreeMap<String, &RawValue> = serde_json::from_str(text).map_err(|error| json.error(&error, 1))?;
    let mut entries = Vec::new();
    for value in values.into_values() {
        let note: Note = json.read(value)?;
        if !note.do_not_publish {
            entries.extend(entry_of(note)?.map(|entry| Entry { line: json.line_of(value), ..entry }));
        }
    }
    entries.sort_by_key(|entry| entry.line);
    let in_name = version_in_name(file.options.file_name).map(|named| named.version);
    if let Some(version) = file.named_release().or(in_name).or(file.options.release.clone()) {
        file.add(None, Release { has_heading: false, entries, ..Release::new(version, 1) });
    }
    Ok(())
}

fn entry_of(note: Note) -> Result<Option<Entry>> {
    let (text, _) = normalize(&note.text);
    let outline = outline::read(&text, Format::Markdown, Titles::Usual)?;
    let body = Body::new(&outline.source, Habits::default().at_page(note.pr_url.as_deref()));
    let mut entry =
        body.entry_of(&outline.blocks).unwrap_or_else(|| Entry { text: text.trim().to_owned(), ..Entry::default() });

    let labels = note.kinds.unwrap_or_default();
    if let Some((_, kind)) = LABELS.iter().find(|(label, _)| labels.iter().any(|own| own == label)) {
        (entry.kind, entry.kind_source) = (*kind, KindSource::Tag);
    }
    let own = Ref { kind: RefKind::Pr, repo: None, key: note.pr_number.to_string(), url: note.pr_url, is_own: true };
    entry.refs.retain(|found| found.key != own.key);
    entry.refs.iter_mut().for_each(|found| found.is_own &= found.kind.is_advisory());
    entry.refs.insert(0, own);
    entry.is_breaking |= note.action_required;
    set_authors(&mut entry, note.author.into_iter().filter(|name| !name.is_empty()).collect(), "the note's `author`");
    let sigs = note.sigs.unwrap_or_default();
    entry.sigs = sigs.iter().map(|sig| sig_name(sig)).filter(|name| !name.is_empty()).collect();
    if !sigs.is_empty() {
        entry.reasons.add(Fact::Sigs, "the note's `sigs`", sigs.join(", "));
    }
    Ok(Some(Entry { raw: note.text.clone(), ticket: None, ..entry }).filter(|entry| !entry.text.is_empty()))
}
