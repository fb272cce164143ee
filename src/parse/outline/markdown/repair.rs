//! Rewrites the lines that people mean as headings or list items, and that CommonMark would not read so, and takes out
//! the HTML that only formats text. Lines keep their numbers.

use crate::parse::outline::signs::{
    Titles, bullet, is_dated_version, is_labelled_list, is_only_a_version, rule_sign, starts_with_a_label,
    starts_with_an_issue,
};
use crate::parse::section_name::is_kind_label;
use crate::parse::text::{Line, is_one_of, lines, starts_with_one_of};
use crate::parse::title;

/// Alone on a line, these start an HTML block that swallows the Markdown after it.
const LAYOUT_TAGS: &[&str] = &[
    "<details", "</details", "<div", "</div", "<br", "<hr", "<p>", "</p>", "<a ", "</a>", "<ul>", "</ul>", "<ol>",
    "</ol>",
];
/// A line that starts so holds a title, or ends a block of HTML.
const NEEDED_TAGS: &[&str] =
    &["<h1", "<h2", "<h3", "<h4", "<summary", "<details><summary", "</pre", "</script", "</style"];

pub fn repair(text: &str, titles: Titles) -> String {
    let lines: Vec<Line> = lines(text).collect();
    let mut repaired = String::with_capacity(text.len() + 1);
    let (mut open_fence, mut end_of_list, mut underline, mut is_in_html_list) = (None, 0, None, false);
    for (index, line) in lines.iter().enumerate() {
        let (above, next) =
            (lines[..index].last().map_or("", |it| it.text), lines.get(index + 1).map_or("", |it| it.text));
        let mut repair = None;
        if let Some(fence) = open_fence {
            open_fence = open_fence.filter(|_| !closes(fence, line.text));
        } else if underline == Some(index) || is_checksum_row(line.text) {
            repair = Some(String::new());
        } else if is_in_html_list && let Some(words) = line.content().strip_prefix("<li>") {
            repair = Some(format!("- {words}"));
        } else if !line.text.is_empty() {
            // Only a list that opens at the margin: an indented one may be an example in a note's code.
            is_in_html_list = matches!(line.text, "<ul>" | "<ol>") || (is_in_html_list && !line.text.starts_with("</"));
            open_fence = opening_fence(line.text);
            let is_marked = has_a_mark(line.text);
            if is_marked && ends_a_paragraph(above) {
                end_of_list = index + length_of_marked_list(&lines[index..]);
            }
            repair = (is_marked && index < end_of_list).then(|| format!("- {}", line.text));
            repair = repair.or_else(|| torn_title(above, &lines[index..]));
            repair = repair.or_else(|| repair_line(above, line.text, next, titles));
            let is_underlined =
                repair.as_ref().is_some_and(|it| it.starts_with('#')) && matches!(rule_sign(next), Some('=' | '-'));
            underline = is_underlined.then_some(index + 1);
        }
        repaired.push_str(repair.as_deref().unwrap_or(line.text));
        repaired.push('\n');
    }
    repaired.pop();
    repaired
}

/// Whether a code block is never closed, and so hides the releases below it.
pub fn is_runaway_code(block: &str, titles: Titles) -> bool {
    let rest = || block.lines().skip(1);
    opening_fence(block).is_some_and(|fence| !rest().any(|line| closes(fence, line)))
        && rest().any(|line| line.starts_with('#') && titles.is_title(line))
}

fn opening_fence(line: &str) -> Option<&str> {
    let sign = line.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let info = line.trim_start_matches(sign);
    Some(&line[..line.len() - info.len()]).filter(|fence| fence.len() >= 3 && !info.contains('`'))
}

fn closes(fence: &str, line: &str) -> bool {
    let content = line.trim_start_matches(' ');
    let is_only_a_fence = content.starts_with(fence) && content.trim_end().bytes().all(|b| b == fence.as_bytes()[0]);
    is_only_a_fence && line.len() - content.len() < 4
}

/// Formatters take an underlined version right below a list for the last item's text, and its underline for a rule.
fn torn_title(above: &str, lines: &[Line]) -> Option<String> {
    let [title, blank, rule, ..] = lines else { return None };
    let is_torn = rule.text == "---" && blank.is_blank() && above.is_empty() && title.text.starts_with(' ');
    (is_torn && is_only_a_version(title.content())).then(|| format!("## {}", title.content()))
}

