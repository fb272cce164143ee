//! Cuts a marked-up text into releases, at the headings that are theirs, and dates them.

mod chapter;
mod excerpts;
mod packages;
mod release_roles;

use self::chapter::Chapter;
use super::body::{Body, set_boilerplate_aside};
use super::credits::Habits;
use super::date::{self, DayMonthOrder};
use super::detect::markup_of_extension;
use super::headings::Headings;
use super::outline::{self, Block, Outline, Titles};
use super::text::has_a_digit;
use super::title::{self, Form};
use super::version_text::version_in_name;
use super::{Format, Reading};
use crate::error::Result;
use crate::model::{Release, Warning};
use crate::version::{Scheme, Version};

const STRAY_ENTRIES: &str = "entries above the first release heading were left out; --release says whose they are";
/// Of front matter.
const DATE_FIELDS: &[&str] =
    &["release_date", "release-date", "releasedate", "released", "date", "publishdate", "pubdate"];

/// Like `read`, for a text that comes with a release and so may be excerpts. The unnamed release is a last resort.
pub fn read_with_release(text: &str, file: &mut Reading) -> Result<()> {
    let (is_unnamed, release) = (file.named_release().is_none(), file.options.release.take());
    read(text, file)?;
    let lacks_a_heading = file.packages.is_empty() || file.warnings.iter().any(|it| it.message == STRAY_ENTRIES);
    if is_unnamed && !lacks_a_heading {
        return Ok(());
    }
    (file.options.release, file.packages, file.warnings) = (release, Default::default(), Vec::new());
    let are_excerpts = lacks_a_heading && (is_unnamed || excerpts::has_bare_code(text));
    let notes = are_excerpts.then(|| excerpts::isolate(text)).flatten();
    if notes.is_some() {
        (file.format, file.options.format) = (Format::Markdown, Some(Format::Markdown));
    }
    read(notes.as_deref().unwrap_or(text), file)?;
    if is_unnamed {
        // With no version and no list, a text is no changelog.
        file.packages.retain(|_, releases| {
            releases.retain(|release| release.has_heading || release.entries.iter().any(|entry| !entry.is_prose));
            !releases.is_empty()
        });
        file.warnings.push(Warning::whole_file("notes under no version heading were read as one unnamed release"));
    }
    Ok(())
}

pub fn read(text: &str, file: &mut Reading) -> Result<()> {
    // The release that the whole file is about.
    let in_name = version_in_name(file.options.file_name).map(|named| named.version);
    let own = in_name.clone().or_else(|| version_in_front_matter(file));
    let (Outline { source, blocks, warning }, headings) = best_reading(text, file, own.as_ref())?;
    let body = Body::new(&source, Habits::of(&blocks));
    file.warnings.extend(warning);
    headings.doubts.into_iter().for_each(|(offset, message)| file.warn(body.line_at(offset), message));

    let (preamble, mut chapters) = chapter::split(blocks, headings.boundaries);
    if own.is_none() && matches!(&chapters[..], [only] if only.is_a_passing_mention()) {
        return Ok(());
    }
    let has_a_list = preamble.iter().any(Block::is_item);
    let owns_the_preamble = |own: &Version| {
        let has_no_heading = chapters.iter().all(|chapter| chapter.title.version.series != own.series);
        let is_newest = chapters.iter().all(|chapter| chapter.title.version.base_key() < own.base_key());
        chapters.is_empty() || (in_name.is_some() && (has_no_heading || is_newest) && has_a_list)
    };
    match file.options.release.clone().or(own.clone().filter(owns_the_preamble)) {
        // Above several releases, text with no list introduces the file.
        Some(_) if chapters.len() > 1 && !has_a_list => {
            if preamble.iter().any(|block| block.heading_level().is_none()) {
                file.warn(1, "--release was not used, since this file has release headings and no list above them");
            }
        }
        Some(version) => chapters.insert(0, Chapter::without_heading(version, preamble)),
        None if chapters.is_empty() => {}
        None => file.warnings.extend(stray_entries(&preamble, &body)),
    }
    // The front matter's date is that of the file's own release.
    let is_alone = chapters.len() == 1;
    let is_own = |version: &Version| is_alone || own.as_ref().is_some_and(|own| own.sort_key == version.sort_key);
    let title = chapters.iter_mut().map(|chapter| &mut chapter.title).find(|title| is_own(&title.version));
    if let Some(title) = title.filter(|title| !title.is_dated() && !title.version.is_unreleased()) {
        title.date = file.front_matter.value(DATE_FIELDS).and_then(date::find);
    }
    add_releases(chapters, in_name.is_some(), &body, file);
    Ok(())
}

fn version_in_front_matter(file: &Reading) -> Option<Version> {
    let in_field = file.front_matter.value(&["version", "release"]).and_then(|it| Version::parse(it, Scheme::Semantic));
    let title = file.front_matter.value(&["title"]).and_then(title::parse).filter(|it| it.form == Form::Numbered);
    in_field.or(title.map(|title| title.version))
}

