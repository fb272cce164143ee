//! reStructuredText, with the directives and roles that Sphinx projects use for changes, issues and people.

use regex::Captures;
use rustc_hash::FxHashMap;

use super::indented::Builder;
use super::inline::{self, Piece};
use super::signs::{bullet, rule_sign};
use super::{Block, BlockKind, Rich, Target};
use crate::error::Result;
use crate::parse::section_name::is_kind_label;
use crate::parse::text::{Line, Pattern, is_number, is_one_of, lines, words};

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
    let targets: FxHashMap<String, &str> = lines.iter().filter_map(|line| link_target(line.content())).collect();
    let builder = Builder::new(text, move |text| read_inline(text, &targets));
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

/// Below any heading of the file's own.
const RELEASE_LEVEL: u8 = 100;

/// The directives of Sphinx's `changelog` extension, as the headings and list items that it would show.
impl<'a> Reader<'a> {
    /// `.. changelog::` gets its `:released:` on the day of the release.
    fn take_changelog(&mut self, line: Line, options: &[Line]) {
        if let Some(version) = value(options, "version") {
            let date = value(options, "released").unwrap_or("unreleased");
            self.builder.heading(RELEASE_LEVEL, line, &format!("{version} ({date})"));
        }
    }

    /// Of the `:tags:` of a `.. change::`, one that names a kind and the first other one become its sections.
    fn take_change(&mut self, line: Line<'a>, options: &[Line]) -> Result<()> {
        let tags = || value(options, "tags").unwrap_or_default().split(',').map(str::trim);
        let sections = [true, false].map(|is_kind| tags().find(|tag| is_kind_label(tag) == is_kind));
        self.builder.end_section(RELEASE_LEVEL + 1, line);
        for (level, name) in (RELEASE_LEVEL + 1..).zip(sections.into_iter().flatten().filter(|tag| !tag.is_empty())) {
            self.builder.heading(level, line, name);
        }
        self.builder.item(line.indent(), line, "")?;
        self.builder.end_paragraph();

        let mut tickets = Rich::default();
        for (name, target) in [("tickets", Target::Issue), ("pullreq", Target::PullRequest)] {
            for number in words(value(options, name).unwrap_or_default()).filter(|word| word.parse::<u32>().is_ok()) {
                tickets.text.push_str(if tickets.text.is_empty() { "(" } else { ", " });
                tickets.push_link(&format!("#{number}"), target.clone());
            }
        }
        tickets.text.push(')');
        let closing = (!tickets.links.is_empty()).then(|| Block::new(BlockKind::Paragraph, tickets, 0..0));
        self.open_change = Some((line.indent(), closing));
        Ok(())
    }

    fn close_change(&mut self) {
        if let Some((column, Some(tickets))) = self.open_change.take() {
            self.builder.close_items_from(column + 1);
            self.builder.end_item_with(tickets);
        }
    }
}

fn value<'a>(options: &[Line<'a>], name: &str) -> Option<&'a str> {
    let (_, value) = options.iter().filter_map(|&line| option(line)).find(|(own, _)| *own == name)?;
    (!value.is_empty()).then_some(value)
}

/// Roles for the project's own tracker. `feature` and `support` are those of the `releases` extension.
const ISSUE_ROLES: &[&str] = &[
    "issue", "issues", "gh-issue", "ghissue", "gh", "bug", "ticket", "bpo", "github", "feature", "support",
    "github-issue",
];
const PULL_REQUEST_ROLES: &[&str] =
    &["pr", "pull", "gh-pr", "ghpull", "ghpr", "mr", "pull-request", "pullrequest", "pullreq", "github-pr"];
const USER_ROLES: &[&str] = &["user", "ghuser", "gh-user", "github-user", "github_user", "author", "contributor"];
/// A role whose name ends so is another tracker's, as `rhbug` is.
const TRACKER_ENDINGS: &[&str] = &["bug", "bz", "bugzilla", "issue", "ticket", "trac", "jira", "lp", "sf"];

static MARKUP: Pattern = Pattern::new(concat!(
    r"``(?<code>(?s:.)+?)``|:(?<role>[a-zA-Z][a-zA-Z0-9:_-]*):`(?<argument>[^`]+)`",
    r"|`(?<label>[^`<]*)<(?<url>[^`<>]+)>`__?|`(?<name>[^`]+)`__?|`(?<default>[^`]+)`",
    r"|\*\*(?<em>[^*`]+)\*\*|\*(?<em2>[^*` \n][^*`]*)\*|\\(?<escaped>[*_`|])|(?<escaped2>:):$|(?<name2>[#@][A-Za-z0-9-]+)_",
));

