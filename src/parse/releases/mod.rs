//! Cuts a marked-up text into releases, at the headings that are theirs, and dates them.

mod chapter;
mod date_line;
mod excerpts;
mod packages;
mod release_roles;
mod whole_file;

use self::chapter::Chapter;
use self::whole_file::WholeFile;
use super::body::Body;
use super::credits::Habits;
use super::date::DayMonthOrder;
use super::format::Format;
use super::front_matter::FrontMatter;
use super::headings::{Headings, TitleClues};
use super::options::Options;
use super::outline::{self, Block, Clues, Outline};
use super::tables::rows_as_items;
use super::text::lines;
use crate::error::Result;
use crate::model::{Document, Release, Warning};
use crate::version::Version;

const STRAY_ENTRIES: &str = "entries above the first release heading were left out; --release says whose they are";

/// Like `read`, for a text that comes with a release and so may be excerpts. The unnamed release is a last resort.
pub fn read_with_release(
    text: &str,
    front_matter: &FrontMatter,
    format: &mut Format,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Document>> {
    let is_unnamed = options.named_release().is_none();
    let documents = read(text, front_matter, format, &Options { release: None, ..options.clone() }, warnings)?;
    let lacks_a_heading = documents.is_empty() || warnings.iter().any(|warning| warning.message == STRAY_ENTRIES);
    if is_unnamed && !lacks_a_heading {
        return Ok(documents);
    }
    warnings.clear();
    let are_excerpts = lacks_a_heading && (is_unnamed || excerpts::has_bare_code(text));
    let mut documents = match are_excerpts.then(|| excerpts::isolate(text)).flatten() {
        Some(notes) => {
            *format = Format::Markdown;
            read(&notes, front_matter, format, &Options { format: Some(*format), ..options.clone() }, warnings)?
        }
        None => read(text, front_matter, format, options, warnings)?,
    };
    if is_unnamed {
        // With no version and no list, a text is no changelog.
        for Document { releases, .. } in &mut documents {
            releases.retain(|release| release.has_heading || release.entries.iter().any(|entry| !entry.is_prose));
        }
        warnings.push(Warning::whole_file("notes under no version heading were read as one unnamed release"));
    }
    Ok(documents)
}

/// Sets `format` to plain text if that reading finds far more releases.
pub fn read(
    text: &str,
    front_matter: &FrontMatter,
    format: &mut Format,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Document>> {
    let file = WholeFile::new(options, front_matter);
    let (Outline { source, blocks, warnings: mut markup_warnings }, headings) =
        best_reading(text, format, options, &file)?;
    let body = Body::new(&source, Habits::of(&blocks));
    warnings.append(&mut markup_warnings);
    let line_of = |block: usize| body.line_at(blocks[block].range.start);
    warnings.extend(headings.doubts.into_iter().map(|doubt| Warning::at(line_of(doubt.block), doubt.message)));

    let (preamble, mut chapters) = chapter::split(blocks, headings.boundaries);
    if file.version.is_none() && matches!(&chapters[..], [only] if only.is_a_passing_mention()) {
        return Ok(Vec::new());
    }
    match file.version_of_preamble(&preamble, &chapters) {
        // Above several releases, text with no list introduces the file.
        Some(_) if options.release.is_some() && chapters.len() > 1 && !preamble.iter().any(Block::is_item) => {
            let has_text = preamble.iter().any(|block| block.heading_level().is_none());
            let message = "--release was not used, since this file has release headings and no list above them";
            warnings.extend(has_text.then(|| Warning::at(1, message)));
        }
        Some(version) => chapters.insert(0, Chapter::without_heading(version, preamble)),
        None if chapters.is_empty() => {}
        None => warnings.extend(stray_entries(&preamble, &body)),
    }
    file.lend_date(&mut chapters);
    chapter::mark_placeholders_pending(&mut chapters);

    let order = DayMonthOrder::of(chapters.iter().filter_map(|chapter| Some(chapter.title.date.as_ref()?.0)));
    let packages = packages::of_each(&chapters);
    let must_have_entries = file.is_named_for_a_release && !chapters.iter().all(Chapter::may_be_empty);
    let releases: Vec<Release> =
        chapters.into_iter().map(|chapter| chapter.into_release(&order, &body, warnings)).collect();
    if let Some(first) = releases.first().filter(|_| must_have_entries)
        && releases.iter().all(|release| release.entries.is_empty())
    {
        warnings.push(Warning::at(first.line, "this file of release notes gave no entry"));
    }
    let listed = packages.into_iter().zip(releases);
    Ok(packages::into_documents(listed.filter(|(_, release)| release.has_heading || !release.entries.is_empty())))
}

/// A guess at the markup may be wrong, and a Markdown file may give its versions as plain lines or bullets.
fn best_reading<'a>(
    text: &'a str,
    format: &mut Format,
    options: &Options,
    file: &WholeFile,
) -> Result<(Outline<'a>, Headings)> {
    let clues = TitleClues { pattern: options.version_pattern.as_ref() };
    let read_as = |format: Format| -> Result<(Outline<'a>, Headings)> {
        let mut outline = outline::read(text, format.markup(), &clues)?;
        rows_as_items(&mut outline.blocks);
        release_roles::arrange(&mut outline.blocks, &outline.source);
        let headings = match clues.pattern {
            Some(pattern) => Headings::by_pattern(&outline.blocks, pattern),
            None => Headings::by_convention(&outline.blocks, file.version.as_ref()),
        };
        Ok((outline, headings))
    };
    let marked = read_as(*format)?;
    let found = marked.1.titles().count();
    let is_in_doubt = found < 2 || Format::of_extension(options.file_name).is_none();
    let is_settled = options.format.is_some() || *format == Format::Text || file.is_only_release_of(&marked.1);
    let to_beat = found * 3 / 2 + usize::from(found > 0 || file.version.is_some() || options.release.is_some());
    // Counting first spares a large file a second outline.
    let mut plain_titles =
        lines(text).filter(|line| clues.is_title(line.content().trim_start_matches(['*', '-', ' '])));
    if is_in_doubt && !is_settled && plain_titles.nth(to_beat).is_some() {
        let plain = read_as(Format::Text)?;
        if plain.1.titles().count() > to_beat {
            *format = Format::Text;
            return Ok(plain);
        }
    }
    Ok(marked)
}

/// Credited entries above the first heading would otherwise be lost without a word.
fn stray_entries(preamble: &[Block], body: &Body) -> Option<Warning> {
    let mut stray = Release::new(Version::unreleased(), 1);
    body.fill(&mut stray, preamble.iter().filter(|block| block.is_item()));
    let first =
        stray.entries.iter().find(|entry| !entry.authors.is_empty() || entry.refs.iter().any(|found| found.is_own))?;
    Some(Warning::at(first.line, STRAY_ENTRIES))
}
