//! Cuts a marked-up text into releases, at the headings that are theirs, and dates them.

mod date_line;
mod packages;
mod part;
mod release_roles;
mod whole_file;

use self::part::Part;
use self::whole_file::WholeFile;
use super::body::Body;
use super::credits::Habits;
use super::date::Order;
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

    let (preamble, mut parts) = part::split(blocks, headings.boundaries);
    if file.version.is_none() && matches!(&parts[..], [only] if only.is_a_passing_mention()) {
        return Ok(Vec::new());
    }
    match file.version_of_preamble(&preamble, &parts) {
        // Above several releases, text with no list introduces the file.
        Some(_) if options.release.is_some() && parts.len() > 1 && !preamble.iter().any(Block::is_item) => {
            let has_text = preamble.iter().any(|block| block.heading_level().is_none());
            let message = "--release was not used, since this file has release headings and no list above them";
            warnings.extend(has_text.then(|| Warning::at(1, message)));
        }
        Some(version) => parts.insert(0, Part::without_heading(version, preamble)),
        None if parts.is_empty() => {}
        None => warnings.extend(stray_entries(&preamble, &body)),
    }
    file.lend_date(&mut parts);
    part::mark_placeholders_pending(&mut parts);

    let order = Order::of(parts.iter().filter_map(|part| Some(part.title.date.as_ref()?.0)));
    let packages = packages::of_each(&parts);
    let says_it_is_empty = parts.iter().all(Part::may_be_empty);
    let releases: Vec<Release> = parts.into_iter().map(|part| part.into_release(&order, &body, warnings)).collect();
    if let Some(first) = releases.first().filter(|_| file.is_named_for_a_release && !says_it_is_empty)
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
    Some(Warning::at(
        first.line,
        "entries above the first release heading were left out; --release says whose they are",
    ))
}
