//! Cuts an outline into releases and dates them.

mod select;
pub mod title;

use self::select::Selection;
use self::title::{Form, Title};
use super::annotate::Habits;
use super::body::Body;
use super::date::{self, Order, Written};
use super::outline::{self, Block, BlockKind, Outline};
use super::text::{excerpt, is_one_of, words};
use super::vocabulary::{DATE_LINE_WORDS, STATUS_WORDS, YANKED_WORDS};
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
    if count(&selection) < 2 && options.format.is_none() && *format != Format::Text {
        let (plain, found) = outline_of(text, Format::Text, options)?;
        if count(&found) > count(&selection) + usize::from(sole_version.is_some() || count(&selection) == 1) {
            (outline, selection, *format) = (plain, found, Format::Text);
        }
    }
    warnings.append(&mut outline.warnings);
    let body = Body::new(&outline.source, Habits::of(&outline.blocks));
    for &block in &selection.doubtful {
        let block = &outline.blocks[block];
        let message = format!(
            "`{}` looks like a release but was not taken as one; --version-pattern can say which are",
            excerpt(block.text())
        );
        warnings.push(Warning::at(body.line_at(block.range.start), message));
    }

    let parts = split(&outline.blocks, &selection);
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

fn outline_of<'a>(text: &'a str, format: Format, options: &Options) -> Result<(Outline<'a>, Selection)> {
    let outline = outline::read(text, format, options.version_pattern.as_ref())?;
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
    /// Looks for `Released 2024-03-05`, `*2024-03-05*` or `Unreleased` just under the heading.
    fn read_date_line(&mut self) {
        for (index, block) in self.blocks.iter().enumerate().take(DATE_REACH) {
            let text = block.first_leaf().text();
            let line = text.lines().next().filter(|line| line.len() <= title::MAX_LENGTH).unwrap_or_default();
            let found = date::find(line).filter(|_| self.title.date.is_none() && !self.title.version.is_unreleased());
            let (before, after) =
                found.as_ref().map_or((line, ""), |found| (&line[..found.range.start], &line[found.range.end..]));
            let is_labelled = words(before).any(|word| is_one_of(word, DATE_LINE_WORDS));
            let is_foreign = |word: &&str| ![DATE_LINE_WORDS, STATUS_WORDS].iter().any(|list| is_one_of(word, list));
            let (lead, tail) = (words(before).filter(is_foreign).count(), words(after).filter(is_foreign).count());
            let is_date_line = match found {
                Some(_) if block.is_item() => is_labelled && lead + tail == 0,
                Some(_) if is_labelled => lead <= 6,
                Some(_) => {
                    lead == 0
                        && (tail <= 3 || after.trim_start().starts_with(['-', '–', '—', '|', '(', '·']))
                        && index == 0
                        || lead + tail == 0
                }
                None => {
                    block.kind == BlockKind::Paragraph
                        && lead == 0
                        && !line.ends_with(':')
                        && words(line).any(|word| is_one_of(word, &["unreleased", "released", "yanked"]))
                }
            };
            if is_date_line {
                self.title.is_yanked |= words(line).any(|word| is_one_of(word, YANKED_WORDS));
                self.title.date =
                    self.title.date.take().or(found.map(|found| (found.date, line[found.range].to_owned())));
                self.date_block =
                    Some(index).filter(|_| line.len() == text.len() && lead + tail <= 3 && block.children.len() <= 1);
                return;
            }
            if block.kind != BlockKind::Paragraph {
                return;
            }
        }
    }
}

fn release_of(part: Part, order: &Order, body: &Body, warnings: &mut Vec<Warning>) -> Release {
    let Title { mut version, date, is_yanked, is_trial, form, .. } = part.title;
    if is_trial && form == Form::Numbered {
        version.stage = Stage::Early;
    }
    let mut release = Release { is_yanked, ..Release::new(version, body.line_at(part.start)) };
    if let Some((date, written)) = date {
        match order.settle(date) {
            Ok(date) => release.released_on = Some(date),
            // `2024-xx-xx` only says that the day is still to come.
            Err(_) if date == Written::Unreadable && written.contains(['x', 'X', '?']) => {}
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
