//! What is kept of a commit's message. Whole messages would be most of a store.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::parse::text::{Pattern, collapsed, has_word};
use crate::reconcile::history::SIDE_WORDS;
use crate::reconcile::warnings_in;

/// In bytes. Longer lines are cut.
const MAX_LINE_LENGTH: usize = 1000;
/// A message with more is a changelog.
const MAX_WARNINGS: usize = 20;
/// In bytes. Nobody wraps a shorter line.
const MIN_WRAPPED_LENGTH: usize = 50;
/// A subject that runs on for more lines is a description.
const MAX_SUBJECT_LINES: usize = 4;
/// A line that ends in one of these goes on, also where the next starts with a capital.
const OPEN_ENDS: &[&str] = &[
    ",", " a", " an", " and", " as", " by", " for", " from", " if", " in", " is", " of", " on", " or", " that", " the",
    " to", " when", " with",
];

/// A line that tells of a pull request, a copy or a revert.
static KEPT_LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"cherry[ _-]?pick|back[ _-]?port|merge[ _-]request|pr-url|(fix|close|resolve)[a-z]*:? (#|http)",
        r"|\breverts? (commit|\S*#\d)|(?m:^)\d+: .* r=\S+ a=",
    ))
});
static ADVISORY_ID: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(ghsa-\w{4}-|[a-z]{2,7}-[12]\d{3}-\d{4})"));
static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"[.!?]\s|\n\s*(\n|[*-] |[a-z-]+: )"));
static CO_AUTHOR: Pattern = Pattern::new(r"(?im-u:^[ \t]*co-authored-by:)([^<>\n]+<[^<>\n]*)>");
/// A subject such as "Fixed #12" or a converter's "[project @ …]", which leaves it to the body to say what was done.
static ONLY_A_TICKET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([-*:,. ]|(fix|close|resolve)[a-z]*|for|bug|issue|(#|[a-z]+-)\d+|\[project @ .*\])+$"));
/// A list's item, a trailer, or another line that starts anew.
static NEW_START: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([*+-] |\d+[.)] |[\w-]+: |\[\w+\] |\(cherry|(fix|close|resolve)[a-z]* #|https?:)"));
pub static MAIL_ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"<?([\w.+-]+)@[\w-]+(\.[\w-]+)*\.[a-z]{2,}\b>?"));

fn pattern(text: &str) -> Regex {
    let text = text.replace(r"\S", "[!-~]").replace(".*", "(?u:.*)");
    Regex::new(&format!("(?i-u){text}")).expect("a valid pattern")
}

/// The parts of a `Commit` that come from its message.
pub struct Excerpt {
    pub subject: String,
    pub body: String,
    pub warnings: Vec<String>,
}

impl Excerpt {
    pub fn of(message: &str, is_merge: bool) -> Self {
        let (subject, body) = split_title(message.trim());
        // The body of a merge starts with the title of its pull request.
        let has_title = is_merge || subject.starts_with("Merge");
        let title = Some(body).filter(|body| has_title && !body.is_empty()).map(title_of_merge);
        let mut kept: Vec<Cow<str>> = title.into_iter().collect();
        if KEPT_LINE.is_match(body) {
            kept.extend(body.lines().map(str::trim).filter(|line| KEPT_LINE.is_match(line)).map(Cow::from));
        }
        if ADVISORY_ID.is_match(body) {
            let sentences = sentences(body).filter(|sentence| ADVISORY_ID.is_match(sentence));
            kept.extend(sentences.map(|sentence| collapsed(sentence).into()));
        }
        kept.dedup();
        Self {
            subject: clean(&subject).into_owned(),
            body: kept.iter().map(|line| clean(line)).collect::<Vec<_>>().join("\n"),
            warnings: warnings_in(body).iter().take(MAX_WARNINGS).map(|line| clean(line).into()).collect(),
        }
    }
}

/// Each as `name<address`.
pub fn co_authors(message: &str) -> impl Iterator<Item = &str> {
    let found = message.contains('<').then(|| CO_AUTHOR.captures_iter(message));
    found.into_iter().flatten().filter_map(|found| Some(found.get(1)?.as_str().trim_start()))
}

/// Gives the title and the rest.
fn split_title(text: &str) -> (Cow<'_, str>, &str) {
    let (title, rest) = first_wrapped_line(text);
    if ONLY_A_TICKET.is_match(&title) {
        let (lead, _) = first_wrapped_line(rest.trim_start_matches(['-', '*', ' ']));
        if lead.contains(' ') && !NEW_START.is_match(&lead) {
            return (format!("{}: {lead}", title.trim_matches(['-', '*', ' ', ':', ',', '.'])).into(), rest);
        }
    }
    if title.ends_with(',') && rest.starts_with(char::is_lowercase) && !NEW_START.is_match(rest) {
        let (sequel, rest) = first_wrapped_line(rest);
        return (format!("{title} {sequel}").into(), rest);
    }
    // GitHub cuts a long title at any letter, and starts the body with what it cut off.
    match rest.strip_prefix('…').filter(|_| title.contains('…')).map(|rest| rest.split_once('\n').unwrap_or((rest, "")))
    {
        Some((cut_off, rest)) => (title.replacen('…', cut_off.trim_end(), 1).into(), rest),
        None => (title, rest),
    }
}

/// The first line, with those that it runs on into, and the rest.
fn first_wrapped_line(text: &str) -> (Cow<'_, str>, &str) {
    let (mut last, mut rest) = first_line(text);
    let mut whole = Cow::from(last);
    for _ in 1..MAX_SUBJECT_LINES {
        let (next, after) = first_line(rest);
        if !runs_on(last, next) {
            break;
        }
        (whole, last, rest) = (format!("{whole} {next}").into(), next, after);
    }
    (whole, rest.trim_start())
}

fn first_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
    (line.trim(), rest)
}

