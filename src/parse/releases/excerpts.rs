//! Pieces of changelogs that stand among other text, such as source code.
//!
//! Markdown would draw that text into the note above it, and a stray fence or comment would hide the notes below it.

use crate::parse::text::{Line, is_number, lines};
use crate::parse::title;

/// A heading with no name, which ends all sections.
const BREAK: &str = "#";

/// Leaves only headings and list items, each on its own line. None unless some notes have a byline such as `(#12, @a)`,
/// since only that shows where a note ends.
pub fn isolate(text: &str) -> Option<String> {
    lines(text).any(has_byline).then_some(())?;
    let mut kept = String::with_capacity(text.len());
    let (mut is_in_a_note, mut is_note_ended, mut follows_a_blank) = (false, false, false);
    for line in lines(text) {
        let content = line.content();
        let is_bullet = content.starts_with("- ") || content.starts_with("* ");
        let goes_on = match is_note_ended {
            true => is_bullet && !follows_a_blank && !has_byline(line),
            false => line.text.starts_with(' ') || (!follows_a_blank && !line.text.starts_with('\t')),
        };
        if is_heading(line) {
            is_in_a_note = false;
            kept.push_str(line.text);
        } else if content.is_empty() || (is_in_a_note && goes_on && (!is_bullet || line.indent() > 1)) {
            is_note_ended |= has_byline(line);
            kept.push_str(line.text);
        } else if has_byline(line) || (is_bullet && line.indent() <= 1) {
            // A byline with no bullet above it is the end of a note that was cut.
            (is_in_a_note, is_note_ended) = (true, has_byline(line));
            kept.extend(["- ", if is_bullet { content[1..].trim_start() } else { content }]);
        } else {
            is_in_a_note = false;
            kept.push_str(BREAK);
        }
        kept.push('\n');
        follows_a_blank = content.is_empty();
    }
    Some(kept)
}

/// Whether source code stands outside of fences, as it does in no changelog.
pub fn has_bare_code(text: &str) -> bool {
    let is_code = |it: &str| it.starts_with("//") || (it.ends_with(['{', '}']) && !it.starts_with([' ', '-', '*']));
    text.split("```").step_by(2).flat_map(str::lines).any(is_code)
}

/// One `#` starts a comment in many languages.
fn is_heading(line: Line) -> bool {
    let title = line.text.strip_prefix("# ").and_then(title::parse);
    line.text.starts_with("##") || title.is_some_and(|title| !title.is_named() && title.remarks == 0)
}

fn has_byline(line: Line) -> bool {
    let credit = line.text.rfind("([#").or_else(|| line.text.rfind("(#")).map_or("", |at| &line.text[at..]);
    let number = credit.trim_start_matches(['(', '[', '#']).split([']', ',', ' ']).next();
    number.is_some_and(is_number) && (credit.contains(" @") || credit.contains("[@"))
}
