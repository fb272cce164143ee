//! RDoc, as in Ruby's `History.rdoc` and `History.txt`.

use super::indented::Builder;
use super::signs::{bullet, rule_sign};
use super::{Block, inline};
use crate::error::Result;
use crate::parse::text::{Line, Pattern, lines};

static MARKUP: Pattern = Pattern::new(concat!(
    r"[+`](?<code>[A-Za-z_:#@][^+` \n]*)[+`]|<(?:tt|code)>(?<code2>[^<]+)</(?:tt|code)>|\*(?<em>[^* \n][^*\n]*)\*",
    r"|\{(?<label>[^{}]+)\}\[(?<url>[^\] \n]+)\]|(?<label2>[^ \n\[\](]+)\[(?<url2>https?:[^\] \n]+)\]",
));

pub fn read(text: &str) -> Result<Vec<Block>> {
    let mut builder = Builder::new(text, |text| inline::read(text, &MARKUP, inline::common_piece));
    for line in lines(text) {
        if line.is_blank() || rule_sign(line.text).is_some() {
            builder.end_paragraph();
        } else if let Some((level, title)) = equals_heading(line) {
            builder.heading(level, line, title);
        } else if let Some(words) = bullet(line.content()) {
            builder.item(line.indent(), line, words)?;
        } else {
            builder.text(line);
        }
    }
    Ok(builder.finish())
}

/// `== Title`, as RDoc and AsciiDoc write it.
pub fn equals_heading(line: Line<'_>) -> Option<(u8, &str)> {
    let title = line.text.trim_start_matches('=');
    let level = line.text.len() - title.len();
    (1..=6).contains(&level).then(|| (level as u8, title.trim().trim_end_matches('=').trim_end()))
}
