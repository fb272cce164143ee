//! AsciiDoc.

use rustc_hash::FxHashMap;

use super::indented::Builder;
use super::rdoc::equals_heading;
use super::signs::{bullet, rule_sign};
use super::{Block, BlockKind, inline};
use crate::error::Result;
use crate::parse::text::{Line, Pattern, lines, starts_with_one_of};

/// Bullets nest by their length as well as by indentation; this turns a length into a column.
const COLUMNS_A_LEVEL: usize = 2;

static MARKUP: Pattern = Pattern::new(concat!(
    r"`\+?(?<code>[^`]+?)\+?`|(?:link:)?(?<url>https?://[^\[ \n]+)\[(?<label>[^\]^]*)\^?\]",
    r"|(?:link|xref):(?<url2>[^\[ \n]+)\[(?<label2>[^\]]*)\]|(?:icon|image):[^\[ \n]+\[[^\]]*\]|\[\[[^\]]+\]\]",
    r"|\*\*?(?<em>[^*` \n][^*`]*)\*\*?|_(?<em2>[^_` \n][^_`]*)_",
));
static ATTRIBUTE: Pattern = Pattern::new(r"\{([A-Za-z0-9_-]+)\}");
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
    // The column of the open item's bullet, under which a paragraph may also be attached by setting it in.
    let mut bullet_column = None;
    let mut lines = lines(text).peekable();
    let mut follows_text = false;
    while let Some(line) = lines.next() {
        let content = line.content();
        let may_be_a_title = !std::mem::replace(&mut follows_text, !content.is_empty() && !is_instruction(line));
        if let Some(delimiter) = open_block {
            if content == delimiter {
                open_block = None;
                builder.end_paragraph();
            } else if !delimiter.starts_with('/') {
                builder.verbatim(line);
            }
        } else if starts_with_one_of(content, &["----", "....", "////", "```", "|==="]) {
            open_block = Some(if content.starts_with('`') { "```" } else { content });
        } else if content.is_empty() || content == "+" || rule_sign(content).is_some() {
            is_attached = content == "+";
            builder.end_paragraph();
        } else if is_instruction(line) {
            continue;
        } else if let Some((level, title)) = equals_heading(line) {
            builder.heading(level, line, title);
        } else if may_be_a_title && let Some(level) = lines.peek().and_then(|next| underline_level(line, *next)) {
            builder.heading(level, line, content);
            lines.next();
        } else if let Some((depth, words)) = list_item(content) {
            bullet_column = Some(line.indent());
            builder.item(line.indent() + depth * COLUMNS_A_LEVEL, line, words)?;
        } else if let Some(label) = content.strip_suffix("::").or_else(|| block_title(content)) {
            builder.standalone(BlockKind::Paragraph, line, &format!("{label}:"));
        } else {
            let is_in_the_item = is_attached || bullet_column.is_some_and(|column| line.indent() > column);
            builder.continue_at(line, if is_in_the_item { usize::MAX } else { 0 });
        }
    }
    Ok(builder.finish())
}

/// The level of a title in the older, two-line form. A line of dashes under other text opens a block of code.
fn underline_level(title: Line, underline: Line) -> Option<u8> {
    let (text, underline) = (title.content(), underline.content());
    let level = 1 + "=-~^+".find(rule_sign(underline)?)? as u8;
    let is_careless_fit = underline.len() > 4 && text.len() < 60 && !text.ends_with([':', '.']);
    let fits = underline.len().abs_diff(text.chars().count()) <= 2 || is_careless_fit;
    (title.indent() == 0 && list_item(text).is_none() && !text.starts_with('.') && fits).then_some(level)
}

/// `:name: value`
fn attribute(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    (!name.contains(' ')).then_some((name, value.trim()))
}

fn expand(text: &str, attributes: &FxHashMap<&str, String>) -> String {
    let value = |found: &regex::Captures| attributes.get(&found[1]).map_or(&found[0], |value| value).to_owned();
    ATTRIBUTE.replace_all(text, value).into_owned()
}

/// Comments, attributes, anchors and preprocessor lines.
fn is_instruction(line: Line) -> bool {
    starts_with_one_of(line.text, &["//", "ifdef::", "ifndef::", "ifeval::", "endif::", "include::", "toc::"])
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
