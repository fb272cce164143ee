//! The directives of Sphinx's `changelog` extension, as the headings and list items that it would show.

use super::{Reader, option};
use crate::error::Result;
use crate::parse::outline::{Block, BlockKind, Rich, Target};
use crate::parse::section_name::is_kind_label;
use crate::parse::text::{Line, words};

/// Below any heading of the file's own.
const RELEASE_LEVEL: u8 = 100;

impl<'a> Reader<'a> {
    /// `.. changelog::` gets its `:released:` on the day of the release.
    pub(super) fn take_changelog(&mut self, line: Line, options: &[Line]) {
        if let Some(version) = value(options, "version") {
            let date = value(options, "released").unwrap_or("unreleased");
            self.builder.heading(RELEASE_LEVEL, line, &format!("{version} ({date})"));
        }
    }

    /// Of the `:tags:` of a `.. change::`, one that names a kind and the first other one become its sections.
    pub(super) fn take_change(&mut self, line: Line<'a>, options: &[Line]) -> Result<()> {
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

    pub(super) fn close_change(&mut self) {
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