fn repair_line(above: &str, line: &str, next: &str, titles: Titles) -> Option<String> {
    let (line, content, follows_a_blank) = (line.trim_end(), line.trim(), above.trim().is_empty());
    // A banner's last line, such as `</p>` or `<img src="logo.png">`, would draw the heading under it into its HTML.
    let is_html = content.starts_with('<') && content.ends_with('>') && !content.ends_with("-->");
    if is_html && next.starts_with('#') && !starts_with_one_of(content, NEEDED_TAGS) {
        let words = without_tags(content);
        return Some(if words.contains('<') { "" } else { words.trim() }.to_owned());
    }
    // `:::note` and `:::` stand round a callout, and `{: #anchor}` under or after a heading.
    if line.starts_with(":::") || (line.starts_with("{:") && line.ends_with('}')) {
        return Some(String::new());
    }
    if line.starts_with('#')
        && line.ends_with('}')
        && let Some(at) = line.rfind(" {#").or(line.rfind(" {:"))
    {
        return Some(line[..at].to_owned());
    }
    // A site's template in a link's target, where CommonMark allows no space.
    if line.contains("]({{ ") {
        return Some(line.replace("{{ ", "{{").replace(" }}", "}}"));
    }
    // `• Text`, or `-Text` with no space where no paragraph runs on.
    let is_a_note = |words: &&str| words.starts_with(char::is_uppercase) && words.contains(char::is_lowercase);
    let unspaced =
        line.strip_prefix('-').filter(is_a_note).filter(|_| follows_a_blank || above.starts_with(['#', '-']));
    if let Some(words) = content.strip_prefix(['•', '・']).or(unspaced) {
        return Some(format!("{}- {}", &line[..line.len() - content.len()], words.trim_start()));
    }
    match line.chars().next()? {
        // Formatters indent a bold version under the list above it.
        ' ' if content.starts_with("**") && follows_a_blank && is_only_a_version(content) => Some(content.to_owned()),
        ' ' | '\t' | '|' => None,
        _ if line.len() > title::MAX_LENGTH || bullet(line).is_some() => None,
        '#' => {
            let words = line.trim_start_matches('#');
            let hashes = &line[..line.len() - words.len()];
            // `#123` is a reference, and `#include` is code.
            let is_heading = || hashes.len() > 1 || words.starts_with(char::is_uppercase) || titles.is_title(words);
            (!words.starts_with([' ', '\t']) && is_heading()).then(|| format!("{hashes} {words}"))
        }
        '<' => repair_html(line),
        // A version on a line of its own would be one paragraph with the lines under it.
        first if follows_a_blank => {
            let runs_into_the_next = !next.trim().is_empty()
                && rule_sign(next).is_none()
                && bullet(next).is_none()
                && opening_fence(next).is_none();
            (runs_into_the_next && !"[>".contains(first) && is_only_a_version(line)).then(|| format!("###### {line}"))
        }
        // With no blank line above them, a title and a label would continue the text before.
        _ => match rule_sign(next) {
            None if is_dated_version(line) && (is_dated_version(above) || bullet(above.trim_start()).is_some()) => {
                Some(format!("###### {line}"))
            }
            Some(sign @ ('=' | '-')) if title::parse(line).is_some() || is_kind_label(line) => {
                Some(format!("{} {line}", if sign == '=' { "#" } else { "##" }))
            }
            _ => (bullet(next.trim_start()).is_some() && (is_kind_label(line) || line == "**Closed issues**"))
                .then(|| format!("> {line}")),
        },
    }
}

/// Whether a label or an issue's number may stand for the line's bullet.
fn has_a_mark(line: &str) -> bool {
    starts_with_a_label(line) || starts_with_an_issue(line)
}

fn ends_a_paragraph(line: &str) -> bool {
    let is_heading = line.starts_with('#') && !starts_with_an_issue(line);
    line.trim().is_empty() || is_heading || rule_sign(line).is_some() || is_only_a_version(line)
}

/// How many lines the paragraph at the start has, if it is a list with such marks. Else 0.
fn length_of_marked_list(lines: &[Line]) -> usize {
    let is_text = |line: &str| !ends_a_paragraph(line) && bullet(line).is_none() && opening_fence(line).is_none();
    let paragraph = &lines[..lines.iter().take_while(|line| is_text(line.text)).count()];
    let outer_lines = paragraph.iter().filter(|line| line.indent() == 0).map(|line| line.text);
    if starts_with_an_issue(lines[0].text) || is_labelled_list(outer_lines) { paragraph.len() } else { 0 }
}

/// A row of a download table. These are no entries, and can be a third of a file, so the parser is spared them.
fn is_checksum_row(line: &str) -> bool {
    let cells = line.trim_end_matches(['|', '`', ' ', '\t']).as_bytes();
    // Counting takes no branch for each digit, which in a hash could never be predicted.
    line.starts_with(['[', '|'])
        && cells.last_chunk::<64>().is_some_and(|end| end.iter().filter(|it| it.is_ascii_hexdigit()).count() == 64)
        && cells.contains(&b'|')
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

/// Anything else in angle brackets is text, such as `Vec<T>` or `<name>`.
const HTML_TAGS: &[&str] = &[
    "a", "b", "blockquote", "br", "code", "del", "details", "div", "em", "h1", "h2", "h3", "h4", "hr", "i", "img",
    "ins", "kbd", "li", "p", "pre", "s", "samp", "small", "span", "strong", "sub", "summary", "sup", "table", "tbody",
    "td", "th", "thead", "tr", "tt", "u", "ul",
];

/// Drops comments and the tags that only format text.
pub fn without_tags(mut html: &str) -> String {
    let mut text = String::new();
    while let Some(open) = html.find('<') {
        text.push_str(&html[..open]);
        html = &html[open..];
        let name = html[1..].trim_start_matches('/').split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
        // `<A>` and `<U>` are type parameters.
        let is_tag = is_one_of(name, HTML_TAGS) && name.starts_with(char::is_lowercase);
        let closer = if html.starts_with("<!--") { "-->" } else { ">" };
        if is_tag || closer == "-->" {
            html = html.split_once(closer).map_or("", |(_, rest)| rest);
            text.push_str(if ["br", "li", "p", "td"].contains(&name) { " " } else { "" });
        } else {
            text.push('<');
            html = &html[1..];
        }
    }
    text + html
}