/// A guess at the markup may be wrong, and a Markdown file may give its versions as plain lines or bullets. So the
/// format becomes plain text if that finds far more releases.
fn best_reading<'a>(text: &'a str, file: &mut Reading, own: Option<&Version>) -> Result<(Outline<'a>, Headings)> {
    let options = &file.options;
    let titles = options.version_pattern.as_ref().map_or(Titles::Usual, Titles::Matching);
    let read_as = |format: Format| -> Result<(Outline<'a>, Headings)> {
        let mut outline = outline::read(text, format, titles)?;
        unfold_bulleted_releases(&mut outline.blocks);
        release_roles::arrange(&mut outline.blocks, &outline.source);
        let headings = match &options.version_pattern {
            Some(pattern) => Headings::by_pattern(&outline.blocks, pattern),
            None => Headings::by_convention(&outline.blocks, own),
        };
        Ok((outline, headings))
    };
    let marked = read_as(file.format)?;
    let found = marked.1.titles().count();
    let is_in_doubt = found < 2 || markup_of_extension(options.file_name).is_none();
    let has_only_its_own = own.is_some_and(|own| marked.1.titles().all(|title| title.version.sort_key == own.sort_key));
    let is_settled = options.format.is_some() || file.format == Format::Text || (found > 0 && has_only_its_own);
    let to_beat = found * 3 / 2 + usize::from(found > 0 || own.is_some() || options.release.is_some());
    // Counting first spares a large file a second outline.
    let mut plain_titles = text.lines().filter(|line| titles.is_title(line.trim().trim_start_matches(['*', '-', ' '])));
    if is_in_doubt && !is_settled && plain_titles.nth(to_beat).is_some() {
        let plain = read_as(Format::Text)?;
        if plain.1.titles().count() > to_beat {
            file.format = Format::Text;
            return Ok(plain);
        }
    }
    Ok(marked)
}

/// An item such as `* 1.2.0 (2031-03-05)` with a list under it becomes a line of its own, and that list.
fn unfold_bulleted_releases(blocks: &mut Vec<Block>) {
    let is_a_bare_version = |item: &&Block| {
        item.children.iter().any(Block::is_item) && outline::is_only_a_version(item.first_leaf().text())
    };
    let items = blocks.iter().filter(|block| block.is_item());
    // Under a release's heading, such an item would only say where something was backported from.
    let need_no_date = items.clone().take(2).filter(is_a_bare_version).count() == 2
        && !blocks.iter().any(|it| it.heading_level().is_some() && has_a_digit(it.text()));
    let is_a_release = |block: &Block| {
        let text = block.first_leaf().text();
        let opens_with_a_number = || text.split(' ').take(3).any(has_a_digit);
        block.children.iter().any(Block::is_item)
            && opens_with_a_number()
            && (outline::is_dated_version(text) || (need_no_date && outline::is_only_a_version(text)))
    };
    if blocks.iter().any(is_a_release) {
        *blocks = blocks.drain(..).flat_map(|it| if is_a_release(&it) { it.children } else { vec![it] }).collect();
    }
}

/// Credited entries above the first heading would otherwise be lost without a word.
fn stray_entries(preamble: &[Block], body: &Body) -> Option<Warning> {
    let mut stray = Release::new(Version::unreleased(), 1);
    body.fill(&mut stray, preamble.iter().filter(|block| block.is_item()));
    let first = stray.entries.iter().find(|it| !it.authors.is_empty() || it.refs.iter().any(|found| found.is_own))?;
    Some(Warning::at(first.line, STRAY_ENTRIES))
}

fn add_releases(mut chapters: Vec<Chapter>, is_named_for_a_release: bool, body: &Body, file: &mut Reading) {
    chapter::mark_placeholders_pending(&mut chapters);
    let order = DayMonthOrder::of(chapters.iter().filter_map(|chapter| Some(chapter.title.date.as_ref()?.date)));
    let packages = packages::of_each(&chapters);
    let (mut has_entries, mut lacks_entries, mut first_line) = (false, false, None);
    for (chapter, package) in chapters.into_iter().zip(packages) {
        let release = chapter.release(&order, body, file);
        first_line.get_or_insert(release.line);
        has_entries |= !release.entries.is_empty();
        lacks_entries |= !has_entries && !chapter.may_be_empty();
        if release.has_heading || !release.entries.is_empty() {
            file.add(package.as_deref(), release);
        }
    }
    file.packages.values_mut().for_each(|releases| set_boilerplate_aside(releases));
    if let Some(line) = first_line.filter(|_| is_named_for_a_release && lacks_entries && !has_entries) {
        file.warn(line, "this file of release notes gave no entry");
    }
}
