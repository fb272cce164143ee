//! Plain text: GNU NEWS, CPAN Changes, nginx's and Redis' notes, and the bodies of Debian stanzas.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::indented::Builder;
use super::inline::{self, Piece};
use super::org::headline;
use super::signs::{
    Titles, bullet, is_dated_version, is_only_a_version, rule_sign, starts_with_a_label, starts_with_an_issue,
};
use super::{Block, BlockKind, Rich, Target};
use crate::error::Result;
use crate::parse::text::{Line, Pattern, is_number, lines};
use crate::parse::title;

const RELEASE_LEVEL: u8 = 1;
const SECTION_LEVEL: u8 = 2;
/// A line that says only this is the end of the title above it.
const SUBTITLE: &str = "release notes";
/// More lines between fences may be a whole changelog that was pasted as code.
const MAX_CODE_LINES: usize = 60;

/// The Markdown that people also type in plain files, and `[3]` for a link listed further down.
static MARKUP: Pattern = Pattern::new(
    r"``(?<code2>[^`\n]+)``|`(?<code>[^`'\n]+)`|\*\*(?<em>[^*\n]+)\*\*|\[(?<label>[^\[\]]+)\]\((?<url>https?:[^() \n]+)\)| \[(?<note>[0-9]+)\]",
);

/// Reads a stretch of `source`.
pub fn read(source: &str, range: Range<usize>, titles: Titles) -> Result<Vec<Block>> {
    let lines =
        Vec::from_iter(lines(&source[range.clone()]).map(|line| Line { start: line.start + range.start, ..line }));
    let notes: FxHashMap<&str, &str> = lines.iter().filter_map(|line| footnote(line.content())).collect();
    let builder = Builder::new(source, move |text| read_inline(text, &notes));
    let mut reader =
        Reader { builder, titles, numbered_column: None, is_outline: false, is_in_topic: false, is_in_sentence: false };
    let bullets = lines.iter().filter(|line| bullet(line.text).is_some());
    let versioned = bullets.clone().filter_map(|&line| versioned_bullet(line)).count();
    let are_bullets_releases = matches!(titles, Titles::Usual) && versioned > 1 && versioned * 3 > bullets.count() * 2;
    let mut index = 0;
    while let Some(&line) = lines.get(index) {
        let above = index.checked_sub(1).map(|above| lines[above]);
        if let Some(code) = fenced_code(&lines[index..]) {
            reader.builder.code(code.iter().copied());
            index += code.len() + 2;
        } else if let Some((version, words)) = versioned_bullet(line).filter(|_| are_bullets_releases) {
            reader.take_title(line, version);
            reader.builder.start_paragraph(line, words);
            index += 1;
        } else if let Some((title, count)) = reader.title_of_several_lines(above, &lines[index..]) {
            reader.take_title(line, &title);
            index += count;
        } else {
            reader.take(line, above, &lines[index + 1..])?;
            index += 1;
        }
    }
    Ok(reader.builder.finish())
}

struct Reader<'a> {
    builder: Builder<'a>,
    titles: Titles<'a>,
    /// Where the text starts in lists whose items are led by issue numbers and have no bullet.
    numbered_column: Option<usize>,
    /// Emacs outlines use `*` for releases, and more stars for each level below.
    is_outline: bool,
    /// Under an item of such an outline, whose text stands at the margin.
    is_in_topic: bool,
    /// The line above was wrapped, so this one goes on with its sentence.
    is_in_sentence: bool,
}

impl<'a> Reader<'a> {
    fn take(&mut self, line: Line<'a>, above: Option<Line>, below: &[Line]) -> Result<()> {
        let (content, indent) = (line.content(), line.indent());
        let was_in_sentence = std::mem::take(&mut self.is_in_sentence);
        if content.is_empty() || footnote(content).is_some() {
            self.builder.end_paragraph();
        } else if rule_sign(content).is_some() {
            self.builder.close_items_from(indent);
        } else if let Some((stars, words)) = self.topic(line) {
            self.take_topic(line, stars, words, below)?;
        } else if let Some(words) = self.decorated(line).or_else(|| self.underlined(line, below)) {
            self.is_in_topic = false;
            let level = if title::parse(words).is_some() { RELEASE_LEVEL } else { SECTION_LEVEL };
            self.builder.heading(level, line, words);
        } else if let Some(words) = bullet(content) {
            if indent == 0 && (words.len() > 12 || leads_a_list(below)) && self.titles.is_title_after_a_bullet(words) {
                self.is_outline = content.starts_with("* ");
                self.take_title(line, words);
            } else {
                self.builder.item(indent + usize::from(self.is_in_topic) * 2, line, words)?;
            }
        } else if self.is_title(line, above, was_in_sentence) {
            self.take_title(line, content);
        } else if let Some(column) = numbered_item_column(line).or(self.numbered_column.filter(|&own| own == indent)) {
            self.numbered_column = Some(column);
            self.builder.item(column.saturating_sub(2), line, content)?;
        } else if starts_with_an_issue(content) && !self.builder.is_within_an_item(indent) && !was_in_sentence {
            self.builder.item(indent, line, content)?;
        } else {
            self.is_in_sentence = indent == 0 && content.len() > 50 && !content.ends_with(['.', ')']);
            if self.is_in_topic { self.builder.continue_at(line, indent.max(1)) } else { self.builder.text(line) }
        }
        Ok(())
    }

