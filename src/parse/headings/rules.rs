//! The rules that judge a candidate. The first one that applies decides, and its reason goes into warnings.

use self::Verdict::{EndOfRelease, Refused, Release, Section};
use super::Walk;
use super::candidate::{Candidate, HABIT, Level, Peers, Style};
use crate::parse::outline::Block;
use crate::parse::text::is_one_of;
use crate::parse::title::{Form, Title};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Release,
    /// Surely a part of the release above it.
    Section,
    /// Ends the release above it and starts none.
    EndOfRelease,
    /// Taken as a section, with a warning if it still looks like a release.
    Refused,
}

type Rule = (Verdict, &'static str, fn(&Case) -> bool);

const RULES: &[Rule] = &[
    (EndOfRelease, "it introduces a series", introduces_a_series),
    (Section, "it restates the release above", restates_the_release),
    (Section, "it is the date of the release above", dates_the_release),
    (EndOfRelease, "it is the day of the releases under it", groups_releases_by_day),
    (Release, "it lists what is not released yet", lists_unreleased_changes),
    (Release, "it is a number or a date in a file of such titles", is_usual_bare_title),
    (Section, "it has no version", |case| case.title().form != Form::Numbered),
    (Section, "the file only mentions versions", |case| case.style.level.is_none()),
    (Section, "its heading says that it is only mentioned", is_under_a_mention),
    (Section, "it is indented", is_indented_text),
    (Section, "it points to an older series", points_to_a_series),
    (Section, "it is a line about a release that has a heading", is_line_about_another_release),
    (Section, "it recalls a pre-release within the notes of its final", recalls_a_prerelease),
    (Section, "it is a sentence in a release's opening words", is_in_an_introduction),
    (Refused, "its version is mistyped", has_a_mistyped_version),
    (Release, "it is in the file's usual style", |case| case.is_at_usual_level() && case.has_usual_name()),
    (Release, "it says that it is a release's notes", announces_release_notes),
    (Section, "it is a sentence about another product", is_sentence),
    (Release, "it is a line with a date", is_dated_line),
    (Release, "it is one of several lines that give only a version", is_habitual_line),
    (Section, "it is a line of text", |case| case.candidate.level.is_line()),
    (Release, "it is a heading with a date", is_dated_heading),
    (Release, "it has the usual name at another level", has_only_another_level),
    (Refused, "it stands below the level of the file's releases", |case| case.has_usual_name()),
    (Release, "it has the usual level and another name", has_only_another_name),
];

/// A candidate and its surroundings.
pub(super) struct Case<'a> {
    pub candidate: &'a Candidate,
    pub next: Option<&'a Candidate>,
    pub walk: &'a Walk<'a>,
    pub style: &'a Style<'a>,
    pub blocks: &'a [Block],
}

impl Case<'_> {
    pub fn verdict(&self) -> (Verdict, &'static str) {
        let rule = RULES.iter().find(|(_, _, applies)| applies(self));
        rule.map_or((Refused, "the file's releases have another name"), |&(verdict, reason, _)| (verdict, reason))
    }

    pub fn looks_like_a_release(&self) -> bool {
        let is_near_the_style = self.has_usual_name() || (self.is_at_usual_level() && !self.title().has_topic());
        is_near_the_style && self.candidate.block > 0 && !self.title().is_page_title && self.title().stands_alone()
    }

    fn title(&self) -> &Title {
        &self.candidate.title
    }

    fn is_outside_sections(&self) -> bool {
        self.walk.section_level.is_none_or(|level| self.candidate.level <= level)
    }

    fn peers(&self) -> Peers {
        self.style.peers_of(self.candidate)
    }

    fn has_usual_name(&self) -> bool {
        !self.title().is_named() || self.title().name == self.style.name
    }

    fn is_at_usual_level(&self) -> bool {
        Some(self.candidate.level) == self.style.level
    }

    fn is_above_usual_level(&self) -> bool {
        Some(self.candidate.level) < self.style.level
    }
}

