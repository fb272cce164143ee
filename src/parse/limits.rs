//! What is refused because reading it would take far more memory than any real changelog does.

use std::ops::Range;

use super::text::{LineNumbers, lines};
use crate::error::{Error, Result};

/// Real changelogs stay below ten.
pub const MAX_NESTING: usize = 100;
/// Generous, since tags within comments count too.
const MAX_XML_NESTING: usize = 200;
pub const MAX_XML_NODES: u32 = 2_000_000;
const MAX_LINES: usize = 1_000_000;
const MAX_LINE_MIB: usize = 8;
/// Each of these costs the Markdown parser about a hundred bytes.
const MARKUP_SIGNS: &[u8] = b"*_`[]<>&\\!|";
const MAX_MARKUP_SIGNS: usize = 2_000_000;

pub fn check_lines(text: &str) -> Result<()> {
    for (number, line) in (1..).zip(lines(text)) {
        if line.text.len() > MAX_LINE_MIB << 20 {
            return Err(
                Error::failed(format!("this line is longer than the limit of {MAX_LINE_MIB} MiB")).on_line(number)
            );
        }
        if number > MAX_LINES && !line.is_blank() {
            return Err(Error::failed(format!(
                "longer than the limit of {MAX_LINES} lines; split it between two releases"
            )));
        }
    }
    Ok(())
}

/// `window` is a stretch of Markdown that has to be parsed in one piece.
pub fn check_markup(text: &str, window: Range<usize>) -> Result<()> {
    let mut signs = text[window.clone()].bytes().filter(|byte| MARKUP_SIGNS.contains(byte));
    if window.len() <= MAX_MARKUP_SIGNS || signs.nth(MAX_MARKUP_SIGNS).is_none() {
        return Ok(());
    }
    let message =
        format!("the text from here on has more than the limit of {MAX_MARKUP_SIGNS} markup signs in one piece");
    Err(Error::failed(message).on_line(LineNumbers::of(text).at(window.start) as usize))
}

/// The XML parser calls itself for each level, so a deep file would overflow the stack.
pub fn check_xml_nesting(text: &str) -> Result<()> {
    let mut depth: usize = 0;
    for (at, _) in text.match_indices('<') {
        let tag = text[at + 1..].split(['<', '>']).next().unwrap_or_default();
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['!', '?']) && !tag.ends_with('/') {
            depth += 1;
        }
        if depth > MAX_XML_NESTING {
            let message = format!("elements nest deeper than the limit of {MAX_XML_NESTING} levels");
            return Err(Error::failed(message).on_line(LineNumbers::of(text).at(at) as usize));
        }
    }
    Ok(())
}

pub fn too_deep(text: &str, offset: usize) -> Error {
    Error::failed(format!("list nesting is deeper than the limit of {MAX_NESTING} levels"))
        .on_line(LineNumbers::of(text).at(offset) as usize)
}
