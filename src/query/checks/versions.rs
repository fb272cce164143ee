//! Finds the versions that the user named, and says how far the notes cover them.

use std::collections::BTreeMap;

use itertools::Itertools;
use rusqlite::Connection;

use super::{Notice, Project, Question, select, texts};
use crate::error::{Error, Result};
use crate::query::arguments::reversed;
use crate::query::types::{LATEST, Type};
use crate::version::{UNRELEASED, Version};

const SHOWN_PROJECTS: usize = 8;

/// The versions that a question is about.
#[derive(Default)]
pub struct AskedVersions {
    /// The sort keys of a range's two ends.
    after: Option<String>,
    last: Option<String>,
    /// As a JSON array: those that were asked for, or else that of a version which is no end of a range.
    series: Option<String>,
}

impl AskedVersions {
    /// Whether the version `v` is one of them, given `params`.
    pub const CONDITION: &str = "(?1 IS NULL OR v.sort_key > ?1) AND (?2 IS NULL OR v.sort_key <= ?2)
        AND (?3 IS NULL OR v.series IN (SELECT value FROM json_each(?3)))";

    pub fn params(&self) -> [&Option<String>; 3] {
        [&self.after, &self.last, &self.series]
    }
}

impl Question<'_> {
    pub(super) fn check_versions(&mut self) -> Result<()> {
        self.versions.series = self.arguments.array(Type::Series);
        if self.arguments.texts(Type::Version).contains(LATEST) {
            self.resolve_latest()?;
        }
        let Self { db, report, arguments, notices, projects, versions: asked, .. } = self;
        let takes_project = report.parameters.iter().any(|parameter| parameter.value_type == Type::Project);
        let project = match &projects[..] {
            _ if !arguments.has(Type::Version) => return Ok(()),
            [only] => only,
            all @ [_, _, ..] if takes_project => {
                let more = if all.len() > SHOWN_PROJECTS { ", …" } else { "" };
                let names = all.iter().take(SHOWN_PROJECTS).map(|project| &project.name).join(", ") + more;
                return Err(Error::usage(format!("a version belongs to one project; choose with --project: {names}")));
            }
            // The store is empty, or the report has no way to choose a project.
            _ => return Ok(()),
        };
        let notes = Notes::of(db, project)?;
        let mut others: BTreeMap<&str, Vec<Version>> = BTreeMap::new();
        for (name, text) in arguments.named_texts(Type::Version) {
            let unreadable = || Error::usage(format!("--{name}: `{text}` is no version of {}", project.name));
            others.entry(name).or_default().push(Version::parse(text, project.scheme).ok_or_else(unreadable)?);
        }
        for [first, last] in &report.ranges {
            let [from, to] = [first, last].map(|name| others.remove(name.as_str()).and_then(|mut all| all.pop()));
            notices.extend(notes.notices_of_range(from.as_ref(), to.as_ref()));
            if let (Some(from), Some(to)) = (&from, &to) {
                if from.sort_key > to.sort_key {
                    return Err(reversed([first, last], [&from.text, &to.text]));
                }
                // Merged work is counted whatever the notes list.
                notices.extend(
                    notes.silence_between(from, to).filter(|_| !arguments.has(Type::Unit) && !report.needs_git),
                );
            }
            asked.after = from.map(|from| from.sort_key).or(asked.after.take());
            asked.last = to.map(|to| to.sort_key).or(asked.last.take());
        }
        let series = others.values().flatten().find_map(|version| version.series.as_ref());
        asked.series = asked.series.take().or(series.map(|series| serde_json::json!([series]).to_string()));
        notices.extend(others.values().flatten().filter_map(|version| notes.notice_of(version)));
        Ok(())
    }

    fn resolve_latest(&mut self) -> Result<()> {
        let Self { db, arguments, notices, ids, .. } = self;
        for doubt in texts(db, &format!("SELECT doubt FROM projects WHERE id IN {ids} AND doubt NOT NULL"), [])? {
            notices.push(Notice::gap(format!("`latest` may not be the latest release: {doubt}")));
        }
        let sql = format!(
            "SELECT version FROM versions WHERE project_id IN {ids} AND NOT (is_prerelease OR is_yanked OR is_pending)
             ORDER BY sort_key DESC LIMIT 1"
        );
        let none = || Error::usage("`latest` is the highest final release, and the notes have none; name a version");
        let latest = texts(db, &sql, [])?.pop().ok_or_else(none)?;
        arguments.replace(Type::Version, |text| Ok(vec![if text == LATEST { &latest } else { text }.to_owned()]))
    }
}

