//! The input formats, and how to tell them apart.

use super::debian;
use super::text::lines;
use crate::named_enum::named_enum;

named_enum!(Format {
    Markdown = "markdown", Rst = "rst", Asciidoc = "asciidoc", Rdoc = "rdoc", Text = "text",
    Debian = "debian", Relnotes = "relnotes", Github = "github",
});

/// Enough lines to show a file's habits.
const SAMPLE_LINES: usize = 2000;

impl Format {
    pub(super) fn detect(file_name: &str, text: &str) -> Self {
        if let Some(format) = detect_json(text, extension_of(file_name) == "json") {
            return format;
        }
        if lines(text).find(|line| !line.is_blank() && !line.text.starts_with('#')).is_some_and(debian::is_header) {
            return Self::Debian;
        }
        Self::of_extension(file_name).unwrap_or_else(|| detect_markup(text))
    }

    pub(super) fn of_extension(file_name: &str) -> Option<Self> {
        match extension_of(file_name).as_str() {
            "md" | "markdown" | "mdx" | "mkd" | "mdown" => Some(Self::Markdown),
            "rst" | "rest" => Some(Self::Rst),
            "adoc" | "asciidoc" => Some(Self::Asciidoc),
            "rdoc" => Some(Self::Rdoc),
            _ => None,
        }
    }
}

fn extension_of(file_name: &str) -> String {
    file_name
        .to_ascii_lowercase()
        .trim_end_matches(".gz")
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
        .to_owned()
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
        let has_digit = line.bytes().any(|byte| byte.is_ascii_digit());
        let is_marked = |mark: char| line.starts_with(mark) && !line.trim_start_matches(mark).trim().is_empty();
        hashes += usize::from(is_marked('#') && (line.starts_with("##") || (has_digit && line.len() < 50)));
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
