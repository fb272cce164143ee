//! Markdown, through a CommonMark parser.

mod events;
mod html;
mod repair;

use self::events::LinkTargets;
use super::{Block, BlockKind, Outline, Titles};
use crate::error::Result;
use crate::model::Warning;
use crate::parse::limits::check_markup;
use crate::parse::text::{LineNumbers, lines};

/// In bytes. The parser's tree takes up to thirty times the text's size, and that of so much stays in the cache.
const WINDOW: usize = 1 << 16;

pub fn read(text: &str, titles: Titles) -> Result<Outline<'static>> {
    let mut source = repair::repair(text, titles);
    let (mut blocks, mut warning) = (read_in_windows(&source, WINDOW)?, None);
    if let Some(code) = blocks.last().filter(|block| block.kind == BlockKind::Verbatim).map(|it| it.range.clone())
        && repair::is_runaway_code(&source[code.clone()], titles)
    {
        let message = "this code block is never closed; what follows is read as text";
        warning = Some(Warning::at(LineNumbers::of(&source).at(code.start), message));
        let after_the_fence = source[code.start..].trim_start_matches(|c| c != '\n');
        source = repair::repair(&[&source[..code.start], after_the_fence].concat(), titles);
        blocks = read_in_windows(&source, WINDOW)?;
    }
    Ok(Outline { source: source.into(), blocks, warning })
}

fn read_in_windows(source: &str, usual_length: usize) -> Result<Vec<Block>> {
    let is_cut = source.len() > usual_length;
    let targets = if is_cut && source.contains("]:") { link_targets(source) } else { LinkTargets::default() };
    let (mut blocks, mut start, mut length) = (Vec::new(), 0, usual_length);
    loop {
        let least = source.ceil_char_boundary(start + length);
        let window = start..source[least..].find('\n').map_or(source.len(), |at| least + at + 1);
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

/// The `[label]: url` lines of the whole text, since a link and its target may be in different windows.
fn link_targets(source: &str) -> LinkTargets<'_> {
    let mut targets = LinkTargets::default();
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
