//! Cuts an outline into releases and dates them.

mod date_line;
mod select;

use self::date_line::DateLine;
use self::select::Selection;
use super::body::Body;
use super::credits::Habits;
use super::date::{Order, Written};
use super::outline::{self, Block, BlockKind, Outline};
use super::text::excerpt;
use super::title::{self, Form, Title};

use super::{Format, Options};
use crate::error::Result;
use crate::model::{Document, Release, Warning};
use crate::version::{Scheme, Stage, Version};

/// How many blocks under a heading may hold its date.
const DATE_REACH: usize = 3;

/// One release's heading and the blocks under it.
struct Part<'a> {
    title: Title,
    start: usize,
    blocks: &'a [Block],
    /// The block that only gives the date or the status.
    date_block: Option<usize>,
}

/// Sets `format` to plain text if only that reading finds releases.
pub fn read(text: &str, format: &mut Format, options: &Options, warnings: &mut Vec<Warning>) -> Result<Vec<Document>> {
    let (mut outline, mut selection) = outline_of(text, *format, options)?;
    let sole_version = options.release.clone().or_else(|| version_in_name(options.file_name));
    // A guess at the markup may be wrong, and a Markdown file may give its versions as plain lines or bullets.
    let is_guessed = Format::of_extension(options.file_name).is_none();
    if (count(&selection) < 2 || is_guessed) && options.format.is_none() && *format != Format::Text {
        let (plain, found) = outline_of(text, Format::Text, options)?;
        if count(&found) > count(&selection) * 3 / 2 + usize::from(sole_version.is_some() || count(&selection) > 0) {
            (outline, selection, *format) = (plain, found, Format::Text);
        }
    }
    warnings.append(&mut outline.warnings);
    let body = Body::new(&outline.source, Habits::of(&outline.blocks));
    warnings.extend(selection.doubtful.iter().map(|&block| not_taken(&outline.blocks[block], &body)));

    let parts = split(&outline.blocks, &selection);
    if matches!(&parts[..], [only] if is_a_passing_mention(only, &outline.blocks[selection.boundaries[0].block]))
        && sole_version.is_none()
    {
        return Ok(Vec::new());
    }
    let order = Order::of(parts.iter().filter_map(|part| Some(part.title.date.as_ref()?.0)));
    let mut releases = Vec::with_capacity(parts.len());
    let preamble = &outline.blocks[..parts.first().map_or(outline.blocks.len(), |_| selection.boundaries[0].block)];
    match sole_version.filter(|_| parts.is_empty() || options.release.is_some()) {
        Some(version) => releases.extend(headless_release(version, preamble, &body)),
        None if parts.is_empty() => {}
        None => warnings.extend(stray_entries(preamble, &body)),
    }
    releases.extend(parts.into_iter().map(|part| release_of(part, &order, &body, warnings)));
    Ok(vec![Document { package: None, scheme: Scheme::Semantic, releases }])
}

/// An answer such as "Service unavailable 2.4.1" has a version, and nothing else of a changelog.
fn is_a_passing_mention(part: &Part, heading: &Block) -> bool {
    let is_named = !part.title.name.is_empty() && !part.title.is_announced;
    let has_no_notes = match heading.heading_level() {
        Some(_) => is_named && part.blocks.is_empty(),
        None => part.blocks.is_empty() || (is_named && !part.blocks.iter().any(Block::is_item)),
    };
    has_no_notes && part.title.date.is_none()
}

fn not_taken(block: &Block, body: &Body) -> Warning {
    let message = match block.heading_level() {
        Some(_) => format!(
            "`{}` looks like a release but was not taken as one; --version-pattern can say which are",
            excerpt(block.text())
        ),
        None => {
            "a version heading stands inside this list item or code block, so it was not taken as a release".to_owned()
        }
    };
    Warning::at(body.line_at(block.range.start), message)
}

fn outline_of<'a>(text: &'a str, format: Format, options: &Options) -> Result<(Outline<'a>, Selection)> {
    let mut outline = outline::read(text, format, options.version_pattern.as_ref())?;
    super::tables::rows_as_items(&mut outline.blocks);
    let selection = match &options.version_pattern {
        Some(pattern) => select::by_pattern(&outline.blocks, pattern),
        None => select::by_convention(&outline.blocks),
    };
    Ok((outline, selection))
}