    /// A name, a version and "Release Notes" on two or three lines, which are often centred.
    fn title_of_several_lines(&self, above: Option<Line>, lines: &[Line]) -> Option<(String, usize)> {
        let count = 2 + lines.iter().skip(1).take(2).position(|line| line.content().eq_ignore_ascii_case(SUBTITLE))?;
        let parts: Vec<&str> = lines[..count].iter().map(|line| line.content()).collect();
        let is_text = |part: &&str| !part.is_empty() && rule_sign(part).is_none() && bullet(part).is_none();
        let title = parts.join(" ");
        (is_break(above) && parts.iter().all(is_text) && self.titles.is_title(&title)).then_some((title, count))
    }

    fn topic(&self, line: Line<'a>) -> Option<(u8, &'a str)> {
        headline(line)
            .filter(|&(stars, words)| self.is_outline && stars > 1 && !self.titles.is_title_after_a_bullet(words))
    }

    fn take_title(&mut self, line: Line, words: &str) {
        (self.numbered_column, self.is_in_topic) = (None, false);
        self.builder.standalone(BlockKind::Paragraph, line, words);
    }

    /// A line with two or more stars names the lines under it, or else is an entry with them.
    fn take_topic(&mut self, line: Line<'a>, stars: u8, words: &'a str, below: &[Line]) -> Result<()> {
        let next = below.iter().find(|line| !line.is_blank() && rule_sign(line.text).is_none());
        let is_above_subtopics = next.is_some_and(|&next| headline(next).is_some_and(|(more, _)| more > stars));
        let is_a_name = below.first().is_none_or(|next| next.is_blank()) && words.len() < 40 && !words.ends_with('.');
        self.is_in_topic = !(is_above_subtopics || is_a_name);
        if !self.is_in_topic {
            self.builder.heading(stars, line, words);
            return Ok(());
        }
        self.builder.end_section(stars, line);
        self.builder.item(0, line, words)
    }

    fn is_title(&self, line: Line, above: Option<Line>, is_in_sentence: bool) -> bool {
        let content = line.content();
        let is_set_off = is_break(above);
        let may_be_text = is_in_sentence || (!is_set_off && starts_with_a_label(content));
        let is_at_the_margin = line.indent() == 0 || (line.indent() < 4 && is_set_off && above.is_some());
        // Right under a banner, or among labelled entries, only a sure title is one.
        let is_sure = || is_dated_version(content) || (is_only_a_version(content) && !content.ends_with('.'));
        is_at_the_margin && self.titles.is_title(content) && (!may_be_text || is_sure())
    }

    /// A long rule under a line of another length parts two blocks instead.
    fn underlined(&self, line: Line<'a>, below: &[Line]) -> Option<&'a str> {
        let (title, rule) = (line.content(), below.first()?.content());
        let fits = || rule.len().abs_diff(title.chars().count()) <= 8 || self.titles.is_title(title);
        (rule_sign(rule).is_some() && line.indent() < 4 && bullet(title).is_none() && fits()).then_some(title)
    }

    /// `## Title`, `=== Title ===` or `--- Title ---`.
    fn decorated(&self, line: Line<'a>) -> Option<&'a str> {
        let content = line.content();
        let sign = content.chars().next().filter(|sign| "#=-*".contains(*sign) && line.indent() < 2)?;
        let words = content.trim_matches(sign);
        let is_closed = content.ends_with(sign) && content.len() - words.len() >= 4;
        let is_open = matches!(sign, '#' | '=')
            && words.starts_with(' ')
            && (content[1..].starts_with(sign) || self.titles.is_title(words.trim()));
        Some(words.trim()).filter(|words| (is_closed || is_open) && words.contains(char::is_alphanumeric))
    }
}

/// The version and the words of `- 1.2.0: Add a horn`.
fn versioned_bullet(line: Line<'_>) -> Option<(&str, &str)> {
    let (version, words) = bullet(line.text)?.split_once(':')?;
    is_only_a_version(version).then(|| (version, words.trim()))
}

/// The lines between the fence that starts `lines` and the next.
fn fenced_code<'a, 'b>(lines: &'a [Line<'b>]) -> Option<&'a [Line<'b>]> {
    let (fence, rest) = lines.split_first()?;
    let language = fence.content().strip_prefix("```").filter(|language| !language.contains('`'));
    let length = language.and_then(|_| rest.iter().take(MAX_CODE_LINES).position(|line| line.content() == "```"))?;
    Some(&rest[..length])
}

/// A blank line, a rule, or the start of the text.
fn is_break(line: Option<Line>) -> bool {
    line.is_none_or(|line| line.is_blank() || rule_sign(line.text).is_some())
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
