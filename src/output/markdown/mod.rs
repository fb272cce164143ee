//! GitHub-flavoured Markdown. An ordinary result is a table; a document has headings, and its lists are bullets.

mod cut;
mod escape;

use std::io::Write;

use self::cut::Blocks;
use self::escape::{prose, push_cell};
use super::gathered::{Gathered, gather};
use super::list::{Item, List};
use super::presentation::Form;
use super::text::as_label;
use super::{Document, Options, ResultSet};
use crate::error::Result;
use crate::value::Value;

/// What `--max-bytes` leaves out is also said in `notices`.
pub fn write(out: &mut impl Write, mut document: Document, options: &Options, notices: &mut Vec<String>) -> Result<()> {
    let mut blocks = Blocks::default();
    if document.has_sections {
        blocks.text(format!("# {}\n", prose(document.heading())));
        document.notes.iter().for_each(|note| blocks.text(quote(note)));
        gather(&mut document)?.iter().for_each(|gathered| section(&mut blocks, gathered));
    }
    for set in document.sets {
        match options.max_bytes {
            None => stream_table(out, set, !options.no_header)?,
            Some(_) => {
                let columns = Vec::from_iter(0..set.columns.len());
                table(&mut blocks, &Gathered::of(set)?, &columns, !options.no_header);
            }
        }
    }
    Ok(out.write_all(blocks.within(options.max_bytes, notices).as_bytes())?)
}

fn stream_table(out: &mut impl Write, mut set: ResultSet, has_header: bool) -> Result<()> {
    if has_header {
        let is_numeric = |column: usize| set.first_row.as_ref().is_some_and(|row| row[column].number().is_some());
        out.write_all(header(&set.columns, is_numeric).as_bytes())?;
    }
    set.rows.try_for_each(|row| Ok(out.write_all(line(row?.iter().map(Value::text)).as_bytes())?))
}

fn header(names: &[String], is_numeric: impl Fn(usize) -> bool) -> String {
    line(names) + &line((0..names.len()).map(|column| if is_numeric(column) { "--:" } else { "---" }))
}

fn line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut line = String::new();
    for cell in cells {
        line.push_str("| ");
        push_cell(&mut line, cell.as_ref());
        line.push(' ');
    }
    line + "|\n"
}

fn quote(note: &str) -> String {
    format!("\n> {}\n", prose(note))
}

fn section(blocks: &mut Blocks, gathered: &Gathered) {
    let title = prose(gathered.section.heading());
    blocks.begin_section(&title);
    blocks.heading(format!("\n## {title}\n"));
    if !gathered.section.description.is_empty() && !gathered.rows.is_empty() {
        blocks.heading(format!("\n{}\n", prose(&gathered.section.description)));
    }
    gathered.notes.iter().for_each(|note| blocks.text(quote(note)));
    match (gathered.section.presentation.form, List::of(gathered)) {
        _ if gathered.rows.is_empty() && gathered.notes.is_empty() => {
            blocks.text(format!("\n{}\n", super::NOTHING_HERE))
        }
        _ if gathered.rows.is_empty() => {}
        (Some(Form::List), Some(list)) => bullets(blocks, &list),
        (Some(Form::Figures), _) => figures(blocks, gathered),
        _ => {
            blocks.heading("\n".to_owned());
            table(blocks, gathered, &gathered.shown_columns(), true);
        }
    }
}

fn table(blocks: &mut Blocks, gathered: &Gathered, columns: &[usize], has_header: bool) {
    if has_header {
        let names: Vec<String> = columns.iter().map(|&column| gathered.columns[column].clone()).collect();
        let header = header(&names, |at| gathered.cells(columns[at]).next().is_some_and(|cell| cell.number.is_some()));
        if gathered.rows.is_empty() { blocks.text(header) } else { blocks.heading(header) }
    }
    gathered.rows.iter().for_each(|row| blocks.entry(line(columns.iter().map(|&column| &row[column].text))));
}

fn figures(blocks: &mut Blocks, gathered: &Gathered) {
    for row in &gathered.rows {
        let filled = gathered.columns.iter().zip(row).filter(|(_, cell)| !cell.text.is_empty());
        let lines = filled.map(|(name, cell)| format!("- {}: {}\n", prose(&as_label(name)), prose(&cell.text)));
        blocks.entry("\n".to_owned() + &lines.collect::<String>());
    }
}

fn bullets(blocks: &mut Blocks, list: &List) {
    for group in list.groups() {
        blocks.heading(if group.heading.is_empty() {
            "\n".to_owned()
        } else {
            format!("\n### {}\n\n", prose(&group.heading))
        });
        group.rows.iter().for_each(|row| blocks.entry(bullet(&list.item(row))));
    }
}

/// The first line of the text has the links, and each further line is a bullet under it.
fn bullet(item: &Item) -> String {
    let mut lines = item.text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut words: Vec<String> =
        item.marks.iter().chain(&item.flags).map(|badge| format!("**\\[{}\\]**", prose(badge))).collect();
    words.extend((!item.prefix.is_empty()).then(|| format!("{}:", prose(item.prefix))));
    words.extend(lines.next().map(prose));
    if !item.refs.is_empty() {
        let refs = item
            .refs
            .iter()
            .map(|span| span.href.map_or_else(|| prose(span.text), |href| escape::link(span.text, href)));
        words.push(format!("({})", refs.collect::<Vec<_>>().join(", ")));
    }
    if !item.details.is_empty() {
        words.push(format!("— {}", prose(&item.details.join(" · "))));
    }
    let further = lines.map(|line| format!("  - {}\n", prose(line.strip_prefix("- ").unwrap_or(line))));
    format!("- {}\n{}", words.join(" "), further.collect::<String>())
}
