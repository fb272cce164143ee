//! The sentences of a commit's message that those who upgrade must see.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::grammar::{Finding, Passage, Voice, has};
use super::warnings::{self, Exposure, Warning, is_breaking_tag, says_none};
use super::{assign_topics, classify};
use crate::model::{Entry, Origin};
use crate::parse::text::{collapsed, words};

/// From such a line on, a robot quotes the notes of another project.
const QUOTATIONS: &[&str] =
    &["Bumps ", "Updates `", "Updates the requirements", "This PR contains the following", "<details"];
/// A label of more words is a sentence.
const MAX_LABEL_WORDS: usize = 3;
/// In bytes. What explains a break is cut after the sentence that passes this.
const MAX_EXPLANATION: usize = 300;

/// `message` is the body of a commit, or the title of one inside a pull request. Each warning is one line.
pub fn warnings_in(message: &str) -> Vec<String> {
    if !warnings::RULES.may_apply_to(&collapsed(message)) {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut blocks = blocks(message).into_iter().peekable();
    while let Some(block) = blocks.next() {
        let (label, explanation) = block.text.split_once(':').unwrap_or((&block.text, ""));
        if words(label).nth(MAX_LABEL_WORDS).is_some() || !is_breaking_tag(label) || label.ends_with('.') {
            found.extend(sentences(&block.text).filter(|sentence| warns(sentence)).map(str::to_owned));
            continue;
        }
        // A label that stands alone is explained by the next paragraph, or by each item of the next list.
        let mut explanations = vec![explanation.to_owned()];
        if words(explanation).next().is_none() {
            let paragraph = blocks.next_if(|next| next.role == Role::Paragraph && !next.is_trailer());
            let items = std::iter::from_fn(|| blocks.next_if(|next| next.role == Role::Item));
            explanations.extend(paragraph.into_iter().chain(items).map(|block| block.text));
        }
        explanations.retain(|text| words(text).next().is_some() && !says_none(text));
        found.extend(explanations.iter().map(|text| format!("{label}: {}", shortened(text.trim()))));
    }
    found.dedup();
    found
}

/// Whether a title alone would raise a flag, or count as a fix about initialization.
pub fn is_alarming(title: &str) -> bool {
    if !warnings::RULES.may_apply_to(title) && !title.contains("nit") {
        return false;
    }
    let mut entry =
        Entry { text: title.to_owned(), raw: title.to_owned(), origin: Origin::Commits, ..Entry::default() };
    classify(&mut entry);
    assign_topics(&mut entry, &[]);
    entry.is_removal
        || entry.is_deprecation
        || entry.is_security
        || entry.topics.iter().any(|it| it == "initialization")
}

fn warns(sentence: &str) -> bool {
    warnings::RULES.findings(&Passage::new(sentence)).any(|finding| is_of_this_commit(&finding))
}

/// A body also tells of the steps of the work and of other projects: "`slice()` is deprecated" mostly gives a reason.
fn is_of_this_commit(Finding { verdict, clause, .. }: &Finding<Warning>) -> bool {
    let is_done_here = clause.voice == Some(Voice::Active) || has(clause.helpers, &["now"]);
    match verdict {
        Warning::Breaking => is_done_here || clause.phrase == "!:" || clause.follows(&["this"], 6),
        Warning::Deprecation => is_done_here || (clause.voice == Some(Voice::Joined) && clause.word.is("deprecate")),
        Warning::Removal(Exposure::Support) => is_done_here,
        Warning::Removal(Exposure::Interface) => {
            let mut named = clause.subject.iter().chain(clause.object);
            is_done_here && named.any(|word| word.is("deprecated") || word.text.starts_with("--"))
        }
        _ => false,
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let stops =
        text.match_indices(". ").map(|(at, _)| at + 1).filter(|&end| !text[end + 1..].starts_with(char::is_lowercase));
    stops.chain([text.len()]).map(move |end| text[std::mem::replace(&mut start, end)..end].trim())
}

fn shortened(text: &str) -> &str {
    text.match_indices(". ").find(|(at, _)| *at > MAX_EXPLANATION).map_or(text, |(at, _)| &text[..=at])
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Paragraph,
    Heading,
    Item,
}

/// Wrapped lines, joined.
struct Block {
    role: Role,
    text: String,
}

impl Block {
    /// As "Signed-off-by: …" and "Closes #4" are.
    fn is_trailer(&self) -> bool {
        let mut parts = self.text.split(' ');
        parts.next().is_some_and(|key| key.ends_with(':') && key.contains('-'))
            || parts.next().is_some_and(|next| next.starts_with('#'))
    }
}

/// Without code, quotations, comments and the boxes of a template that nobody ticked.
fn blocks(message: &str) -> Vec<Block> {
    let own = message.split_inclusive('\n').take_while(|line| !QUOTATIONS.iter().any(|start| line.starts_with(start)));
    let own = &message[..own.map(str::len).sum()];
    let (mut blocks, mut hidden_depth, mut is_unticked) = (Vec::<Block>::new(), 0, false);
    for (event, place) in Parser::new_ext(own, Options::ENABLE_TASKLISTS).into_offset_iter() {
        let is_in_new_item = blocks.last().is_some_and(|last| last.role == Role::Item && last.text.is_empty());
        let mut start = |role| blocks.push(Block { role, text: String::new() });
        let text = match &event {
            Event::Text(text) => text,
            Event::Code(_) => &own[place.clone()],
            Event::SoftBreak | Event::HardBreak => " ",
            _ => "",
        };
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::BlockQuote(_)) => hidden_depth += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::BlockQuote(_)) => hidden_depth -= 1,
            Event::Start(Tag::Heading { .. }) => start(Role::Heading),
            Event::Start(Tag::Item) => start(Role::Item),
            Event::Start(Tag::Paragraph) if !is_in_new_item => start(Role::Paragraph),
            Event::SoftBreak if starts_with_a_label(&own[place.end..]) => start(Role::Paragraph),
            Event::TaskListMarker(is_ticked) => is_unticked = !is_ticked,
            Event::End(TagEnd::Item) => is_unticked = false,
            _ => {}
        }
        if let Some(block) = blocks.last_mut().filter(|_| hidden_depth == 0 && !is_unticked) {
            block.text.push_str(text);
        }
    }
    blocks.iter_mut().for_each(|block| block.text = collapsed(&block.text));
    blocks.retain(|block| !block.text.is_empty());
    blocks
}

