//! What shows, in any markup or in none, that a line starts a list item, draws a rule or is a release's title.

use regex::Regex;

use crate::parse::date;
use crate::parse::text::{is_number, starts_with_one_of};
use crate::parse::title::{self, Form, Title};

const BULLETS: &[&str] = &["*", "-", "+", "*)", "--", "**", "#.", "o", ".", "•", "·", "–", "—", "◦", "▪"];
/// In bytes. What stands before a later colon is a clause.
pub const MAX_LABEL_LENGTH: usize = 24;

/// The text after a list marker at the start of `content`.
pub fn bullet(content: &str) -> Option<&str> {
    let is_marker = |word: &str| {
        BULLETS.contains(&word) || word.strip_suffix(['.', ')']).is_some_and(|it| it.len() <= 2 && is_number(it))
    };
    let gap = content.bytes().take("• ".len()).position(|byte| matches!(byte, b' ' | b'\t'));
    let after_marker = gap.filter(|&gap| is_marker(&content[..gap])).map(|gap| &content[gap + 1..]);
    after_marker.or_else(|| content.strip_prefix(['・', '•']))
}

/// The sign that a rule or an underline is made of.
pub fn rule_sign(line: &str) -> Option<char> {
    let line = line.trim();
    let sign = line.chars().next().filter(|sign| "=-~^*+#_\"'`.:".contains(*sign))?;
    (line.len() >= 3 && line.chars().all(|c| c == sign)).then_some(sign)
}

/// `#12 Text`, `#12, #13: Text` or `LAMP-12: Text`, where the number stands for the bullet.
pub fn starts_with_an_issue(content: &str) -> bool {
    let is_issue = |word: &str| {
        let (tracker, number) = word.rsplit_once(['#', '-']).unwrap_or_default();
        is_number(number)
            && (word.contains('#') || (tracker.len() > 1 && tracker.bytes().all(|b| b.is_ascii_uppercase())))
    };
    // With no colon, only a capital or a label tells it from a wrapped line that starts with a number.
    let is_before_a_note = |(number, text): (&str, &str)| {
        is_number(number) && text.starts_with(|c: char| c.is_uppercase() || "([-".contains(c))
    };
    lead_of(content).is_some_and(|lead| lead.split([',', ' ', '/']).filter(|word| !word.is_empty()).all(is_issue))
        || content.strip_prefix('#').and_then(|rest| rest.split_once(' ')).is_some_and(is_before_a_note)
}

/// `cli: text`, `API exp : text` or `[fix] text`, where a label stands for the bullet.
pub fn starts_with_a_label(content: &str) -> bool {
    let in_brackets = || {
        let rest = content.strip_prefix('[')?;
        let close = rest.bytes().take(MAX_LABEL_LENGTH + 1).position(|byte| byte == b']')?;
        rest[close..].starts_with("] ").then(|| &rest[..close])
    };
    lead_of(content).or_else(in_brackets).is_some_and(|label| {
        label.len() <= MAX_LABEL_LENGTH
            && label.split_whitespace().count() <= 3
            && label.chars().all(|c| c.is_alphanumeric() || " -_/.,()#+!".contains(c))
    })
}

/// The words before a colon that more words follow.
fn lead_of(content: &str) -> Option<&str> {
    if !content.starts_with(|c: char| c.is_alphanumeric() || c == '#') {
        return None;
    }
    let colon = content.bytes().take(2 * MAX_LABEL_LENGTH).position(|byte| byte == b':')?;
    content[colon + 1..].starts_with([' ', '\t']).then(|| &content[..colon])
}

/// Whether the lines of a paragraph are a list that has labels for bullets.
pub fn is_labelled_list<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let (mut all, mut labelled, mut opens_with_one) = (0, 0, false);
    for line in lines {
        let has_label = starts_with_a_label(line);
        opens_with_one |= all == 0 && has_label;
        (all, labelled) = (all + 1, labelled + usize::from(has_label));
    }
    labelled >= 2 && if opens_with_one { labelled * 2 >= all } else { labelled * 3 >= all * 2 }
}

/// Which lines of a text may start a release.
#[derive(Clone, Copy)]
pub enum Titles<'a> {
    Usual,
    /// The user's own pattern.
    Matching(&'a Regex),
    /// The text is the notes of one release.
    None,
}

impl Titles<'_> {
    pub fn is_title(self, line: &str) -> bool {
        match self {
            Self::Usual => title::parse(line).is_some_and(|title| title.stands_alone()),
            Self::Matching(pattern) => pattern.is_match(line),
            Self::None => false,
        }
    }

    /// Whether a bullet's text is a release's title, and not an entry that names some version.
    pub fn is_title_after_a_bullet(self, text: &str) -> bool {
        let is_announced =
            starts_with_one_of(text, &["changes in ", "noteworthy changes "]) || text.contains(" Changes in ");
        let is_no_entry = |title: Title| !title.is_named() || (title.remarks == 0 && is_announced);
        self.is_title(text) && title::parse(text).is_none_or(is_no_entry)
    }
}

pub fn is_only_a_version(line: &str) -> bool {
    title::parse(line).is_some_and(|title| title.form == Form::Numbered && !title.is_named() && title.remarks == 0)
}

pub fn is_dated_version(line: &str) -> bool {
    let is_no_sentence = |title: &Title| title.remarks == 0 || !(title.is_named() || title.runs_on);
    // Nearly every line is asked about, and the date alone rules most of them out.
    let has_date = line.len() <= title::MAX_LENGTH && date::find(line).is_some();
    has_date && title::parse(line).is_some_and(|it| it.form == Form::Numbered && it.is_dated() && is_no_sentence(&it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_in_brackets_may_be_as_long_as_the_limit() {
        let line = |label: &str| format!("[{label}] Mend the lamp");
        assert!(starts_with_a_label(&line(&"é".repeat(MAX_LABEL_LENGTH / 2))));
        assert!(!starts_with_a_label(&line(&"a".repeat(MAX_LABEL_LENGTH + 1))));
        assert!(!starts_with_a_label(&line(&format!("a{}", "é".repeat(MAX_LABEL_LENGTH)))));
    }
}
