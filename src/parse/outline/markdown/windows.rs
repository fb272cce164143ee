//! Reads a long text a stretch at a time, because the parser's tree takes up to thirty times the text's size.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::events::{self, LinkTargets};
use crate::error::Result;
use crate::parse::limits::check_markup;
use crate::parse::outline::Block;
use crate::parse::text::lines;

/// In bytes. The tree of so much text stays in the processor's cache.
const WINDOW: usize = 1 << 16;

pub fn read(source: &str) -> Result<Vec<Block>> {
    read_in_windows(source, WINDOW)
}

fn read_in_windows(source: &str, usual_length: usize) -> Result<Vec<Block>> {
    let targets = if source.len() > usual_length { link_targets(source) } else { LinkTargets::default() };
    let (mut blocks, mut start, mut length) = (Vec::new(), 0, usual_length);
    loop {
        let window = whole_lines(source, start, length);
        check_markup(source, window.clone())?;
        let (mut found, last_start) = events::read(source, window.clone(), &targets)?;
        if window.end == source.len() {
            blocks.append(&mut found);
            return Ok(blocks);
        }
        // The last block may go on past the window, so the next window starts with it.
        let next = source[..last_start].rfind('\n').map_or(0, |at| at + 1);
        length = if next > start { usual_length } else { window.len() * 2 };
        found.retain(|block| block.range.end <= next);
        blocks.append(&mut found);
        start = next;
    }
}

fn whole_lines(source: &str, start: usize, length: usize) -> Range<usize> {
    let least = source.len().min(start + length);
    start..memchr::memchr(b'\n', &source.as_bytes()[least..]).map_or(source.len(), |at| least + at + 1)
}

/// The `[label]: url` lines of the whole text, since a link and its target may be in different windows.
fn link_targets(source: &str) -> LinkTargets<'_> {
    let mut targets = FxHashMap::default();
    let candidates = lines(source).filter_map(|line| line.text.trim_start().strip_prefix('[')?.split_once(']'));
    for (label, rest) in candidates {
        if let Some(url) = rest.strip_prefix(':').and_then(|rest| rest.split_whitespace().next()) {
            targets.entry(label.to_lowercase()).or_insert(url.trim_matches(['<', '>']));
        }
    }
    targets
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(blocks: &[Block]) -> String {
        let line = |block: &Block| {
            format!("{:?} {} {:?} [{}]", block.kind, block.range.start, block.rich, describe(&block.children))
        };
        blocks.iter().map(line).collect()
    }

    #[test]
    fn the_size_of_a_window_changes_nothing() {
        let release = "## 1.0\n\nSee [the guide].\n\n- One\n  more\n\n  - Inner\n- Two\n\n```\n# code\n\nend\n```\n\n\
                       | a | b |\n|---|---|\n| 1 | 2 |\n\n> Quoted\n>\n> - item\n\nTitle\n-----\n";
        let text = release.repeat(3) + "\n[The Guide]: https://example.org/guide\n";
        let outline = |length| describe(&read_in_windows(&text, length).unwrap());
        assert!(outline(text.len()).contains("example.org/guide"));
        for length in 1..100 {
            assert!(outline(length) == outline(text.len()), "{length}");
        }
    }
}
