//! Org, the markup of Emacs.

use super::indented::Builder;
use super::signs::{bullet, rule_sign};
use super::{Block, inline};
use crate::error::Result;
use crate::parse::text::{Line, Pattern, lines, starts_with_one_of, strip_prefix_any_case};

static MARKUP: Pattern = Pattern::new(concat!(
    r"\[\[(?<url>[^\[\]]+)\](?:\[(?<label>[^\[\]]+)\])?\]|<(?<url2>https?://[^> \n]+)>",
    r"|(?-u:\B)(?:~(?<code>[^~ \n][^~]*)~|=(?<code2>[^= \n][^=]*)=)(?-u:\B)|\*(?<em>[^*~= \n][^*~=]*)\*",
));

pub fn read(text: &str) -> Result<Vec<Block>> {
    let mut builder = Builder::new(text, |text| inline::read(text, &MARKUP, inline::common_piece));
    let mut lines = lines(text);
    while let Some(line) = lines.next() {
        let content = line.content();
        let is_over = |line: &Line| starts_with_one_of(line.content(), &["#+end_", ":end:"]);
        if let Some((level, title)) = headline(line) {
            builder.heading(level, line, title);
        } else if starts_with_one_of(content, &["#+begin_src", "#+begin_example"]) {
            builder.close_items_from(line.indent());
            builder.code(lines.by_ref().take_while(|line| !is_over(line)));
        } else if starts_with_one_of(content, &[":properties:", ":logbook:", "#+begin_comment"]) {
            lines.find(is_over);
        } else if content.is_empty() || rule_sign(content).is_some() || starts_with_one_of(content, &["#+", "# "]) {
            builder.end_paragraph();
        } else if content.starts_with('|') || content.starts_with(": ") {
            builder.verbatim(line);
        } else if let Some(words) = bullet(content) {
            builder.item(line.indent(), line, strip_prefix_any_case(words, "[x] ").unwrap_or(words))?;
        } else {
            builder.text(line);
        }
    }
    Ok(builder.finish())
}

/// `** Title   :tag:other:`
pub fn headline(line: Line<'_>) -> Option<(u8, &str)> {
    let title = line.text.trim_start_matches('*').strip_prefix(' ')?;
    let level = u8::try_from(line.text.len() - title.len() - 1).ok().filter(|&level| level > 0)?;
    let untagged = title.trim_end().rsplit_once(" :").filter(|(_, tags)| tags.ends_with(':') && !tags.contains(' '));
    Some((level, untagged.map_or(title, |(title, _)| title).trim()))
}
