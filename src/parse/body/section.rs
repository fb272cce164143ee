//! What the headings and labels above an entry say about it.

use super::is_pointer;
use super::prose::leads_to_conditions;
use crate::model::{Entry, Fact, Kind, SECTION_SEPARATOR};
use crate::names::sig_name;
use crate::parse::outline::Block;
use crate::parse::section_name::{Meaning, bare, is_breaking, is_kind_label, is_title, meaning};
use crate::parse::text::{collapsed, excerpt, is_one_of, starts_with_one_of, starts_with_phrase, words};
use crate::parse::vocabulary::*;

/// A paragraph such as `BUG FIXES:` ranks below every heading, and a parent item below that.
pub const LABEL_LEVEL: u8 = u8::MAX - 1;
pub const PARENT_LEVEL: u8 = u8::MAX;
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
pub struct Section {
    pub level: u8,
    pub name: String,
    pub purpose: Purpose,
    pub is_about_dependencies: bool,
    is_about_security: bool,
    /// Whether the section around it is about security.
    pub is_within_security: bool,
    /// The innermost kind that it or a section around it names.
    pub kind: Option<Kind>,
    pub is_breaking: bool,
    /// It is like "Why was this done?", so that a list in it gives reasons.
    pub explains: bool,
    /// A list has stood in it or in one of its subsections.
    has_had_a_list: bool,
    /// Its name after those of the sections around it.
    path: Option<String>,
    component: Option<String>,
    sig: Option<String>,
}

/// The sections around a block, the outermost first.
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
            self.open.push(self.current().subsection(level, name));
        }
    }

    pub fn leave_heading(&mut self, level: u8) {
        self.open.retain(|section| section.level < level);
    }

    /// For a blank line between two tight lists. Projects put their usual list right after that of "Breaking changes:".
    pub fn leave_breaking_label(&mut self) {
        self.open.pop_if(|label| label.level == LABEL_LEVEL && is_breaking(&label.name.to_lowercase()));
    }

    pub fn enter_item(&mut self, item: &Block) {
        match &self.open[..] {
            _ if !item.is_table_row => self.open.iter_mut().for_each(|section| section.has_had_a_list = true),
            // Generators put the table of all commits after the list of breaking changes, under a lower heading.
            [.., outer, inner] if outer.warns() && outer.has_had_a_list && !inner.has_had_a_list => {
                let (level, name) = (inner.level, inner.name.clone());
                self.leave_heading(outer.level);
                self.enter_heading(level, &name);
            }
            _ => {}
        }
    }

    pub fn current(&self) -> &Section {
        self.open.last().unwrap_or(&self.outside)
    }
}

impl Section {
    /// Whether it says what its entries are, as "Fixed" and "Breaking changes" do.
    pub fn names_a_kind(&self) -> bool {
        self.kind.is_some() || self.is_breaking
    }

    /// It names a part of the project or a change, so that prose under it is notes.
    pub fn is_topic(&self) -> bool {
        let is_about_no_change = |starts: &&[&str]| starts_with_phrase(&self.name, starts);
        is_title(&self.name) && ![EXPLANATIONS, NOT_TOPICS, GUIDE_CLUTTER].iter().any(is_about_no_change)
    }

    pub fn warns(&self) -> bool {
        self.is_breaking || matches!(self.kind, Some(Kind::Deprecation | Kind::Removal))
    }

    /// Gives `entry` the section, the component and the SIG that it stands under.
    pub fn place(&self, entry: &mut Entry) {
        (entry.section, entry.component) = (self.path.clone(), self.component.clone());
        if let Some(sig) = self.sig.as_ref().filter(|sig| !entry.sigs.contains(sig)) {
            entry.sigs.push(sig.clone());
            entry.reasons.add(Fact::Sigs, "stands under a SIG's heading", self.path.as_deref().unwrap_or_default());
        }
    }

    pub fn subsection(&self, level: u8, written: &str) -> Self {
        let name = if written.len() > MAX_NAME_LENGTH { excerpt(written) } else { collapsed(bare(written)) };
        let lower = name.to_lowercase();
        let purpose = purpose_of(&lower, self.purpose);
        let mut inner = Self { level, purpose, is_within_security: self.is_about_security, ..self.clone() };
        if purpose == Purpose::Downloads {
            return inner;
        }
        let is_breaking = is_breaking(&lower);
        inner.is_breaking |= is_breaking;
        inner.is_about_dependencies |= lower.contains("dependenc");
        inner.is_about_security |= lower.contains("security");
        // Under the parent item `tf.lite`, "C API" is still part of that component.
        let is_within_a_component =
            self.level == PARENT_LEVEL && self.component.as_ref().is_some_and(|name| self.name.starts_with(name));
        inner.explains = starts_with_phrase(&lower, EXPLANATIONS);
        match meaning(&lower) {
            Meaning::Kind(kind) => inner.kind = Some(kind),
            Meaning::Sig => inner.sig = Some(sig_name(&name)),
            Meaning::Subject
                if !is_within_a_component && !is_breaking && !inner.explains && purpose == Purpose::Notes =>
            {
                inner.component = Some(subject(&name).to_owned());
            }
            _ => {}
        }
        let path = self.path.as_ref().map_or_else(|| name.clone(), |path| [path, SECTION_SEPARATOR, &name].concat());
        Self { name, path: Some(path), has_had_a_list: false, ..inner }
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
pub fn starts_a_section(paragraph: &Block, next: Option<&Block>, section: &Section) -> bool {
    let (text, rich) = (paragraph.text(), &paragraph.rich);
    // "Breaking changes: see the guide" says something itself.
    let points_elsewhere = text.split_once(": ").is_some_and(|(_, rest)| is_pointer(rest));
    if text.len() > MAX_NAME_LENGTH || text.contains('\n') || points_elsewhere || leads_to_conditions(text) {
        return false;
    }
    let count = text.split_whitespace().count();
    let is_bracketed = text.starts_with('[') && text.ends_with(']') && rich.links.is_empty();
    let is_set_off = is_bracketed || rich.is_all_emphasized() || text.ends_with([':', '：']);
    let leads_a_list = next.is_some_and(Block::is_item);
    let is_unfinished = |most_words: usize| count <= most_words && !text.ends_with(['.', '!']);
    if !is_set_off {
        return leads_a_list
            && ((is_unfinished(3) && !text.ends_with('。') && rich.links.is_empty()) || is_kind_label(text));
    }
    let is_a_bold_title = rich.has_bold && rich.is_all_emphasized() && is_unfinished(5) && next.is_some();
    (leads_a_list && count <= 8 && !text.ends_with('.') && (!section.explains || rich.is_all_emphasized()))
        || (is_a_bold_title && section.level == LABEL_LEVEL)
        || is_kind_label(text)
        || (count <= 4 && purpose_of(&text.to_lowercase(), Purpose::Notes) != Purpose::Notes)
}
