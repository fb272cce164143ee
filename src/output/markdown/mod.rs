//! GitHub-flavoured Markdown. An ordinary result is a table; a document has headings, and its lists are bullets.

mod cut;
mod escape;
mod table;

use super::gathered::{Gathered, Part};
use super::list::{Item, List};
use super::presentation::Form;
use super::text::as_label;
use cut::Blocks;
use escape::prose;
pub use table::Table;

/// With `max_bytes`, what was left out is also said in `notices`.
pub fn render(gathered: &Gathered, has_header: bool, max_bytes: Option<usize>, notices: &mut Vec<String>) -> String {
    let mut blocks = Blocks::default();
    if gathered.document.has_sections {
        blocks.text("# ".to_owned() + &prose(gathered.document.heading()) + "\n");
        gathered.notes.iter().for_each(|note| blocks.text(quote(note)));
        gathered.shown_parts().for_each(|part| section(&mut blocks, part));
    } else {
        gathered
            .parts
            .iter()
            .for_each(|part| rows(&mut blocks, part, &Vec::from_iter(0..part.columns.len()), has_header));
    }
    blocks.within(max_bytes, notices)
}

fn quote(note: &str) -> String {
    format!("\n> {}\n", prose(note))
}

fn section(blocks: &mut Blocks, part: &Part) {
    let title = prose(part.section.heading());
    blocks.begin_section(&title);
    blocks.heading(format!("\n## {title}\n"));
    if !part.section.description.is_empty() && !part.rows.is_empty() {
        blocks.heading(format!("\n{}\n", prose(&part.section.description)));
    }
    part.notes.iter().for_each(|note| blocks.text(quote(note)));
    match (part.section.presentation.form, List::of(part)) {
        _ if part.rows.is_empty() && part.notes.is_empty() => blocks.text(format!("\n{}\n", super::NOTHING_HERE)),
        _ if part.rows.is_empty() => {}
        (Some(Form::List), Some(list)) => bullets(blocks, &list),
        (Some(Form::Figures), _) => figures(blocks, part),
        _ => {
            blocks.heading("\n".to_owned());
            rows(blocks, part, &part.shown_columns(), true);
        }
    }
}

fn rows(blocks: &mut Blocks, part: &Part, columns: &[usize], has_header: bool) {
    if has_header {
        let names: Vec<String> = columns.iter().map(|&column| part.columns[column].clone()).collect();
        let header =
            table::header(&names, |at| part.cells(columns[at]).next().is_some_and(|cell| cell.number.is_some()));
        if part.rows.is_empty() { blocks.text(header) } else { blocks.heading(header) }
    }
    part.rows.iter().for_each(|row| blocks.entry(table::line(columns.iter().map(|&column| &row[column].text))));
}

fn figures(blocks: &mut Blocks, part: &Part) {
    for row in &part.rows {
        let filled = part.columns.iter().zip(row).filter(|(_, cell)| !cell.text.is_empty());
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
