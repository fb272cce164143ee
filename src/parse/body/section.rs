//! What the headings and labels above an entry say about it.

use crate::model::{Entry, Fact, Kind, SECTION_SEPARATOR};
use crate::names::sig_name;
use crate::parse::outline::Block;
use crate::parse::section_name::{Meaning, bare, is_breaking, is_kind_label, meaning};
use crate::parse::text::{collapsed, excerpt, is_one_of, starts_with_one_of, words};
use crate::parse::vocabulary::*;

/// A paragraph such as `BUG FIXES:` ranks below every heading, and a parent item below that.
pub const LABEL_LEVEL: u8 = u8::MAX - 1;
const PARENT_LEVEL: u8 = u8::MAX;
/// In bytes. A longer name is cut, since every entry under it repeats it.
pub const MAX_NAME_LENGTH: usize = 120;
const MAX_THANKS_WORDS: usize = 12;
const MAX_SPONSORS_WORDS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Purpose {
    #[default]
    Notes,
    Downloads,
    Thanks,
    Sponsors,
}

/// A section together with what it inherits.
#[derive(Clone, Default)]
struct Section {
    level: u8,
    name: String,
    purpose: Purpose,
    is_about_dependencies: bool,
    is_about_security: bool,
    /// The innermost kind that it or a section around it names.
    kind: Option<Kind>,
    is_breaking: bool,
    /// A list has stood in it or in one of its subsections.
    has_had_a_list: bool,
    /// Its name after those of the sections around it.
    path: Option<String>,
    component: Option<String>,
    sig: Option<String>,
}

#[derive(Default)]
pub struct Sections {
    open: Vec<Section>,
    outside: Section,
}

impl Sections {
    /// A heading with no name only ends the sections of its level.
    pub fn enter_heading(&mut self, level: u8, name: &str) {
        self.leave_heading(level);
        if !name.is_empty() {
            self.push(level, name);
        }
    }

    pub fn leave_heading(&mut self, level: u8) {
        self.open.retain(|section| section.level < level);
    }

    /// Whether a heading of this level ends the innermost section, and does not start a subsection of it.
    pub fn is_ended_by(&self, level: u8) -> bool {
        level <= self.innermost().level
    }

    pub fn note_list(&mut self) {
        self.open.iter_mut().for_each(|section| section.has_had_a_list = true);
    }

    /// Generators put the table of all commits after the list of breaking changes, under headings of a lower level.
    /// So a table under a heading of its own is no part of such a section, once that has had its list.
    pub fn enter_table(&mut self) {
        let [.., outer, inner] = &self.open[..] else { return };
        let warns = outer.is_breaking || matches!(outer.kind, Some(Kind::Deprecation | Kind::Removal));
        if warns && outer.has_had_a_list && !inner.has_had_a_list {
            let (outer_level, level, name) = (outer.level, inner.level, inner.name.clone());
            self.leave_heading(outer_level);
            self.push(level, &name);
        }
    }

    pub fn enter_label(&mut self, name: &str) {
        self.enter_heading(LABEL_LEVEL, name);
    }

    /// For a blank line between two tight lists. Projects put their usual list right after that of "Breaking changes:".
    pub fn leave_breaking_label(&mut self) {
        self.open.pop_if(|label| label.level == LABEL_LEVEL && is_breaking(&label.name.to_lowercase()));
    }

    /// Gives what `leave_parent` needs.
    pub fn enter_parent(&mut self, label: Option<&str>) -> usize {
        let depth = self.open.len();
        if let Some(label) = label.filter(|label| !label.is_empty()) {
            self.push(PARENT_LEVEL, label);
        }
        depth
    }

    pub fn leave_parent(&mut self, depth: usize) {
        self.open.truncate(depth);
    }

    pub fn purpose(&self) -> Purpose {
        self.innermost().purpose
    }

    /// Gives `entry` the section, the component and the SIG that it stands under.
    pub fn place(&self, entry: &mut Entry) {
        let section = self.innermost();
        entry.section.clone_from(&section.path);
        entry.component.clone_from(&section.component);
        if let Some(sig) = section.sig.as_ref().filter(|sig| !entry.sigs.contains(sig)) {
            entry.sigs.push(sig.clone());
            entry.reasons.add(Fact::Sigs, "stands under a SIG's heading", section.path.as_deref().unwrap_or_default());
        }
    }

    pub fn innermost_name(&self) -> &str {
        &self.innermost().name
    }

    /// Whether the sections say what their entries are, as "Fixed" and "Breaking changes" do.
    pub fn names_a_kind(&self) -> bool {
        self.innermost().kind.is_some() || self.innermost().is_breaking
    }

