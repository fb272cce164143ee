//! GitHub-flavoured Markdown. An ordinary result is a table; a document has headings, and its lists are bullets.

mod cut;
mod escape;

use std::io::Write;

use itertools::Itertools;

use self::cut::Blocks;
use self::escape::{prose, references};
use super::cell::Cell;
use super::gathered::{Gathered, gather};
use super::list::{Item, List};
use super::presentation::Form;
use super::{Document, NOTHING_HERE, Options, spans};
use crate::error::Result;

/// What `--max-bytes` leaves out is also said in `notices`.
pub fn write(out: &mut impl Write, mut document: Document, options: &Options, notices: &mut Vec<String>) -> Result<()> {
    let mut blocks = Blocks::within(options.max_bytes);
    if document.has_sections {
        blocks.text(&format!("# {}\n", prose(document.heading())));
        document.notes.iter().for_each(|note| blocks.text(&quote(note)));
        gather(&mut document)?.iter().for_each(|gathered| section(&mut blocks, gathered));
    }
    for set in document.sets {
        if !options.no_header {
            let is_number = |at: usize| set.first_row.as_ref().is_some_and(|row| row[at].number().is_some());
            blocks.heading(&header(Vec::from_iter(set.columns.iter().zip((0..).map(is_number)))));
        }
        for row in set.rows {
            blocks.entry(&line(row?.iter().map(|value| escape::cell(&value.text()))));
            blocks.stream_to(out)?;
        }
    }
    Ok(out.write_all(blocks.finish(notices).as_bytes())?)
}

/// Of each column's name, and whether it has numbers.
fn header(columns: Vec<(&String, bool)>) -> String {
    let rule = columns.iter().map(|&(_, has_numbers)| if has_numbers { "--:" } else { "---" }.to_owned());
    line(columns.iter().map(|(name, _)| escape::cell(name))) + &line(rule)
}

fn line(mut cells: impl Iterator<Item = String>) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn quote(note: &str) -> String {
    format!("\n> {}\n", prose(note))
}

fn section(blocks: &mut Blocks, gathered: &Gathered) {
    let Gathered { section, rows, notes, .. } = gathered;
    let title = prose(section.heading());
    blocks.begin_section(&title);
    blocks.heading(&format!("\n## {title}\n"));
    if !section.description.is_empty() && !rows.is_empty() {
        blocks.heading(&format!("\n{}\n", prose(&section.description)));
    }
    notes.iter().for_each(|note| blocks.text(&quote(note)));
    match List::of(gathered) {
        _ if rows.is_empty() && notes.is_empty() => blocks.text(&format!("\n{NOTHING_HERE}\n")),
        _ if rows.is_empty() => {}
        Some(list) => bullets(blocks, &list),
        None if section.presentation.form == Some(Form::Figures) => figures(blocks, gathered),
        None => table(blocks, gathered),
    }
}

fn table(blocks: &mut Blocks, gathered: &Gathered) {
    let columns = gathered.shown_columns();
    let names = columns.iter().map(|&at| (&gathered.columns[at], gathered.rows[0][at].number.is_some()));
    blocks.heading(&format!("\n{}", header(names.collect())));
    let written = |cell: &Cell| match cell.number {
        Some(_) => cell.text.clone(),
        None if cell.has_links() => references(&spans::items(cell)),
        None => cell.text.lines().map(prose).join("<br>"),
    };
    gathered.rows.iter().for_each(|row| blocks.entry(&line(columns.iter().map(|&at| written(&row[at])))));
}

fn figures(blocks: &mut Blocks, gathered: &Gathered) {
    for row in &gathered.rows {
        let lines = gathered.figures(row).map(|(name, cell)| format!("- {}: {}\n", prose(&name), prose(&cell.text)));
        blocks.entry(&format!("\n{}", lines.collect::<String>()));
    }
}

fn bullets(blocks: &mut Blocks, list: &List) {
    for (heading, rows) in list.groups() {
        blocks.heading(&if heading.is_empty() { "\n".to_owned() } else { format!("\n### {}\n\n", prose(&heading)) });
        rows.iter().for_each(|row| blocks.entry(&bullet(&list.item(row))));
    }
}

/// The first line of the text has the links, and each further line is a bullet under it.
fn bullet(item: &Item) -> String {
    let mut lines = item.text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut words = Vec::from_iter(item.marks.iter().chain(&item.flags).map(|it| format!("**\\[{}\\]**", prose(it))));
    words.extend((!item.prefix.is_empty()).then(|| format!("{}:", prose(item.prefix))));
    words.extend(lines.next().map(prose));
    words.extend((!item.refs.is_empty()).then(|| format!("({})", references(&item.refs))));
    words.extend((!item.details.is_empty()).then(|| format!("— {}", prose(&item.details.join(" · ")))));
    let further = lines.map(|line| format!("  - {}\n", prose(line.strip_prefix("- ").unwrap_or(line))));
    format!("- {}\n{}", words.join(" "), further.collect::<String>())
}
