//! Inline markup, with the roles that Sphinx projects use for issues and people.

use regex::Captures;
use rustc_hash::FxHashMap;

use crate::parse::outline::inline::{self, Piece};
use crate::parse::outline::{Rich, Target};
use crate::parse::text::{Pattern, is_number};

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

pub fn read(text: &str, targets: &FxHashMap<String, &str>) -> Rich {
    inline::read(text, &MARKUP, |found| piece(found, targets))
}

/// `.. _name: url`
pub fn link_target(content: &str) -> Option<(String, &str)> {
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