fn runs_on(line: &str, next: &str) -> bool {
    let is_ended = || line.ends_with(['.', '!', '?', ':']) || (line.ends_with(')') && line.contains("(#"));
    let is_open = || OPEN_ENDS.iter().any(|end| line.ends_with(end));
    !next.is_empty()
        && !is_ended()
        && (is_open() || (line.len() >= MIN_WRAPPED_LENGTH && !next.starts_with(char::is_uppercase)))
        && !NEW_START.is_match(next)
}

/// Bitbucket Server names the merged commit first, and lists the subjects below it. A squash lists its commits, and
/// their work often begins with a test.
fn title_of_merge(body: &str) -> Cow<'_, str> {
    match first_line(body) {
        (line, subjects) if line.starts_with("* commit '") => first_line(subjects).0.into(),
        (line, _) if line.starts_with("* ") && has_word(line, SIDE_WORDS) => {
            body.lines().find(|line| line.starts_with("* ") && !has_word(line, SIDE_WORDS)).unwrap_or(line).into()
        }
        _ => split_title(body).0,
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let ends = SENTENCE_END.find_iter(text).map(|end| end.start() + 1).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}

/// Without mail addresses and control characters, and not too long.
fn clean(line: &str) -> Cow<'_, str> {
    let mut line = if line.contains('@') { MAIL_ADDRESS.replace_all(line, "$1@…") } else { line.into() };
    if line.len() > MAX_LINE_LENGTH || line.contains(char::is_control) {
        line = line[..line.floor_char_boundary(MAX_LINE_LENGTH)].replace(char::is_control, " ").into();
    }
    line
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_telling_lines_of_a_body_are_kept() {
        let message = "Thank dev-a@example.org for lamp@1.2.3\r\n\r\nWhy.\r\nFixes #4\r\n\r\nIt leaked. This fixes\r\n\
                       CVE-2031-1000 too.\r\nCo-authored-by: Dev A <a@example.org>\r\n";
        let found = Excerpt::of(message, false);
        assert_eq!(found.subject, "Thank dev-a@… for lamp@1.2.3");
        assert_eq!(found.body, "Fixes #4\nThis fixes CVE-2031-1000 too.");
        assert!(Excerpt::of(message, true).body.starts_with("Why.\nFixes #4"));
        let squash = Excerpt::of("Merge commit from fork\n\n* test: a flood\n\n* fix: bound the tank", false);
        assert_eq!(squash.body, "* fix: bound the tank");
        assert_eq!(co_authors(message).collect::<Vec<_>>(), ["Dev A <a@example.org"]);
    }

    #[test]
    fn a_wrapped_subject_is_whole() {
        let long = "Keep the lamp alight when the wick gets shorter than";
        for (message, subject) in [
            (format!("{long}\nan inch.\nIt went out."), format!("{long} an inch.")),
            (format!("{long} an in… (#5)\n\n…ch\n\nWhy."), format!("{long} an inch (#5)")),
            (format!("{long} the\nOil allows"), format!("{long} the Oil allows")),
            ("Trim the wick,\n\nand the lens.".to_owned(), "Trim the wick, and the lens.".to_owned()),
            (format!("{long}\n- one\n- two"), long.to_owned()),
            (format!("{long}\nIt went out."), long.to_owned()),
            (format!("{long}\n[minor] trim it"), long.to_owned()),
            (format!("{long}\ngit-svn-id: 5"), long.to_owned()),
            ("add a lamp\nfix the horn".to_owned(), "add a lamp".to_owned()),
            ("- fixed LAMP-21,\n\n  Trim the wick\n\n- more".to_owned(), "fixed LAMP-21: Trim the wick".to_owned()),
            ("Fix #21\n\nSigned-off-by: Dev A".to_owned(), "Fix #21".to_owned()),
        ] {
            assert_eq!(Excerpt::of(&message, false).subject, subject);
        }
    }

    proptest! {
        #![proptest_config(crate::fuzzing::seeded(256))]

        #[test]
        fn no_address_is_kept(message in r"(Merge |…|\n|\r|\. |é| the|Fixes #4|CVE-2031-1000|BREAKING: | a@x\.org ){0,20}") {
            let Excerpt { subject, body, warnings } = Excerpt::of(&message, false);
            prop_assert!(!subject.contains('\n'));
            prop_assert!(![subject, body, warnings.concat()].concat().contains("a@x.org"));
        }
    }
}
