//! Plain text: GNU NEWS, CPAN Changes, nginx's and Redis' notes, and the bodies of Debian stanzas.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::indented::Builder;
use super::inline::{self, Piece};
use super::{Block, BlockKind, Rich, Target};
use crate::error::Result;
use crate::parse::text::{Line, is_number, lines};
use crate::parse::title;

const BULLETS: &[&str] = &["*)", "--", "**", "*", "-", "+", "o", ".", "•", "·", "–", "—", "・", "◦", "▪"];
const RELEASE_LEVEL: u8 = 1;
const SECTION_LEVEL: u8 = 2;

/// The Markdown that people also type in plain files, and `[3]` for a link listed further down.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    inline::pattern(
        r"`(?<code>[^`'\n]+)`|\*\*(?<em>[^*\n]+)\*\*|\[(?<label>[^\[\]]+)\]\((?<url>https?:[^() \n]+)\)| \[(?<note>[0-9]+)\]",
    )
});

/// The text after a list marker at the start of `content`.
pub fn bullet(content: &str) -> Option<&str> {
    let digits = content.bytes().take_while(u8::is_ascii_digit).count();
    let after_number = content[digits..].strip_prefix(['.', ')']).filter(|_| (1..=2).contains(&digits));
    let after_marker = after_number.or_else(|| BULLETS.iter().find_map(|marker| content.strip_prefix(marker)))?;
    after_marker.strip_prefix([' ', '\t']).or_else(|| content.strip_prefix(['・', '•']))
}

/// The sign that a rule or an underline is made of.
pub fn rule_sign(line: &str) -> Option<char> {
    let line = line.trim();
    let sign = line.chars().next().filter(|sign| "=-~^*+#_\"'`.:".contains(*sign))?;
    (line.len() >= 3 && line.chars().all(|c| c == sign)).then_some(sign)
}

pub fn read(text: &str, release_line: Option<&Regex>) -> Result<Vec<Block>> {
    let is_release = |line: &str| release_line.map_or_else(|| title::is_release_line(line), |own| own.is_match(line));
    read_lines(text, &lines(text).collect::<Vec<_>>(), &is_release)
}

/// Reads a stretch of `source` that holds no release heading.
pub fn read_body(source: &str, range: Range<usize>) -> Result<Vec<Block>> {
    let lines: Vec<Line> =
        lines(&source[range.clone()]).map(|line| Line { start: line.start + range.start, ..line }).collect();
    read_lines(source, &lines, &|_| false)
}

fn read_lines<'a>(source: &'a str, lines: &[Line<'a>], is_release: &dyn Fn(&str) -> bool) -> Result<Vec<Block>> {
    let notes: FxHashMap<&str, &str> = lines.iter().filter_map(|line| footnote(line.content())).collect();
    let mut builder = Builder::new(source, move |text| read_inline(text, &notes));
    // Where the text starts in lists whose items are led by issue numbers and have no bullet.
    let mut numbered_column = None;
    // Emacs outlines use `*` for releases and `**` for their sections.
    let mut is_outline = false;
    let mut in_sentence = false;
    for (index, &line) in lines.iter().enumerate() {
        let (content, indent) = (line.content(), line.indent());
        let next = lines.get(index + 1).filter(|next| !next.is_blank());
        let is_underlined = indent < 4 && next.is_some_and(|next| is_underline(next.content(), content));
        let was_in_sentence = std::mem::take(&mut in_sentence);
        if content.is_empty() || footnote(content).is_some() {
            builder.end_paragraph();
        } else if rule_sign(content).is_some() {
            builder.close_items_from(indent);
        } else if let Some(words) =
            decorated(line).or_else(|| (is_underlined && bullet(content).is_none()).then_some(content))
        {
            builder.heading(if title::parse(words).is_some() { RELEASE_LEVEL } else { SECTION_LEVEL }, line, words);
        } else if let Some(words) = bullet(content) {
            if indent == 0
                && is_release(words)
                && (words.len() > 12 || leads_a_list(&lines[index + 1..]))
                && title::may_follow_a_bullet(words)
            {
                is_outline = content.starts_with("* ");
                builder.standalone(BlockKind::Paragraph, line, words);
            } else if is_outline
                && content.starts_with("** ")
                && next.is_none()
                && words.len() < 40
                && !words.ends_with('.')
            {
                builder.heading(SECTION_LEVEL, line, words);
            } else {
                builder.item(indent, line, words)?;
            }
        } else if !was_in_sentence
            && (indent == 0 || (indent < 4 && index > 0 && lines[index - 1].is_blank()))
            && is_release(content)
        {
            builder.standalone(BlockKind::Paragraph, line, content);
            numbered_column = None;
        } else if let Some(column) = numbered_item_column(line).or(numbered_column.filter(|&column| column == indent)) {
            numbered_column = Some(column);
            builder.item(column.saturating_sub(2), line, content)?;
        } else {
            in_sentence = indent == 0 && content.len() > 50 && !content.ends_with(['.', ')']);
            builder.text(line);
        }
    }
    Ok(builder.finish())
}

/// A long rule under a line of another length parts two blocks instead.
fn is_underline(rule: &str, title: &str) -> bool {
    rule_sign(rule).is_some() && (rule.len().abs_diff(title.chars().count()) <= 8 || title::is_release_line(title))
}

/// `## Title`, `=== Title ===` or `--- Title ---`.
fn decorated(line: Line<'_>) -> Option<&str> {
    let content = line.content();
    let sign = content.chars().next().filter(|sign| "#=-*".contains(*sign) && line.indent() < 2)?;
    let words = content.trim_matches(sign);
    let is_closed = content.ends_with(sign) && content.len() - words.len() >= 4;
    let is_open = match sign {
        '#' | '=' => words.starts_with(' ') && (content[1..].starts_with(sign) || title::is_release_line(words.trim())),
        _ => false,
    };
    Some(words.trim()).filter(|words| (is_closed || is_open) && words.contains(char::is_alphanumeric))
}

fn leads_a_list(following: &[Line]) -> bool {
    following.iter().find(|line| !line.is_blank()).is_some_and(|line| line.indent() > 0 || line.text.starts_with("** "))
}

/// For `  #12 #13  Text`, the column of `Text`.
fn numbered_item_column(line: Line) -> Option<usize> {
    let (numbers, _) = line.content().split_once("  ")?;
    let is_numbered = numbers.split(' ').all(|number| number.strip_prefix('#').is_some_and(is_number));
    is_numbered.then(|| line.indent() + numbers.len() + 2)
}

/// `[3] = https://…` or `[3]: https://…`.
fn footnote(content: &str) -> Option<(&str, &str)> {
    let (label, rest) = content.strip_prefix('[')?.split_once(']')?;
    Some((label, rest.trim_start_matches([' ', '=', ':'])))
        .filter(|(_, url)| url.starts_with("http") && !url.contains(' '))
}

fn read_inline(text: &str, notes: &FxHashMap<&str, &str>) -> Rich {
    if memchr::memchr3(b'`', b'*', b'[', text.as_bytes()).is_none() {
        return Rich::plain(text);
    }
    inline::read(text, &MARKUP, |found| match inline::group(found, &["note"]).map(|label| notes.get(label)) {
        Some(Some(url)) => Piece::Link(found[0].to_owned(), Target::Url((*url).to_owned())),
        Some(None) => Piece::Text(found.get_match().as_str()),
        None => inline::common_piece(found),
    })
}
