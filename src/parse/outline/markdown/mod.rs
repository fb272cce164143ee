//! Markdown, through a CommonMark parser.

mod events;
mod html;
mod repair;
mod windows;

use super::{BlockKind, Outline, Titles};
use crate::error::Result;
use crate::model::Warning;
use crate::parse::text::LineNumbers;

pub fn read(text: &str, titles: Titles) -> Result<Outline<'static>> {
    let mut source = repair::repair(text, titles);
    let (mut blocks, mut warning) = (windows::read(&source)?, None);
    if let Some(code) = blocks.last().filter(|block| block.kind == BlockKind::Verbatim).map(|it| it.range.clone())
        && repair::is_runaway_code(&source[code.clone()], titles)
    {
        let message = "this code block is never closed; what follows is read as text";
        warning = Some(Warning::at(LineNumbers::of(&source).at(code.start), message));
        let after_the_fence = source[code.start..].trim_start_matches(|c| c != '\n');
        source = repair::repair(&[&source[..code.start], after_the_fence].concat(), titles);
        blocks = windows::read(&source)?;
    }
    Ok(Outline { source: source.into(), blocks, warning })
}
