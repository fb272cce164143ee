//! AsciiDoc.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::indented::Builder;
use super::plain::{bullet, rule_sign};
use super::rdoc::equals_heading;
use super::{Block, BlockKind, inline};
use crate::error::Result;
use crate::parse::text::{Line, lines};

/// Bullets nest by their length and not by indentation; this turns a length into a column.
const COLUMNS_A_LEVEL: usize = 2;

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    inline::pattern(concat!(
        r"`\+?(?<code>[^`]+?)\+?`|(?:link:)?(?<url>https?://[^\[ \n]+)\[(?<label>[^\]^]*)\^?\]",
        r"|(?:link|xref):(?<url2>[^\[ \n]+)\[(?<label2>[^\]]*)\]|(?:icon|image):[^\[ \n]+\[[^\]]*\]|\[\[[^\]]+\]\]",
        r"|\*\*?(?<em>[^*` \n][^*`]*)\*\*?|_(?<em2>[^_` \n][^_`]*)_",
    ))
});
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| inline::pattern(r"\{([A-Za-z0-9_-]+)\}"));
/// A longer value is no URL or name, and expanding it everywhere would multiply the file.
const MAX_ATTRIBUTE_LENGTH: usize = 200;

pub fn read(text: &str) -> Result<Vec<Block>> {
    let mut attributes: FxHashMap<&str, String> = FxHashMap::default();
    for (name, value) in lines(text).filter_map(|line| attribute(line.text)) {
        let value = expand(value, &attributes);
        if value.len() <= MAX_ATTRIBUTE_LENGTH {
            attributes.entry(name).or_insert(value);
        }
    }
    let mut builder =
        Builder::new(text, move |text| inline::read(&expand(text, &attributes), &MARKUP, inline::common_piece));
    let mut open_block: Option<&str> = None;
    let mut is_attached = false;
    for line in lines(text) {
        let content = line.content();
        if let Some(delimiter) = open_block {
            if content == delimiter {
                open_block = None;
                builder.end_paragraph();
            } else if !delimiter.starts_with('/') {
                builder.verbatim(line);
            }
        } else if ["----", "....", "////", "```", "|==="].iter().any(|start| content.starts_with(start)) {
            open_block = Some(if content.starts_with('`') { "```" } else { content });
        } else if content.is_empty() || content == "+" || rule_sign(content).is_some() {
            is_attached = content == "+";
            builder.end_paragraph();
        } else if is_instruction(line) {
            continue;
        } else if let Some((level, title)) = equals_heading(line) {
            builder.heading(level, line, title);
        } else if let Some((depth, words)) = list_item(content) {
            builder.item(depth * COLUMNS_A_LEVEL, line, words)?;
        } else if let Some(label) = content.strip_suffix("::").or_else(|| block_title(content)) {
            builder.standalone(BlockKind::Paragraph, line, &format!("{label}:"));
        } else {
            builder.continue_item(line, is_attached);
        }
    }
    Ok(builder.finish())
}

/// `:name: value`
fn attribute(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    (!name.contains(' ')).then_some((name, value.trim()))
}

fn expand(text: &str, attributes: &FxHashMap<&str, String>) -> String {
    ATTRIBUTE
        .replace_all(text, |found: &regex::Captures| {
            attributes.get(&found[1]).map_or(&found[0], |value| value).to_owned()
        })
        .into_owned()
}

/// Comments, attributes, anchors and preprocessor lines.
fn is_instruction(line: Line) -> bool {
    let is_directive = ["ifdef::", "ifndef::", "ifeval::", "endif::", "include::", "toc::"]
        .iter()
        .any(|name| line.text.starts_with(name));
    is_directive
        || line.text.starts_with("//")
        || attribute(line.text).is_some()
        || (line.text.starts_with('[') && line.content().ends_with(']'))
}

fn list_item(content: &str) -> Option<(usize, &str)> {
    let words = content.trim_start_matches(['*', '.']);
    match content.len() - words.len() {
        0 => bullet(content).map(|words| (1, words)),
        depth => words.strip_prefix(' ').map(|words| (depth, words)),
    }
}

/// `.Bug fixes`
fn block_title(content: &str) -> Option<&str> {
    content.strip_prefix('.').filter(|title| title.starts_with(char::is_uppercase) && title.len() < 40)
}
