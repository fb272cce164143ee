//! What is refused because reading it would take far more memory than any real changelog does.

use std::ops::Range;

use super::text::{LineNumbers, lines};
use crate::error::{Error, Result};

/// Real changelogs stay below ten.
const MAX_NESTING: usize = 100;
/// Generous, since tags within comments count too.
const MAX_XML_NESTING: usize = 200;
pub const MAX_XML_NODES: u32 = 2_000_000;
const MAX_LINES: usize = 1_000_000;
const MAX_LINE_MIB: usize = 8;
/// Each of these costs the Markdown parser about a hundred bytes.
const MARKUP_SIGNS: &[u8] = b"*_`[]<>&\\!|";
const MAX_MARKUP_SIGNS: usize = 2_000_000;

pub fn check_lines(text: &str) -> Result<()> {
    // A shorter text is within both limits.
    for (index, line) in lines(text).enumerate().take_while(|_| text.len() > MAX_LINES) {
        if line.text.len() > MAX_LINE_MIB << 20 {
            return refuse(text, line.start, format!("this line is longer than the limit of {MAX_LINE_MIB} MiB"));
        }
        if index >= MAX_LINES && !line.is_blank() {
            let message = format!("longer than the limit of {MAX_LINES} lines; split it between two releases");
            return Err(Error::failed(message));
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
    let limit = format!("the limit of {MAX_MARKUP_SIGNS} markup signs");
    refuse(text, window.start, format!("the text from here on has more than {limit} in one piece"))
}

/// For a list item at `offset` that has so many around it.
pub fn check_nesting(depth: usize, text: &str, offset: usize) -> Result<()> {
    if depth < MAX_NESTING {
        return Ok(());
    }
    refuse(text, offset, format!("list nesting is deeper than the limit of {MAX_NESTING} levels"))
}

/// The XML parser calls itself for each level, so a deep file would overflow the stack.
pub fn check_xml_nesting(text: &str) -> Result<()> {
    let mut depth: usize = 0;
    for (at, _) in text.match_indices('<') {
        let tag = text[at + 1..].split(['<', '>']).next().unwrap_or_default();
        let opens = !tag.starts_with(['!', '?']) && !tag.ends_with('/');
        depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(opens) };
        if depth > MAX_XML_NESTING {
            return refuse(text, at, format!("elements nest deeper than the limit of {MAX_XML_NESTING} levels"));
        }
    }
    Ok(())
}

fn refuse(text: &str, offset: usize, message: String) -> Result<()> {
    Err(Error::failed(message).on_line(LineNumbers::of(text).at(offset) as usize))
}
