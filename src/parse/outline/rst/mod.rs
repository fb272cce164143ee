//! reStructuredText.

mod changelog_directives;
pub mod roles;

use rustc_hash::FxHashMap;

use super::Block;
use super::indented::Builder;
use super::signs::{bullet, rule_sign};
use crate::error::Result;
use crate::parse::text::{Line, is_one_of, lines};

/// Directives whose content is prose, which may start on the directive's own line.
const ADMONITIONS: &[&str] = &[
    "note", "warning", "important", "caution", "attention", "tip", "hint", "danger", "error", "admonition", "seealso",
];
/// Directives that only wrap prose or lists. Their own line holds an argument.
const WRAPPERS: &[&str] = &[
    "container", "only", "topic", "hlist", "dropdown", "compound", "rst-class", "versionadded", "versionchanged",
    "deprecated",
];

pub fn read(text: &str) -> Result<Vec<Block>> {
    let lines: Vec<Line> = lines(text).collect();
    let targets: FxHashMap<String, &str> = lines.iter().filter_map(|line| roles::link_target(line.content())).collect();
    let builder = Builder::new(text, move |text| roles::read(text, &targets));
    let mut reader = Reader { builder, styles: Vec::new(), open_change: None };
    let mut index = 0;
    while index < lines.len() {
        index += 1 + reader.take(&lines[..index], lines[index], &lines[index + 1..])?;
    }
    reader.close_change();
    Ok(reader.builder.finish())
}

struct Reader<'a> {
    builder: Builder<'a>,
    /// A heading's level is the order in which its sign, with or without an overline, first appears.
    styles: Vec<(char, bool)>,
    /// The column of the `.. change::` that is being read, and the paragraph of tickets to end it with.
    open_change: Option<(usize, Option<Block>)>,
}

impl<'a> Reader<'a> {
    /// Says how many of the lines below it took as well.
    fn take(&mut self, above: &[Line], line: Line<'a>, below: &[Line<'a>]) -> Result<usize> {
        let content = line.content();
        if content.is_empty() || rule_sign(content).is_some() {
            self.builder.end_paragraph();
            return Ok(0);
        }
        if self.open_change.as_ref().is_some_and(|(column, _)| line.indent() <= *column) {
            self.close_change();
        }
        if let Some(level) = self.heading_level(above, line, below) {
            self.builder.heading(level, line, content);
            return Ok(0);
        }
        if content == ".." || content.starts_with(".. ") {
            return self.take_directive(line, below);
        }
        let words = bullet(content);
        let column = line.indent() + words.map_or(0, |words| content.len() - words.trim_start().len());
        let literal = if content.ends_with("::") { indented_beyond(below, column) } else { &[] };
        // Notes that were pasted in from an announcement are a literal block right under their heading.
        let follows_a_heading =
            || above.iter().rfind(|line| !line.is_blank()).is_some_and(|line| rule_sign(line.text).is_some());
        if content == "::" && follows_a_heading() && literal.iter().any(reads_as_prose) {
            return Ok(0);
        }
        match words {
            Some(words) => self.builder.item(line.indent(), line, words)?,
            None => self.builder.text(line),
        }
        if content.ends_with("::") {
            self.builder.code(literal.iter().copied());
        }
        Ok(literal.len())
    }

    fn heading_level(&mut self, above: &[Line], line: Line, below: &[Line]) -> Option<u8> {
        let sign = rule_sign(below.first().filter(|next| next.indent() == 0)?.text)?;
        let is_overlined = above.split_last().is_some_and(|(overline, earlier)| {
            rule_sign(overline.text).is_some() && earlier.last().is_none_or(|line| line.is_blank())
        });
        if !is_overlined && (line.indent() > 0 || bullet(line.content()).is_some()) {
            return None;
        }
        let style = (sign, is_overlined);
        if !self.styles.contains(&style) {
            self.styles.push(style);
        }
        self.styles.iter().position(|&known| known == style).map(|place| 1 + place as u8)
    }

    fn take_directive(&mut self, line: Line<'a>, below: &[Line<'a>]) -> Result<usize> {
        self.builder.close_items_from(line.indent());
        let (name, argument) = line.content()[2..].split_once("::").unwrap_or_default();
        let name = name.trim();
        let is_option = |next: &&Line| next.indent() > line.indent() && option(**next).is_some();
        let options = &below[..below.iter().take_while(is_option).count()];
        match name {
            "changelog" => self.take_changelog(line, options),
            "change" => self.take_change(line, options)?,
            _ if is_one_of(name, ADMONITIONS) => self.builder.start_paragraph(line, argument.trim()),
            _ if is_one_of(name, WRAPPERS) => {}
            _ => {
                let content = indented_beyond(below, line.indent());
                self.builder.code(content[options.len()..].iter().copied().filter(|_| name.contains("code")));
                return Ok(content.len());
            }
        }
        Ok(options.len())
    }
}

fn reads_as_prose(line: &Line) -> bool {
    let content = line.content();
    bullet(content).is_some() || (content.starts_with(char::is_uppercase) && content.split(' ').count() > 6)
}

/// `:name: value` under a directive.
fn option(line: Line<'_>) -> Option<(&str, &str)> {
    let (name, value) = line.content().strip_prefix(':')?.split_once(':')?;
    (!value.starts_with('`')).then_some((name, value.trim()))
}

fn indented_beyond<'a, 'b>(lines: &'a [Line<'b>], column: usize) -> &'a [Line<'b>] {
    let block = &lines[..lines.iter().take_while(|line| line.is_blank() || line.indent() > column).count()];
    &block[..block.iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1)]
}