struct Listed {
    text: String,
    sort_key: String,
    is_pending: bool,
    covered_by: Option<String>,
    /// It lists no change, and git does not show that it has none.
    is_silent: bool,
}

/// The numbered versions that a project's notes list, in order.
struct Notes<'a> {
    project: &'a str,
    versions: Vec<Listed>,
}

impl<'a> Notes<'a> {
    fn of(db: &Connection, project: &'a Project) -> Result<Self> {
        let sql =
            "SELECT version, sort_key, is_pending, covered_by,
                NOT EXISTS (SELECT 1 FROM entries WHERE version_id = v.id) AND (tag IS NULL OR coalesce(summary, covered_by) NOT NULL)
            FROM versions v WHERE project_id = ? AND version <> ? ORDER BY sort_key";
        let versions = select(db, sql, (project.id, UNRELEASED), |row| {
            let (text, sort_key, is_pending, covered_by, is_silent) = row.try_into()?;
            Ok(Listed { text, sort_key, is_pending, covered_by, is_silent })
        })?;
        Ok(Self { project: &project.name, versions })
    }

    fn notices_of_range(&self, from: Option<&Version>, to: Option<&Version>) -> Vec<Notice> {
        let [from, to] = [from, to].map(|end| end.filter(|version| version.text != UNRELEASED));
        let (Some(first), Some(last)) = (self.versions.first(), self.versions.last()) else {
            return from.or(to).and_then(|version| self.notice_of(version)).into_iter().collect();
        };
        let is_before = |version: &&Version| version.sort_key < first.sort_key;
        let is_after = |version: &&Version| version.sort_key > last.sort_key;
        let missed_at_start = match (from.filter(is_before), to.filter(is_before)) {
            (Some(from), Some(to)) => Some(format!("{} to {}", from.text, to.text)),
            (Some(from), None) => Some(format!("what came before it, back to {}", from.text)),
            (None, to) => to.map(|to| to.text.clone()),
        };
        let missed_at_end = match (from.filter(is_after), to.filter(is_after)) {
            (Some(from), Some(to)) => Some(format!("{} to {}", from.text, to.text)),
            (None, Some(to)) => Some(format!("what came after it, up to {}", to.text)),
            (from, None) => from.map(|from| format!("what came after {}", from.text)),
        };
        let gap = |end: &str, at: &Listed, missed: String| {
            Notice::gap(format!("the notes {end} at {}, and do not cover {missed}", at.text))
        };
        let of_inner = |end: Option<&Version>| self.notice_of(end.filter(|end| !is_before(end) && !is_after(end))?);
        // The notes of `from` itself are no part of the range, so nothing is missed where there are none.
        let of_from = of_inner(from).map(|notice| Notice::new(notice.message));
        let [start, end] =
            [missed_at_start.map(|it| gap("start", first, it)), missed_at_end.map(|it| gap("end", last, it))];
        [start, of_from, of_inner(to), end].into_iter().flatten().collect()
    }

    /// Releases that list nothing, as where their notes are only a link, do not show that nothing changed.
    fn silence_between(&self, from: &Version, to: &Version) -> Option<Notice> {
        let between = self.versions.iter().filter(|it| from.sort_key < it.sort_key && it.sort_key <= to.sort_key);
        let are_all_silent = between.map(|it| it.is_silent).min() == Some(true);
        are_all_silent
            .then(|| Notice::gap(format!("no release after {}, up to {}, lists a change", from.text, to.text)))
    }

    /// What there is to say about one version: that it is not listed, or not yet released.
    fn notice_of(&self, version: &Version) -> Option<Notice> {
        let (project, text) = (self.project, &version.text);
        let place = match self.versions.binary_search_by(|listed| listed.sort_key.cmp(&version.sort_key)) {
            _ if text == UNRELEASED => return None,
            Ok(found) if let Some(last) = &self.versions[found].covered_by => {
                return Some(Notice::gap(format!(
                    "{project} {text} has no notes of its own; those of {last} tell of its work"
                )));
            }
            Ok(found) => {
                let message = || Notice::new(format!("{project} {text} is not released yet, so its notes may change"));
                return self.versions[found].is_pending.then(message);
            }
            Err(place) => place,
        };
        let whereabouts = match (self.versions[..place].last(), self.versions.get(place)) {
            (Some(below), Some(above)) => format!("by order it stands after {} and before {}", below.text, above.text),
            (Some(last), None) => format!("the notes end at {}, and do not cover it", last.text),
            (None, Some(first)) => format!("the notes start at {}, and do not cover it", first.text),
            (None, None) => "the notes have no numbered release, and do not cover it".to_owned(),
        };
        Some(Notice::gap(format!("no source lists {project} {text}; {whereabouts}")))
    }
}
