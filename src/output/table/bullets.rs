//! A document's list of changes on the terminal: each a sentence, with its details and its address under it.

use std::io::{self, Write};

use anstyle::Style;

use super::Look;
use super::line::{FAINT, Line, NAME, PLAIN};
use super::wrap::wrap;
use crate::output::gathered::Part;
use crate::output::list::{Item, List};
use crate::output::{RowWriter, Section};
use crate::value::Value;

const INDENT: usize = 2;

pub struct Bullets<W> {
    out: W,
    look: Look,
    part: Part,
}

impl<W: Write> Bullets<W> {
    pub fn new(out: W, section: &Section, columns: &[String], look: Look) -> Self {
        Self { out, look, part: Part::new(section, columns) }
    }
}

impl<W: Write> RowWriter<W> for Bullets<W> {
    fn row(&mut self, cells: &[Value<'_>]) -> io::Result<()> {
        self.part.push(cells)
    }

    fn finish(mut self: Box<Self>) -> io::Result<W> {
        let Some(list) = List::of(&self.part) else { return Ok(self.out) };
        let mut page = String::new();
        for group in list.groups() {
            if !group.heading.is_empty() {
                put(&mut page, self.look, "", &group.heading, NAME);
                page.push('\n');
            }
            for row in group.rows {
                bullet(&mut page, self.look, &list.item(row));
                page.push('\n');
            }
        }
        page.pop();
        self.out.write_all(page.as_bytes())?;
        Ok(self.out)
    }
}

fn bullet(page: &mut String, look: Look, item: &Item) {
    let badges: String = item.marks.iter().chain(&item.flags).map(|badge| format!("[{badge}] ")).collect();
    let colon = if item.prefix.is_empty() { "" } else { ": " };
    put(page, look, "•", &format!("{badges}{}{colon}{}", item.prefix, item.text), PLAIN);
    let refs = item.refs.iter().map(|span| span.href.unwrap_or(span.text));
    let details: Vec<&str> = item.details.iter().map(String::as_str).chain(refs).collect();
    put(page, look, " ", &details.join(" · "), FAINT);
}

/// Wrapped text, indented behind `mark` if there is one.
fn put(page: &mut String, look: Look, mark: &str, text: &str, style: Style) {
    let (screen, indent) = (look.width.unwrap_or(usize::MAX), if mark.is_empty() { 0 } else { INDENT });
    let room = screen.saturating_sub(indent).max(1);
    for (index, text) in wrap(text, room, room).iter().enumerate() {
        let mut line = Line::new(look.colour);
        line.put(0, 0, if index == 0 { mark.trim() } else { "" }, FAINT);
        line.put(indent, 1, text, style);
        line.end_in(page);
    }
}
