//! Rewrites the lines that people mean as headings or list items, and that CommonMark would not read so. Lines keep their numbers.

use std::borrow::Cow;

use crate::parse::outline::Clues;
use crate::parse::outline::signs::{bullet, is_labelled_list, rule_sign, starts_with_a_label, starts_with_an_issue};
use crate::parse::text::{Line, lines, starts_with_one_of};

/// In bytes. A longer line is prose, whatever it starts with.
const MAX_HEADING_LENGTH: usize = 300;
/// Alone on a line, these start an HTML block that swallows the Markdown after it.
const LAYOUT_TAGS: &[&str] = &["<details", "</details", "<div", "</div", "<br", "<hr", "<p>", "</p>", "<a ", "</a>"];

pub fn repair<'a>(text: &'a str, clues: &dyn Clues) -> Cow<'a, str> {
    let lines: Vec<Line> = lines(text).collect();
    let mut edits: Vec<(usize, String)> = Vec::new();
    let mut open_fence = None;
    for (index, line) in lines.iter().enumerate() {
        match open_fence {
            Some(fence) => open_fence = open_fence.filter(|_| !closes(fence, line.text)),
            None => {
                open_fence = opening_fence(line.text);
                edits.extend(repair_line(&lines, index, clues));
                edits.extend(labelled_items(&lines, index, clues));
            }
        }
    }
    apply(text, &lines, edits)
}

/// The fence of a code block that is never closed and so hides the releases below it.
pub fn runaway_fence<'a>(block: &'a str, clues: &dyn Clues) -> Option<&'a str> {
    let fence = opening_fence(block)?;
    let is_release = |line: &str| line.starts_with('#') && clues.is_title(line);
    let rest = || block.lines().skip(1);
    (!rest().any(|line| closes(fence, line)) && rest().any(is_release)).then_some(fence)
}

fn apply<'a>(text: &'a str, lines: &[Line], edits: Vec<(usize, String)>) -> Cow<'a, str> {
    if edits.is_empty() {
        return Cow::Borrowed(text);
    }
    let (mut repaired, mut copied) = (String::with_capacity(text.len()), 0);
    for (index, replacement) in edits {
        if let Some(unchanged) = text.get(copied..lines[index].start) {
            repaired.extend([unchanged, &replacement]);
            copied = lines[index].end();
        }
    }
    Cow::Owned(repaired + &text[copied..])
}

fn opening_fence(line: &str) -> Option<&str> {
    let sign = line.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let info = line.trim_start_matches(sign);
    Some(&line[..line.len() - info.len()]).filter(|fence| fence.len() >= 3 && !info.contains('`'))
}

fn closes(fence: &str, line: &str) -> bool {
    let content = line.trim_start_matches(' ');
    line.len() - content.len() < 4
        && content.starts_with(fence)
        && content.trim_end().bytes().all(|b| b == fence.as_bytes()[0])
}

fn repair_line(lines: &[Line], index: usize, clues: &dyn Clues) -> Vec<(usize, String)> {
    let line = lines[index].text.trim_end();
    if is_checksum_row(line) {
        return vec![(index, String::new())];
    }
    if let Some(item) = typed_item(lines, index) {
        return vec![(index, item)];
    }
    // `:::note` and `:::` stand round a callout.
    if is_html_above_a_heading(lines, index) || line.starts_with(":::") {
        return vec![(index, String::new())];
    }
    let content = lines[index].content();
    let is_alone = || index > 0 && lines[index - 1].is_blank();
    // Formatters indent a bold version under the list above it.
    if line.starts_with(' ') && content.starts_with("**") && is_alone() && clues.is_only_a_version(content) {
        return vec![(index, content.to_owned())];
    }
    if line.is_empty() || line.len() > MAX_HEADING_LENGTH || line.starts_with([' ', '\t']) || bullet(line).is_some() {
        return Vec::new();
    }
    if line.starts_with('#') {
        let words = line.trim_start_matches('#');
        let hashes = &line[..line.len() - words.len()];
        // `#123` is a reference, and `#include` is code.
        let is_heading = || hashes.len() > 1 || words.starts_with(char::is_uppercase) || clues.is_title(words);
        return Vec::from_iter(
            (!words.starts_with([' ', '\t']) && is_heading()).then(|| (index, format!("{hashes} {words}"))),
        );
    }
    if line.starts_with('<') {
        return Vec::from_iter(repair_html(line).map(|repaired| (index, repaired)));
    }
    // With no blank line above them, a setext heading and a label would continue the text before.
    let next = lines.get(index + 1).map_or("", |line| line.text);
    let is_stacked = || clues.is_dated_version(lines[index - 1].text) && clues.is_dated_version(line);
    if index > 0 && rule_sign(next).is_none() && is_stacked() {
        return vec![(index, format!("###### {line}"))];
    }
    if index == 0 || lines[index - 1].is_blank() {
        // A version on a line of its own would be one paragraph with the lines under it.
        let runs_into_the_next = !next.trim().is_empty() && rule_sign(next).is_none() && bullet(next).is_none();
        return Vec::from_iter(
            (runs_into_the_next && !line.starts_with(['[', '|', '>']) && clues.is_only_a_version(line))
                .then(|| (index, format!("###### {line}"))),
        );
    }
    match rule_sign(next) {
        Some(sign @ ('=' | '-')) if clues.has_version(line) || clues.is_section_name(line) => {
            vec![(index, format!("{} {line}", if sign == '=' { "#" } else { "##" })), (index + 1, String::new())]
        }
        _ if bullet(next.trim_start()).is_some() && clues.is_section_name(line) => vec![(index, format!("> {line}"))],
        _ => Vec::new(),
    }
}

