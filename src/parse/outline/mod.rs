//! Markup readers. Each gives only an outline: headings, list items, paragraphs, tables and code.

mod asciidoc;
mod block;
mod clues;
mod indented;
mod inline;
mod markdown;
mod org;
mod plain;
mod rdoc;
mod rich;
mod rst;
mod signs;

use std::borrow::Cow;

pub use self::block::{Block, BlockKind, Outline};
pub use self::clues::Clues;
pub use self::plain::read_body as read_plain_body;
pub use self::rich::{Link, Rich, Target};
use crate::error::Result;

#[derive(Debug, Clone, Copy)]
pub enum Markup {
    Markdown,
    Rst,
    Asciidoc,
    Rdoc,
    Org,
    Plain,
}

pub fn read<'a>(text: &'a str, markup: Markup, clues: &dyn Clues) -> Result<Outline<'a>> {
    let blocks = match markup {
        Markup::Markdown => return markdown::read(text, clues),
        Markup::Rst => rst::read(text, clues),
        Markup::Asciidoc => asciidoc::read(text),
        Markup::Rdoc => rdoc::read(text),
        Markup::Org => org::read(text),
        Markup::Plain => plain::read(text, clues),
    }?;
    Ok(Outline { source: Cow::Borrowed(text), blocks, warnings: Vec::new() })
}
