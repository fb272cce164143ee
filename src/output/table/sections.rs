//! A document on the terminal: its sections in turn, with changes as bullets.

use std::io::Write;

use super::pen::{FAINT, HEADING, NAME, PLAIN, Pen};
use super::wrap::wrap;
use super::{Look, SAMPLE_ROWS, write_table};
use crate::error::Result;
use crate::output::cell::width;
use crate::output::gathered::Gathered;
use crate::output::list::{Item, List};
use crate::output::presentation::{Form, Role};
use crate::output::{Document, NOTHING_HERE, ResultSet};

const BULLET: &str = "• ";

pub fn write(out: &mut impl Write, document: Document, look: Look) -> Result<()> {
    let mut pen = Pen::new(look);
    pen.paragraph(0, &document.title, NAME);
    pen.paragraph(0, &"═".repeat(width(&document.title).min(pen.screen)), FAINT);
    for (index, mut set) in document.sets.into_iter().filter(ResultSet::is_worth_showing).enumerate() {
        if index > 0 || !document.title.is_empty() {
            pen.end_line();
        }
        pen.paragraph(0, &format!("▌ {}", set.section.heading()), HEADING);
        pen.paragraph(0, &set.section.description, FAINT);
        pen.end_line();
        let (notes, has_rows) = (std::mem::take(&mut set.notes), set.first_row.is_some());
        let presentation = &set.section.presentation;
        if presentation.form == Some(Form::List) && !presentation.columns_with(Role::Text, &set.columns).is_empty() {
            List::of(&Gathered::of(set)?).inspect(|list| bullets(&mut pen, list));
        } else if has_rows {
            pen.flush_to(out)?;
            write_table(out, set, look, SAMPLE_ROWS)?;
        }
        match (has_rows, notes.is_empty()) {
            (true, false) => pen.end_line(),
            (false, true) => pen.paragraph(0, NOTHING_HERE, PLAIN),
            _ => {}
        }
        notes.iter().for_each(|note| pen.paragraph(0, note, PLAIN));
    }
    Ok(pen.flush_to(out)?)
}

fn bullets(pen: &mut Pen, list: &List) {
    for (number, (heading, rows)) in list.groups().enumerate() {
        if number > 0 {
            pen.end_line();
        }
        pen.paragraph(0, &heading, NAME);
        for (index, row) in rows.iter().enumerate() {
            if index > 0 || !heading.is_empty() {
                pen.end_line();
            }
            bullet(pen, &list.item(row));
        }
    }
}

/// The sentence, with its details and its address under it.
fn bullet(pen: &mut Pen, item: &Item) {
    let badges: String = item.marks.iter().chain(&item.flags).map(|badge| format!("[{badge}] ")).collect();
    let colon = if item.prefix.is_empty() { "" } else { ": " };
    let (indent, sentence) = (width(BULLET), format!("{badges}{}{colon}{}\n", item.prefix, item.text));
    pen.put(0, 0, BULLET.trim(), FAINT);
    for line in wrap(&sentence, pen.room_after(indent), pen.room_after(indent)) {
        pen.put(indent, 1, &line, PLAIN);
        pen.end_line();
    }
    let refs = item.refs.iter().map(|span| span.href.unwrap_or(span.text));
    let details: Vec<&str> = item.details.iter().map(String::as_str).chain(refs).collect();
    pen.paragraph(indent, &details.join(" · "), FAINT);
}