fn count(selection: &Selection) -> usize {
    selection.boundaries.iter().filter(|boundary| boundary.title.is_some()).count()
}

/// As in `release-notes-draft-1.34.md`.
pub fn version_in_name(file_name: &str) -> Option<Version> {
    let mut stem = file_name;
    while let Some((rest, _)) =
        stem.rsplit_once('.').filter(|(_, extension)| extension.chars().all(char::is_alphabetic) && extension.len() > 1)
    {
        stem = rest;
    }
    Version::parse(&stem[title::dotted_number(stem, 0)?], Scheme::Semantic)
}

fn split<'a>(blocks: &'a [Block], selection: &Selection) -> Vec<Part<'a>> {
    let ends = selection.boundaries.iter().skip(1).map(|next| next.block).chain([blocks.len()]);
    let part = |(boundary, end): (&select::Boundary, usize)| {
        let (title, start) = (boundary.title.clone()?, blocks[boundary.block].range.start);
        let mut part = Part { title, start, blocks: &blocks[boundary.block + 1..end], date_block: None };
        part.read_date_line();
        Some(part)
    };
    selection.boundaries.iter().zip(ends).filter_map(part).collect()
}

impl Part<'_> {
    /// Looks just under the heading, and at the last item.
    fn read_date_line(&mut self) {
        let opening =
            self.blocks.iter().take(DATE_REACH).take_while(|block| block.kind == BlockKind::Paragraph).count();
        let places = (0..self.blocks.len().min(opening + 1)).chain(self.blocks.iter().rposition(Block::is_item));
        let wants_a_date = self.title.date.is_none() && !self.title.version.is_unreleased();
        let mut lines =
            places.filter_map(|index| Some((index, DateLine::read(&self.blocks[index], index == 0, wants_a_date)?)));
        if let Some((index, line)) = lines.next() {
            self.title.is_yanked |= line.is_yanked;
            self.title.is_pending |= line.is_pending && !self.title.version.is_unreleased();
            self.title.date = self.title.date.take().or(line.date);
            self.date_block = line.is_whole_block.then_some(index);
        }
    }
}

fn release_of(part: Part, order: &Order, body: &Body, warnings: &mut Vec<Warning>) -> Release {
    let Title { mut version, date, is_yanked, is_pending, is_trial, form, has_stray_year, .. } = part.title;
    if is_trial && form == Form::Numbered {
        version.stage = Stage::Early;
    }
    let mut release = Release { is_yanked, is_pending, ..Release::new(version, body.line_at(part.start)) };
    if has_stray_year && date.is_none() {
        warnings.push(Warning::at(release.line, "the date in this heading cannot be read; write it as YYYY-MM-DD"));
    }
    if let Some((date, written)) = date {
        match order.settle(date) {
            Ok(date) => release.released_on = Some(date),
            // `2024-xx-xx` only says that the day is still to come.
            Err(_) if date == Written::Unreadable && written.contains(['x', 'X', '?']) => release.is_pending = true,
            Err(reason) => warnings.push(Warning::at(release.line, format!("the date `{written}` {reason}"))),
        }
    }
    let blocks = part.blocks.iter().enumerate().filter(|(index, _)| Some(*index) != part.date_block);
    body.fill(&mut release, blocks.map(|(_, block)| block));
    release
}

fn headless_release(version: Version, blocks: &[Block], body: &Body) -> Option<Release> {
    let mut release = Release { has_heading: false, ..Release::new(version, 1) };
    body.fill(&mut release, blocks);
    (!release.entries.is_empty()).then_some(release)
}

/// Credited entries above the first heading would otherwise be lost without a word.
fn stray_entries(preamble: &[Block], body: &Body) -> Option<Warning> {
    let items: Vec<&Block> = preamble.iter().filter(|block| block.is_item()).collect();
    let mut stray = Release::new(Version::unreleased(), 1);
    body.fill(&mut stray, items);
    let first =
        stray.entries.iter().find(|entry| !entry.authors.is_empty() || entry.refs.iter().any(|found| found.is_own))?;
    Some(Warning::at(
        first.line,
        "entries above the first release heading were left out; --release says whose they are",
    ))
}
