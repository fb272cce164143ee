//! Markdown, through a CommonMark parser.

mod callout;
mod events;
mod html;
mod repair;
mod windows;

use super::{BlockKind, Clues, Outline};
use crate::error::Result;
use crate::model::Warning;
use crate::parse::text::LineNumbers;

pub fn read<'a>(text: &'a str, clues: &dyn Clues) -> Result<Outline<'a>> {
    let source = repair::repair(text, clues);
    let blocks = windows::read(&source)?;
    let last_code = blocks.last().filter(|block| block.kind == BlockKind::Verbatim).map(|block| block.range.clone());
    let Some((start, fence)) =
        last_code.and_then(|range| Some((range.start, repair::runaway_fence(&source[range], clues)?)))
    else {
        return Ok(Outline { source: source.into(), blocks, warnings: Vec::new() });
    };
    let warning = Warning::at(
        LineNumbers::of(&source).at(start),
        "this code block is never closed; what follows is read as text",
    );
    let source = [&source[..start], source[start + fence.len()..].trim_start_matches(|c| c != '\n')].concat();
    let source = repair::repair(&source, clues);
    Ok(Outline { blocks: windows::read(&source)?, source: source.into(), warnings: vec![warning] })
}
