//! Tells a text's format from its file's name and its content.

use super::text::{Line, has_a_digit, is_number, lines, starts_with_one_of};
use super::{Format, debian, rpm};
use crate::error::{Error, Result};

/// Enough lines to show a file's habits.
const SAMPLE_LINES: usize = 2000;

/// Formats that are not read are refused by name, since reading them as text would store nonsense.
pub fn format_of(file_name: &str, text: &str) -> Result<Format> {
    let (extension, start) = (extension_of(file_name), text.trim_start());
    let json = detect_json(text, extension == "json");
    if let Some(format) = json.or(is_debian(text).then_some(Format::Debian)).or(markup_of_extension(file_name)) {
        return Ok(format);
    }
    let advice = "name the changelog that is made from it, or give --input-format";
    let refuse = |name: &str| Err(Error::failed(format!("{name} is not read; {advice}")));
    match extension.as_str() {
        _ if starts_with_one_of(start, &["<!doctype html", "<html"]) => {
            Err(Error::failed("an HTML page is not read; name the changelog that it was made from"))
        }
        "yaml" | "yml" => refuse("YAML"),
        "toml" => refuse("TOML"),
        _ if extension == "xml" || is_xml(start) => Ok(Format::Xml),
        _ if extension == "spec" || rpm::is_spec(text) => Ok(Format::Rpm),
        _ if is_yaml(text) => refuse("YAML"),
        _ if is_org(text) => Ok(Format::Org),
        _ => Ok(detect_markup(text)),
    }
}

pub fn markup_of_extension(file_name: &str) -> Option<Format> {
    match extension_of(file_name).as_str() {
        "md" | "markdown" | "mdx" | "mkd" | "mdown" => Some(Format::Markdown),
        "rst" | "rest" => Some(Format::Rst),
        "adoc" | "asciidoc" => Some(Format::Asciidoc),
        "rdoc" => Some(Format::Rdoc),
        "org" => Some(Format::Org),
        _ => None,
    }
}

/// In lower case, and looking past `.gz`.
fn extension_of(file_name: &str) -> String {
    let name = file_name.to_ascii_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension).to_owned()
}

pub fn is_debian(text: &str) -> bool {
    lines(text).find(|line| !line.is_blank() && !line.text.starts_with('#')).and_then(debian::header).is_some()
}

/// It is declared so, or is one element that holds releases.
fn is_xml(text: &str) -> bool {
    text.starts_with("<?xml") || (text.starts_with('<') && text.trim_end().ends_with('>') && text.contains("<release"))
}

/// Every line at the margin is a key in lower case, and one of them holds more keys.
fn is_yaml(text: &str) -> bool {
    let is_key = |text: &str| {
        text.split_once(':').is_some_and(|(key, value)| {
            let is_word = key.bytes().all(|byte| byte.is_ascii_lowercase() || b"_-".contains(&byte));
            is_word && !key.is_empty() && (value.is_empty() || value.starts_with(' '))
        })
    };
    let is_content = |line: &Line| !line.is_blank() && !starts_with_one_of(line.text, &["# ", "---", "%YAML"]);
    let (outer, inner): (Vec<Line>, Vec<Line>) =
        lines(text).take(SAMPLE_LINES).filter(is_content).partition(|line| line.indent() == 0);
    let has_key = |line: &Line| is_key(line.content().trim_start_matches("- "));
    outer.iter().any(|line| is_key(line.text))
        && outer.iter().all(has_key)
        && inner.iter().any(|line| has_key(line) && line.content().ends_with(':'))
}

fn is_org(text: &str) -> bool {
    let is_org_line =
        |line: Line| starts_with_one_of(line.text, &["#+title:", "#+startup:"]) || line.text.contains("mode: org");
    lines(text).take(5).any(is_org_line)
}

fn detect_json(text: &str, is_named_json: bool) -> Option<Format> {
    let mut signs = text.chars().filter(|c| !c.is_whitespace());
    match (signs.next(), signs.next()) {
        (Some('{'), Some('"')) if text.contains("\"tag_name\"") => Some(Format::Github),
        (Some('{'), Some('"' | '}')) => Some(Format::Relnotes),
        (Some('['), Some('{' | ']')) => Some(Format::Github),
        (Some('['), Some('[')) if matches!(signs.next(), Some('{' | ']')) => Some(Format::Github),
        _ => is_named_json.then_some(Format::Github),
    }
}

fn detect_markup(text: &str) -> Format {
    let (mut hashes, mut equals, mut md_links, mut rst_signs, mut adoc_signs, mut bullets, mut versions) =
        (0, 0, 0, 0, 0, 0, 0);
    for line in lines(text).take(SAMPLE_LINES).map(|line| line.text) {
        let has_digit = has_a_digit(line);
        let is_marked = |mark: char| line.starts_with(mark) && !line.trim_start_matches(mark).trim().is_empty();
        // `#12: text` and `#. text` are list items.
        let is_item = line
            .split([':', ' ', ','])
            .next()
            .is_some_and(|word| word == "#." || is_number(word.trim_start_matches('#')));
        hashes += usize::from(is_marked('#') && (line.starts_with("##") || (has_digit && line.len() < 50 && !is_item)));
        equals += usize::from(is_marked('=') && has_digit && !line.trim_end().ends_with('='));
        md_links += usize::from(line.contains("](http"));
        rst_signs += usize::from(line.starts_with(".. ") || line.contains(":`") || line.contains(">`_"));
        rst_signs += usize::from(line.matches("``").count() == 2 && !line.contains("```") && !line.contains("''"));
        adoc_signs += usize::from(line.ends_with("::") || line.starts_with("[source") || line.contains("link:"));
        bullets += usize::from(line.starts_with("- ") || line.starts_with("* "));
        versions +=
            usize::from(line.starts_with(char::is_alphanumeric) && line.len() < 80 && has_digit && line.contains('.'));
    }
    // A few comment lines that start with `#` do not make a NEWS file Markdown.
    let outnumbers_plain_headings = |count: usize| count > 0 && count * 4 >= versions;
    if equals > hashes && outnumbers_plain_headings(equals) {
        if adoc_signs > 0 { Format::Asciidoc } else { Format::Rdoc }
    } else if outnumbers_plain_headings(hashes) || (md_links > rst_signs && bullets > 0) {
        Format::Markdown
    } else if rst_signs > 0 && (text.contains("\n===") || text.contains("\n---") || text.contains("\n~~~")) {
        Format::Rst
    } else {
        Format::Text
    }
}