    pub fn is_breaking(&self) -> bool {
        self.innermost().is_breaking
    }

    pub fn is_about_known_issues(&self) -> bool {
        self.innermost().kind == Some(Kind::KnownIssue)
    }

    pub fn is_about_dependencies(&self) -> bool {
        self.innermost().is_about_dependencies
    }

    /// Whether the section around the innermost one is about security.
    pub fn is_within_security(&self) -> bool {
        self.open.iter().rev().nth(1).is_some_and(|section| section.is_about_security)
    }

    fn innermost(&self) -> &Section {
        self.open.last().unwrap_or(&self.outside)
    }

    fn push(&mut self, level: u8, written: &str) {
        let name = if written.len() > MAX_NAME_LENGTH { excerpt(written) } else { collapsed(bare(written)) };
        let lower = name.to_lowercase();
        let purpose = purpose_of(&lower, self.purpose());
        if purpose == Purpose::Downloads {
            return self.open.push(Section { level, purpose, ..self.innermost().clone() });
        }
        let outer = self.innermost();
        let mut section = Section { level, purpose, has_had_a_list: false, ..outer.clone() };
        section.is_breaking |= is_breaking(&lower);
        section.is_about_dependencies |= lower.contains("dependenc");
        section.is_about_security |= lower.contains("security");

        section.path =
            Some(outer.path.as_ref().map_or_else(|| name.clone(), |path| [path, SECTION_SEPARATOR, &name].concat()));
        // Under the parent item `tf.lite`, "C API" is still part of that component.
        let is_within_a_component =
            outer.level == PARENT_LEVEL && outer.component.as_ref().is_some_and(|name| outer.name.starts_with(name));
        match meaning(&lower) {
            Meaning::Kind(kind) => section.kind = Some(kind),
            Meaning::Sig => section.sig = Some(sig_name(&name)),
            Meaning::Subject if !is_within_a_component && !is_breaking(&lower) && purpose == Purpose::Notes => {
                section.component = Some(subject(&name).to_owned());
            }
            _ => {}
        }
        section.name = name;
        self.open.push(section);
    }
}

/// `CLI` for "CLI changes".
fn subject(name: &str) -> &str {
    name.rsplit_once(' ').filter(|(_, last)| is_one_of(last, SUBJECT_ENDINGS)).map_or(name, |(subject, _)| subject)
}

fn purpose_of(name: &str, inherited: Purpose) -> Purpose {
    let words: Vec<&str> = words(name).collect();
    let has_one_of = |list: &[&str], most: usize| words.len() <= most && words.iter().any(|word| list.contains(word));
    match inherited {
        _ if starts_with_one_of(name, DOWNLOAD_HEADINGS) => Purpose::Downloads,
        _ if has_one_of(SPONSOR_WORDS, MAX_SPONSORS_WORDS) && !words.iter().any(|word| is_verb(word)) => {
            Purpose::Sponsors
        }
        _ if has_one_of(THANKS_WORDS, MAX_THANKS_WORDS) || starts_with_one_of(name, THANKS_HEADINGS) => Purpose::Thanks,
        Purpose::Notes => Purpose::Notes,
        _ if name.contains("change") || (inherited != Purpose::Downloads && is_kind_label(name)) => Purpose::Notes,
        _ => inherited,
    }
}

/// Whether a paragraph is the name of what follows it.
pub fn is_label(paragraph: &Block, next: Option<&Block>, sections: &Sections) -> bool {
    let text = paragraph.text();
    if text.len() > MAX_NAME_LENGTH || text.contains('\n') {
        return false;
    }
    let count = text.split_whitespace().count();
    let is_bracketed = text.starts_with('[') && text.ends_with(']') && paragraph.rich.links.is_empty();
    let is_set_off = is_bracketed || paragraph.rich.is_all_emphasized() || text.ends_with([':', '：']);
    let leads_a_list = next.is_some_and(Block::is_item);
    let is_name = count <= 3 && !text.ends_with(['.', '!', '。']) && paragraph.rich.links.is_empty();
    let is_short_title =
        count <= 5 && !text.ends_with(['.', '!']) && paragraph.rich.is_all_emphasized() && next.is_some();
    match is_set_off {
        true => {
            let is_like_the_last =
                sections.innermost().level == LABEL_LEVEL && paragraph.rich.has_bold && is_short_title;
            (leads_a_list && count <= 8 && !text.ends_with('.'))
                || is_like_the_last
                || is_kind_label(text)
                || (count <= 4 && purpose_of(&text.to_lowercase(), Purpose::Notes) != Purpose::Notes)
        }
        false => leads_a_list && (is_name || is_kind_label(text)),
    }
}