/// `# 1.2` above `## 1.2.1`, or a page that is titled "Lamp 1.2 release notes".
fn introduces_a_series(case: &Case) -> bool {
    let (own, title) = (case.candidate, case.title());
    let Some(next) = case.next.filter(|next| next.title.form == Form::Numbered && !title.is_dated()) else {
        return false;
    };
    let (series, following) = (&title.version.text, &next.title.version.text);
    let is_above = own.level < next.level && !next.level.is_line() && series != following;
    // "Changes to Lamp 1.2.1 fixtures" is a section of these notes, and no release that they introduce.
    let is_a_release = next.title.stands_alone() || next.title.name == case.style.name;
    // A list under the file's title is a legend if that version's release comes further down.
    let has_own_items = case.blocks[own.block..next.block].iter().any(Block::is_item);
    following.strip_prefix(series.as_str()).is_some_and(|rest| rest.starts_with('.') || rest.is_empty())
        && series.matches('.').count() <= 1
        && is_a_release
        && (is_above || (title.is_page_title && own.block == 0 && (series != following || next.title.is_dated())))
        && (!has_own_items || (own.block == 0 && case.style.has_dated_title_for(&title.version)))
}

/// "Release notes for 1.2.0" under the heading of 1.2.0, or "Editing changes in Quill 7.2" after "Changes in Quill 7.2".
fn restates_the_release(case: &Case) -> bool {
    let title = case.title();
    let is_the_same = |release: &&Candidate| release.title.version.sort_key == title.version.sort_key;
    let Some(release) = case.walk.release.filter(is_the_same) else { return false };
    let is_worded_otherwise = (title.is_page_title && !release.title.is_page_title)
        || ((title.has_topic() || release.title.has_topic()) && !title.is_dated());
    let is_within =
        case.candidate.level > release.level || (case.style.is_file_version(&title.version) && !title.is_dated());
    (is_within && !title.is_package_beside(&release.title)) || is_worded_otherwise
}

fn dates_the_release(case: &Case) -> bool {
    let (own, title, Some(release)) = (case.candidate, case.title(), case.walk.release) else { return false };
    let is_a_date = title.form == Form::Bare || (title.version.is_calendar() && !release.title.version.is_calendar());
    is_a_date && own.block == release.block + 1 && own.level > release.level
}

fn groups_releases_by_day(case: &Case) -> bool {
    case.title().form == Form::Bare && case.title().is_dated() && case.style.has_versions && case.is_above_usual_level()
}

fn lists_unreleased_changes(case: &Case) -> bool {
    let is_heading = !case.candidate.level.is_line();
    match case.title().form {
        // A line that says "Unreleased" under a heading stands for that release's date.
        Form::Unreleased => !case.walk.follows_a_release || (case.is_at_usual_level() && is_heading),
        Form::Pending => {
            let is_outer = case.is_at_usual_level() || case.is_above_usual_level();
            !case.walk.follows_a_release && (is_outer || (case.is_outside_sections() && is_heading))
        }
        Form::Numbered | Form::Bare => false,
    }
}

/// Among versions, only a dated heading such as `12 (2024-03-05)` is one.
fn is_usual_bare_title(case: &Case) -> bool {
    let title = case.title();
    let fits = match case.style.has_versions {
        true => title.is_dated() && !case.candidate.level.is_line() && title.version.text.len() <= 4,
        false => title.is_dated() || case.peers().likely > 0,
    };
    title.form == Form::Bare && case.is_at_usual_level() && fits
}

fn is_indented_text(case: &Case) -> bool {
    let is_title = case.is_at_usual_level() || case.title().is_dated() || announces_release_notes(case);
    case.candidate.level == Level::IndentedLine && !is_title
}

/// The line under "Since" in the reference of an API.
fn is_under_a_mention(case: &Case) -> bool {
    let above = case.blocks[..case.candidate.block].last().filter(|above| above.heading_level().is_some());
    case.candidate.level.is_line() && above.is_some_and(|heading| is_one_of(heading.text(), &["since", "added in"]))
}

/// "(Released in 2.0.0)", or `_v1.2.0_` above a table that compares releases.
fn is_line_about_another_release(case: &Case) -> bool {
    case.candidate.level.is_line() && case.style.is_marked() && case.style.has_heading_for(&case.title().version)
}

