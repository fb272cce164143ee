//! Finds the versions that the user named, and says how far the notes cover them.

use std::collections::BTreeMap;

use super::scope::{Notice, Project, Scope, texts};
use crate::error::{Error, Result};
use crate::query::arguments::{Arguments, reversed};
use crate::query::types::{LATEST, Type};
use crate::version::{UNRELEASED, Version};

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

pub fn check(scope: &Scope, arguments: &mut Arguments, notices: &mut Vec<Notice>) -> Result<AskedVersions> {
    let mut asked = AskedVersions { series: arguments.array(Type::Series), ..AskedVersions::default() };
    if arguments.texts(Type::Version).next().is_none() {
        return Ok(asked);
    }
    if arguments.texts(Type::Version).any(|(_, text)| text == LATEST) {
        let sql = format!("SELECT doubt FROM projects WHERE id IN {} AND doubt NOT NULL", scope.ids);
        let gap = |doubt: String| Notice::gap(format!("`latest` may not be the latest release: {doubt}"));
        notices.extend(texts(scope.db, &sql, [])?.into_iter().map(gap));
    }
    arguments.replace(Type::Version, |text| Ok(vec![if text == LATEST { latest(scope)? } else { text.to_owned() }]))?;
    let Some(project) = only_project(scope, arguments)? else { return Ok(asked) };
    let notes = Notes::of(scope, project)?;
    let parse = |name: &str, text: &str| {
        Version::parse(text, project.scheme)
            .ok_or_else(|| Error::usage(format!("--{name}: `{text}` is no version of {}", project.name)))
    };
    let mut others: BTreeMap<&str, Vec<Version>> = BTreeMap::new();
    for (name, text) in arguments.texts(Type::Version) {
        others.entry(name).or_default().push(parse(name, text)?);
    }
    for [first, last] in &arguments.report.ranges {
        let [from, to] = [first, last].map(|name| others.remove(name.as_str()).and_then(|mut all| all.pop()));
        if let Some((from, to)) = from.as_ref().zip(to.as_ref()).filter(|(from, to)| from.sort_key > to.sort_key) {
            return Err(reversed([first, last], [&from.text, &to.text]));
        }
        notices.extend(notes.notices_of_range(from.as_ref(), to.as_ref()));
        // Merged work is counted whatever the notes list.
        if arguments.texts(Type::Unit).next().is_none() && !arguments.report.needs_git {
            notices.extend(from.as_ref().zip(to.as_ref()).and_then(|(from, to)| notes.silence_between(from, to)));
        }
        asked.after = from.map(|from| from.sort_key).or(asked.after);
        asked.last = to.map(|to| to.sort_key).or(asked.last);
    }
    let series = others.values().flatten().find_map(|version| version.series.as_ref());
    asked.series = asked.series.or(series.map(|series| serde_json::json!([series]).to_string()));
    notices.extend(others.values().flatten().filter_map(|version| notes.notice_of(version)));
    Ok(asked)
}

fn latest(scope: &Scope) -> Result<String> {
    let sql = format!(
        "SELECT version FROM versions WHERE project_id IN {} AND NOT (is_prerelease OR is_yanked OR is_pending)
         ORDER BY sort_key DESC LIMIT 1",
        scope.ids
    );
    let none = || Error::usage("`latest` is the highest final release, and the notes have none; name a version");
    texts(scope.db, &sql, [])?.pop().ok_or_else(none)
}

/// None if the store is empty, or if the report has no way to choose a project.
fn only_project<'a>(scope: &'a Scope, arguments: &Arguments) -> Result<Option<&'a Project>> {
    const SHOWN: usize = 8;
    let takes_project = arguments.report.parameters.iter().any(|parameter| parameter.value_type == Type::Project);
    match &scope.projects[..] {
        [only] => Ok(Some(only)),
        all @ [_, _, ..] if takes_project => {
            let names = scope.names().into_iter().take(SHOWN);
            let names = names.chain((all.len() > SHOWN).then_some("…")).collect::<Vec<_>>().join(", ");
            Err(Error::usage(format!("a version belongs to one project; choose with --project: {names}")))
        }
        _ => Ok(None),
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
    fn of(scope: &Scope, project: &'a Project) -> Result<Self> {
        let sql =
            "SELECT version, sort_key, is_pending, covered_by,
                NOT EXISTS (SELECT 1 FROM entries WHERE version_id = v.id) AND (tag IS NULL OR coalesce(summary, covered_by) NOT NULL)
            FROM versions v WHERE project_id = ? AND version <> ? ORDER BY sort_key";
        let listed = |row: &rusqlite::Row| {
            let (text, sort_key, is_pending, covered_by, is_silent) = row.try_into()?;
            Ok(Listed { text, sort_key, is_pending, covered_by, is_silent })
        };
        let versions =
            scope.db.prepare(sql)?.query_map((project.id, UNRELEASED), listed)?.collect::<rusqlite::Result<_>>()?;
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