/// Such a line, as "BREAKING CHANGE: …" or "Signed-off-by: …", does not continue the one above.
fn starts_with_a_label(rest: &str) -> bool {
    let line = rest.lines().next().unwrap_or_default().trim_start();
    line.split_once(':').is_some_and(|(label, after)| {
        (after.starts_with(' ') && !label.contains(' '))
            || (label.starts_with(char::is_uppercase) && is_breaking_tag(label))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_keeps_its_words_and_raises_its_flag_on_a_later_line() {
        let (breaking, removal, deprecation) = ((true, false, false), (false, true, false), (false, false, true));
        for (message, warning, flags) in [
            (
                "Tidy up.\nBREAKING CHANGE: wicks are\nnow metric\nSigned-off-by: A",
                "BREAKING CHANGE: wicks are now metric",
                breaking,
            ),
            ("BREAKING-CHANGE:\n\nwicks are metric\n\nCloses #4", "BREAKING-CHANGE: wicks are metric", breaking),
            ("## Breaking changes\n\n- `glow` takes a colour", "Breaking changes: `glow` takes a colour", breaking),
            ("* feat(cli)!: take a colour\n\n* fix the test", "feat(cli)!: take a colour", breaking),
            ("Tidy up.\n\nBREAKING change.", "BREAKING change.", breaking),
            ("It is tidier. This is a breaking\nchange.", "This is a breaking change.", breaking),
            ("It is old. This drops support\nfor Python 3.7.", "This drops support for Python 3.7.", removal),
            ("The `--wick` flag is now deprecated.", "The `--wick` flag is now deprecated.", deprecation),
        ] {
            assert_eq!(warnings_in(message), [warning]);
            let mut entry = Entry { text: format!("refactor: rework the lamp\n{warning}"), ..Entry::default() };
            classify(&mut entry);
            assert_eq!((entry.is_breaking, entry.is_removal, entry.is_deprecation), flags, "{warning}");
        }
    }

    #[test]
    fn denials_templates_quotations_and_steps_of_the_work_are_no_warnings() {
        for message in [
            "BREAKING CHANGE: none",
            "BREAKING CHANGES: N/A",
            "Breaking change: No. It only adds a flag.",
            "## Breaking changes\n\n<!-- List breaking changes here -->\n\n## Tests\n\nAll pass",
            "BREAKING CHANGE:\n\nSigned-off-by: A",
            "- [x] Bug fix\n- [ ] Breaking change (it changes behaviour)",
            "Bumps wick from 1 to 2.\n\nBREAKING CHANGE: wicks are metric",
            "> BREAKING CHANGE: wicks are metric",
            "* remove the `trim_wick` helper\n* remove unused imports",
        ] {
            assert_eq!(warnings_in(message), [""; 0], "{message}");
        }
    }
}
