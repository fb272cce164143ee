//! reStructuredText, with the roles that Sphinx projects use for issues and people.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

use super::indented::Builder;
use super::inline::{self, Piece};
use super::plain::{bullet, rule_sign};
use super::{Block, Target};
use crate::error::Result;
use crate::parse::text::{Line, is_number, is_one_of, lines};

/// Directives whose content is prose. That of any other is code.
const ADMONITIONS: &[&str] = &["note", "warning", "important", "caution", "attention", "tip", "danger", "admonition"];

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    inline::pattern(concat!(
        r"``(?<code>(?s:.)+?)``|:(?<role>[a-zA-Z][a-zA-Z0-9:_-]*):`(?<argument>[^`]+)`",
        r"|`(?<label>[^`<]*)<(?<url>[^`<>]+)>`__?|`(?<name>[^`]+)`__?|`(?<code2>[^`]+)`",
        r"|\*\*(?<em>[^*`]+)\*\*|\*(?<em2>[^*` \n][^*`]*)\*|\\(?<escaped>[*_`|])|(?<escaped2>:):$|(?<name2>[#@][A-Za-z0-9-]+)_",
    ))
});

pub fn read(text: &str) -> Result<Vec<Block>> {
    let lines: Vec<Line> = lines(text).collect();
    let targets: FxHashMap<String, &str> = lines.iter().filter_map(|line| link_target(line.content())).collect();
    let mut builder = Builder::new(text, move |text| inline::read(text, &MARKUP, |found| piece(found, &targets)));
    // A heading's level is the order in which its style first appears.
    let mut styles: Vec<(char, bool)> = Vec::new();
    let mut index = 0;
    while let Some(&line) = lines.get(index) {
        let content = line.content();
        let is_overlined =
            index > 0 && rule_sign(lines[index - 1].text).is_some() && (index < 2 || lines[index - 2].is_blank());
        let underline = lines.get(index + 1).filter(|next| next.indent() == 0).and_then(|next| rule_sign(next.text));
        index += 1;
        if content.is_empty() || rule_sign(content).is_some() {
            builder.end_paragraph();
        } else if let Some(sign) =
            underline.filter(|_| is_overlined || (line.indent() == 0 && bullet(content).is_none()))
        {
            if !styles.contains(&(sign, is_overlined)) {
                styles.push((sign, is_overlined));
            }
            builder.heading(
                1 + styles.iter().take_while(|&&style| style != (sign, is_overlined)).count() as u8,
                line,
                content,
            );
        } else if content == ".." || content.starts_with(".. ") {
            builder.close_items_from(line.indent());
            let directive = content[2..].split_once("::").map(|(name, _)| name.trim());
            if !directive.is_some_and(|name| is_one_of(name, ADMONITIONS)) {
                let body = indented_beyond(&lines[index..], line.indent());
                body.iter()
                    .filter(|_| directive.is_some_and(|name| name.contains("code")))
                    .for_each(|&line| builder.verbatim(line));
                index += body.len();
                builder.end_paragraph();
            }
        } else {
            let words = bullet(content);
            match words {
                Some(words) => builder.item(line.indent(), line, words)?,
                None => builder.text(line),
            }
            if content.ends_with("::") {
                let column = line.indent() + words.map_or(0, |words| content.len() - words.trim_start().len());
                let literal = indented_beyond(&lines[index..], column);
                literal.iter().for_each(|&line| builder.verbatim(line));
                index += literal.len();
                builder.end_paragraph();
            }
        }
    }
    Ok(builder.finish())
}

fn indented_beyond<'a, 'b>(lines: &'a [Line<'b>], column: usize) -> &'a [Line<'b>] {
    let block = &lines[..lines.iter().take_while(|line| line.is_blank() || line.indent() > column).count()];
    &block[..block.iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1)]
}

/// `.. _name: url`
fn link_target(content: &str) -> Option<(String, &str)> {
    let (name, url) = content.strip_prefix(".. _")?.split_once(": ")?;
    Some((name.trim_matches('`').to_lowercase(), url.trim()))
}

fn piece<'a>(found: &Captures<'a>, targets: &FxHashMap<String, &str>) -> Piece<'a> {
    if let Some(name) = inline::group(found, &["name", "name2"]) {
        let url = targets.get(&name.to_lowercase());
        return url.map_or(Piece::Text(name), |url| Piece::Link(name.to_owned(), Target::Url((*url).to_owned())));
    }
    match (inline::group(found, &["role"]), inline::group(found, &["argument", "escaped", "escaped2"])) {
        (Some(role), Some(argument)) => role_piece(&role.to_ascii_lowercase(), argument),
        (None, Some(escaped)) => Piece::Text(escaped),
        _ => inline::common_piece(found),
    }
}

fn role_piece<'a>(role: &str, argument: &'a str) -> Piece<'a> {
    let (label, target) =
        argument.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).unwrap_or((argument, argument));
    let numbered = |kind: Target| {
        let number = |part: &str| if is_number(part) { format!("#{part}") } else { part.to_owned() };
        Piece::Link(target.split(',').map(|part| number(part.trim())).collect::<Vec<_>>().join(", "), kind)
    };
    match role {
        "issue" | "issues" | "gh-issue" | "ghissue" | "gh" | "bug" | "ticket" | "bpo" | "github" => {
            numbered(Target::Issue)
        }
        "pr" | "pull" | "gh-pr" | "ghpull" | "mr" | "pull-request" | "pullrequest" => numbered(Target::PullRequest),
        "user" | "ghuser" | "gh-user" | "github-user" | "author" => {
            Piece::Link(format!("@{}", target.trim_start_matches('@')), Target::User)
        }
        "cve" | "ghsa" | "pep" | "rfc" => {
            let (prefix, joint) = (role.to_ascii_uppercase(), if ["cve", "ghsa"].contains(&role) { "-" } else { " " });
            Piece::Link(
                format!("{prefix}{joint}{}", target.trim_start_matches(&format!("{prefix}-"))),
                Target::Url(String::new()),
            )
        }
        "ref" | "doc" | "term" => Piece::Text(label.trim()),
        _ => Piece::Code(label.trim().trim_start_matches(['~', '!', '.'])),
    }
}