/// `### 2.0-beta` under "Fixed issues" in the notes of 2.0, which sum up what its pre-releases brought.
fn recalls_a_prerelease(case: &Case) -> bool {
    let version = &case.title().version;
    let is_its_final = |release: &Candidate| release.title.version.base_key() == version.base_key();
    !case.is_at_usual_level()
        && !case.is_outside_sections()
        && !case.title().is_dated()
        && case.walk.release.is_some_and(is_its_final)
}

/// "Version 1.1: Java 8 is required." between the title "Lamp 1.2 Release Notes" and its first list.
fn is_in_an_introduction(case: &Case) -> bool {
    let (own, title) = (case.candidate, case.title());
    let is_a_sentence = own.level.is_line() && title.remarks > 2 && case.blocks[own.block].text().ends_with('.');
    let is_opened = |release: &Candidate| {
        release.title.name != title.name && !case.blocks[release.block..own.block].iter().rev().any(Block::is_item)
    };
    is_a_sentence && !title.is_dated() && case.walk.release.is_some_and(is_opened)
}

/// `6;24.1` or `6,24.1`, which would read as version 24.1 of a product named 6.
fn has_a_mistyped_version(case: &Case) -> bool {
    let (title, text) = (case.title(), case.blocks[case.candidate.block].text());
    let before = text.split_once(&title.version.text).and_then(|(before, _)| before.strip_suffix([';', ',']));
    before.is_some_and(|before| before.ends_with(|c: char| c.is_ascii_digit())) && title.name_words() == 1
}

/// "v1 changelog" says where an older series is kept.
fn points_to_a_series(case: &Case) -> bool {
    case.title().is_page_title && !case.title().is_dated() && !case.title().version.text.contains('.')
}

/// "Acme Shared Lamp 1.9.0 Release Notes", in a file that has changed its style over the years.
fn announces_release_notes(case: &Case) -> bool {
    let (own, title) = (case.candidate, case.title());
    let is_own_name = case.has_usual_name() || case.style.shares_a_word_with(&title.name);
    let is_outermost = case.walk.release.is_none_or(|release| own.level <= release.level) && case.is_outside_sections();
    let is_in_plain_text = own.level.is_line() && (is_own_name || !case.style.is_marked());
    title.is_page_title && title.is_announced && title.remarks == 0 && (is_outermost || is_in_plain_text)
}

/// "This release drops Python 3.6, which reached its end on 2021-12-23."
fn is_sentence(case: &Case) -> bool {
    let title = case.title();
    case.candidate.level.is_line() && !case.has_usual_name() && title.has_topic() && title.remarks > 2
}

fn is_dated_line(case: &Case) -> bool {
    let fits =
        case.has_usual_name() || case.peers().dated >= 2 || (case.is_at_usual_level() && case.title().remarks == 0);
    case.candidate.level.is_line() && case.title().is_dated() && fits
}

fn is_habitual_line(case: &Case) -> bool {
    let (title, is_repeated) = (case.title(), case.peers().all >= 2);
    let is_announced = case.is_at_usual_level() && title.is_announced && (is_repeated || title.name_words() == 1);
    case.candidate.level.is_line()
        && title.remarks == 0
        && if case.has_usual_name() { is_repeated } else { is_announced }
}

fn is_dated_heading(case: &Case) -> bool {
    let title = case.title();
    title.is_dated() && (case.has_usual_name() || title.name_words() <= 4 || case.style.shares_a_word_with(&title.name))
}

/// As where patch releases stand one level below their minor release.
fn has_only_another_level(case: &Case) -> bool {
    let title = case.title();
    let is_of_the_series =
        case.walk.release.is_some_and(|release| release.title.version.series == title.version.series);
    let has_a_motto = is_of_the_series && title.version.is_patch && !title.runs_on;
    let is_plain = (title.remarks == 0 || has_a_motto) && (case.is_outside_sections() || case.peers().all >= HABIT);
    case.has_usual_name() && (is_plain || (case.is_above_usual_level() && !title.runs_on))
}

/// A project that was renamed or began to put its name in its headings, or a second package.
fn has_only_another_name(case: &Case) -> bool {
    let title = case.title();
    let is_name = case.style.shares_a_word_with(&title.name) || (title.name_words() <= 2 && case.peers().all >= 2);
    case.is_at_usual_level() && title.remarks == 0 && !title.has_topic() && (is_name || title.has_package_name())
}
