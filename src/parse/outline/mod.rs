//! Markup readers. Each gives only an outline: headings, list items, paragraphs and code.

mod asciidoc;
mod block;
mod indented;
mod inline;
mod markdown;
mod org;
mod plain;
mod rdoc;
mod rich;
mod rst;
mod signs;
mod titles;

use std::borrow::Cow;

pub use self::block::{Block, BlockKind};
pub use self::plain::read as read_plain;
pub use self::rich::{Link, Rich, Target};
pub use self::signs::rule_sign;
pub use self::titles::{Titles, is_dated_version};
use super::Format;
use crate::error::Result;
use crate::model::Warning;

pub struct Outline<'a> {
    /// The text that was read, with the same lines as the file.
    pub source: Cow<'a, str>,
    pub blocks: Vec<Block>,
    pub warning: Option<Warning>,
}

pub fn read<'a>(text: &'a str, format: Format, titles: Titles) -> Result<Outline<'a>> {
    let blocks = match format {
        Format::Markdown | Format::Relnotes | Format::Github => return markdown::read(text, titles),
        Format::Rst => rst::read(text),
        Format::Asciidoc => asciidoc::read(text),
        Format::Rdoc => rdoc::read(text),
        Format::Org => org::read(text),
        Format::Text | Format::Debian | Format::Rpm | Format::Xml => plain::read(text, 0..text.len(), titles),
    }?;
    Ok(Outline { source: Cow::Borrowed(text), blocks, warning: None })
}
