//! The lines between the tables of a document.

use std::io::{self, Write};

use anstyle::Style;

use super::Look;
use super::cell::width;
use super::line::{FAINT, HEADING, Line, NAME, PLAIN};
use super::wrap::wrap;
use crate::output::text::printable;

pub fn title(out: &mut impl Write, look: Look, title: &str) -> io::Result<()> {
    paragraph(out, look, title, NAME)?;
    paragraph(out, look, &"═".repeat(width(title).min(look.width.unwrap_or(usize::MAX))), FAINT)
}

pub fn heading(out: &mut impl Write, look: Look, title: &str, description: &str) -> io::Result<()> {
    paragraph(out, look, &format!("▌ {title}"), HEADING)?;
    paragraph(out, look, &description.replace('\n', " "), FAINT)?;
    out.write_all(b"\n")
}

pub fn note(out: &mut impl Write, look: Look, note: &str) -> io::Result<()> {
    paragraph(out, look, note, PLAIN)
}

fn paragraph(out: &mut impl Write, look: Look, text: &str, style: Style) -> io::Result<()> {
    let screen = look.width.unwrap_or(usize::MAX);
    let mut page = String::new();
    for text in wrap(&printable(text), screen, screen) {
        let mut line = Line::new(look.colour);
        line.put(0, 0, &text, style);
        line.end_in(&mut page);
    }
    out.write_all(page.as_bytes())
}