fn read_inline(text: &str, targets: &FxHashMap<String, &str>) -> Rich {
    inline::read(text, &MARKUP, |found| piece(found, targets))
}

/// `.. _name: url`
fn link_target(content: &str) -> Option<(String, &str)> {
    let (name, url) = content.strip_prefix(".. _")?.split_once(": ")?;
    Some((name.trim_matches('`').to_lowercase(), url.trim()))
}

/// Adds code that may be the argument of a role as Sphinx's Markdown writes it: ``{issue}`12` ``.
/// `before` is the source up to the backtick. The text alone would not show a link or emphasis that starts there.
pub fn push_code_or_role(rich: &mut Rich, before: &str, code: &str) {
    let Some(role) = role_at_end(before).filter(|role| rich.text.ends_with(role)) else { return rich.push_code(code) };
    rich.truncate(rich.text.len() - role.len());
    role_piece(role.trim_matches(['{', '}']), code).add_to(rich, false);
}

/// With its braces. In `/users/{id}` and `${name}` they are part of a longer word.
fn role_at_end(source: &str) -> Option<&str> {
    let is_of_a_name = |c: char| c.is_ascii_lowercase() || ":-".contains(c);
    let lead = source.strip_suffix('}')?.trim_end_matches(is_of_a_name).strip_suffix('{')?;
    let starts_a_word = !lead.ends_with(|c: char| c.is_alphanumeric() || "/\\$.=".contains(c)) || lead.ends_with("`/");
    Some(&source[lead.len()..]).filter(|role| starts_a_word && *role != "{}")
}

fn piece<'a>(found: &Captures<'a>, targets: &FxHashMap<String, &str>) -> Piece<'a> {
    if let Some(name) = inline::group(found, &["name", "name2"]) {
        let url = targets.get(&name.to_lowercase());
        return url.map_or(Piece::Text(name), |url| Piece::Link(name.to_owned(), Target::Url((*url).to_owned())));
    }
    match (inline::group(found, &["role"]), inline::group(found, &["argument", "default"])) {
        (Some(role), Some(argument)) => role_piece(&role.to_ascii_lowercase(), argument),
        (None, Some(argument)) if argument.starts_with('~') || argument.contains(" <") => role_piece("", argument),
        (None, Some(code)) => Piece::Code(code),
        _ => inline::group(found, &["escaped", "escaped2"]).map_or_else(|| inline::common_piece(found), Piece::Text),
    }
}

fn role_piece<'a>(role: &str, argument: &'a str) -> Piece<'a> {
    let (label, target) =
        argument.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).unwrap_or((argument, argument));
    let numbered = |tracker: &str, kind: Target| {
        let number = |part: &str| if is_number(part) { format!("{tracker}#{part}") } else { part.to_owned() };
        // A word may follow the number, as in `12 major`.
        let numbers = target.split(',').filter_map(|part| part.split_whitespace().next());
        Piece::Link(numbers.map(number).collect::<Vec<_>>().join(", "), kind)
    };
    match role {
        // `-` and `0` stand for no issue.
        _ if ISSUE_ROLES.contains(&role) && target.starts_with(['-', '0']) => Piece::Text(""),
        _ if ISSUE_ROLES.contains(&role) => numbered("", Target::Issue),
        _ if PULL_REQUEST_ROLES.contains(&role) => numbered("", Target::PullRequest),
        _ if USER_ROLES.contains(&role) => Piece::Link(format!("@{}", target.trim_start_matches('@')), Target::User),
        _ if is_number(target) && TRACKER_ENDINGS.iter().any(|ending| role.ends_with(ending)) => {
            numbered(role, Target::Issue)
        }
        "cve" | "ghsa" | "pep" | "rfc" => {
            let prefix = role.to_ascii_uppercase() + if ["cve", "ghsa"].contains(&role) { "-" } else { " " };
            Piece::Link(format!("{prefix}{}", target.trim_start_matches(&prefix)), Target::Url(String::new()))
        }
        "ref" | "doc" | "term" => Piece::Text(label.trim()),
        _ => Piece::Code(label.trim().trim_start_matches(['~', '!', '.'])),
    }
}
