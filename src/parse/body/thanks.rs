//! People who are thanked for a whole release.

use super::section::Purpose;
use crate::parse::credits::{handles_in, is_any_name};
use crate::parse::outline::Block;
use crate::parse::text::*;
use crate::parse::vocabulary::*;

const MAX_NAME_WORDS: usize = 5;

pub fn in_item(item: &Block, purpose: Purpose) -> Option<Vec<String>> {
    let line = item.first_leaf();
    if line.text().contains(FIRST_CONTRIBUTION) {
        return Some(handles_in(&line.rich));
    }
    // "7 contributors to this release:"
    if let [_, people @ ..] = &item.children[..]
        && people.first().is_some_and(Block::is_item)
        && words(line.text()).count() <= MAX_NAME_WORDS
        && announces_a_list(line.text())
    {
        return Some(people.iter().map(|it| in_item(it, Purpose::Thanks)).collect::<Option<Vec<_>>>()?.concat());
    }
    // "Thanks to our contributors: @a, @b"
    let after_thanks = line.text().split_once(':').filter(|(lead, _)| opens(lead) && has_word(lead, &["contributors"]));
    if let Some(names) = after_thanks.filter(|_| item.children.len() == 1).and_then(|_| in_paragraph(line, purpose)) {
        return Some(names);
    }
    if purpose != Purpose::Thanks || item.children.len() > 1 {
        return None;
    }
    let handles = handles_in(&line.rich);
    if !handles.is_empty() {
        let says_what_for = line.text().starts_with('@') && !line.text().contains('#');
        return (says_what_for || line.text().split_whitespace().count() <= handles.len() * MAX_NAME_WORDS)
            .then_some(handles);
    }
    let is_name =
        |it: &String| (is_any_name(it) || it.split(' ').count() <= 2) && !it.split(' ').next().is_some_and(is_verb);
    // A mark such as `+` may follow the name of a newcomer.
    names_in(line.text().trim_end_matches(['+', '*', ' '])).filter(|names| names.iter().all(is_name))
}

/// "Thanks to…", "We would like to thank…".
pub fn opens(text: &str) -> bool {
    let after_leads = word_starts(text).find(|rest| !starts_with_phrase(rest, THANKS_LEADS));
    after_leads.is_some_and(|rest| starts_with_phrase(rest, THANKS_OPENINGS))
}

/// "Thanks to everyone who made this release possible:"
pub fn announces_a_list(text: &str) -> bool {
    let last_sentence = text.rsplit(". ").next().unwrap_or(text);
    text.ends_with(':') && has_word(last_sentence, THANKS_WORDS)
}

pub fn in_paragraph(paragraph: &Block, purpose: Purpose) -> Option<Vec<String>> {
    let text = paragraph.text();
    if purpose != Purpose::Thanks && !opens(text) {
        return None;
    }
    let list = text.split_once(':').map_or(text, |(_, list)| list);
    let names = names_in(list).filter(|_| purpose == Purpose::Thanks || list.len() < text.len());
    // Sponsors are thanked last, and made none of the release.
    let mut rich = paragraph.rich.clone();
    let of_sponsors = rich.text.find("sponsor").and_then(|at| rich.text[..at].rfind(". "));
    rich.truncate(of_sponsors.unwrap_or(rich.text.len()));
    names.or_else(|| Some(handles_in(&rich)).filter(|handles| !handles.is_empty()))
}

/// The names of a list with commas, or with one name a line. None for a sentence.
fn names_in(list: &str) -> Option<Vec<String>> {
    let separator = if list.contains(',') { ',' } else { '\n' };
    let list = list.trim_end_matches(['.', '!']);
    let parts: Vec<String> = list.split(separator).map(collapsed).collect();
    let parts: Vec<&str> = parts.iter().flat_map(|part| part.split(" and ")).collect();
    let names: Vec<String> = parts.iter().filter_map(|part| name(part)).collect();
    let is_sentence =
        starts_with_one_of(list.trim(), &["thank"]) || parts.len() == 1 && !names.iter().all(|name| is_any_name(name));
    (!is_sentence && names.len() * 5 >= parts.len() * 4).then_some(names)
}

fn name(part: &str) -> Option<String> {
    let part = part.strip_prefix("and ").unwrap_or(part);
    // An employer or a handle may follow in brackets.
    let part = part.split(" (").next().unwrap_or(part).trim_matches(['@', ' ', '"']);
    let is_phrase = part.split(' ').filter(|word| word.starts_with(char::is_lowercase)).count() >= 3;
    let is_other = part.starts_with(['<', '(']) || part.contains("://") || is_phrase || part == "and";
    let is_name = part.contains(char::is_alphanumeric) && part.split(' ').count() <= MAX_NAME_WORDS;
    (is_name && !is_other).then(|| part.to_owned())
}