/// A banner's last line, such as `</p>` or `<img src="logo.png">`, would draw the heading under it into its HTML.
fn is_html_above_a_heading(lines: &[Line], index: usize) -> bool {
    let content = lines[index].content();
    let is_html = content.starts_with('<') && content.ends_with('>') && !content.ends_with("-->");
    is_html
        && lines.get(index + 1).is_some_and(|next| next.text.starts_with('#'))
        && !starts_with_one_of(
            content,
            &["<h2", "<h3", "<h4", "<summary", "<details><summary", "</pre", "</script", "</style"],
        )
}

/// Puts bullets before the lines of a paragraph that has labels or issue numbers in their place.
fn labelled_items(lines: &[Line], index: usize, clues: &dyn Clues) -> Vec<(usize, String)> {
    let has_mark = |line: &Line| starts_with_a_label(line.text) || starts_with_an_issue(line.text);
    let opens_a_paragraph = |above: &Line| {
        let is_heading = above.text.starts_with('#') && !starts_with_an_issue(above.text);
        above.is_blank() || is_heading || rule_sign(above.text).is_some() || clues.is_only_a_version(above.text)
    };
    if !has_mark(&lines[index]) || !lines[..index].last().is_none_or(opens_a_paragraph) {
        return Vec::new();
    }
    let is_text =
        |line: &&Line| !opens_a_paragraph(line) && bullet(line.text).is_none() && opening_fence(line.text).is_none();
    let paragraph = || lines[index..].iter().take_while(is_text);
    let outer_lines = paragraph().filter(|line| line.indent() == 0).map(|line| line.text);
    if !starts_with_an_issue(lines[index].text) && !is_labelled_list(outer_lines) {
        return Vec::new();
    }
    (index..)
        .zip(paragraph())
        .filter(|(_, line)| has_mark(line))
        .map(|(at, line)| (at, format!("- {}", line.text)))
        .collect()
}

/// A row of a download table. These are no entries, and can be a third of a file, so the parser is spared them.
fn is_checksum_row(line: &str) -> bool {
    let cells = line.trim_end_matches(['|', '`', ' ']).as_bytes();
    // Counting takes no branch for each digit, which in a hash could never be predicted.
    line.starts_with(['[', '|'])
        && cells.last_chunk::<64>().is_some_and(|end| end.iter().filter(|it| it.is_ascii_hexdigit()).count() == 64)
        && cells.contains(&b'|')
}

/// `• Text`, or `-Text` with no space where no paragraph runs on.
fn typed_item(lines: &[Line], index: usize) -> Option<String> {
    let line = lines[index].text;
    let content = line.trim_start();
    let follows_no_prose =
        || index == 0 || lines[index - 1].is_blank() || lines[index - 1].text.starts_with(['#', '-']);
    let unspaced = || {
        line.strip_prefix('-').filter(|words| {
            words.starts_with(char::is_uppercase) && words.contains(char::is_lowercase) && follows_no_prose()
        })
    };
    let words = content.strip_prefix(['•', '・']).or_else(unspaced)?;
    Some(format!("{}- {}", &line[..line.len() - content.len()], words.trim_start()))
}

fn repair_html(line: &str) -> Option<String> {
    let (_, inner) = line.split_once('>')?;
    if let [b'<', b'h', level @ b'1'..=b'6', ..] = line.as_bytes() {
        let words = inner.rsplit_once("</h").map_or(inner, |(words, _)| words);
        return Some(format!("{} {words}", "#".repeat(usize::from(level - b'0'))));
    }
    if let Some((_, rest)) = line.split_once("<summary>") {
        return Some(format!("> {}", rest.replace("</summary>", "")));
    }
    (starts_with_one_of(line, LAYOUT_TAGS) && ["", "</a>"].contains(&inner)).then(String::new)
}
