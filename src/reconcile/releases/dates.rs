//! Settles each version's date: the written one, unless git shows it to be a slip, and else git's.

use chrono::{DateTime, Datelike, NaiveDate};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::versions::{Evidence, Versions};
use crate::model::snapshot::Commit;
use crate::model::{DateSource, Origin};
use crate::parse::text::has_word;
use crate::parse::version_text::versions_in;
use crate::reconcile::first_rule;
use crate::reconcile::history::History;
use crate::version::{Scheme, TagName};

/// Notes and git agree on a release if their dates are no further apart.
const MAX_DAYS_APART: i64 = 30;
/// A written date that is this close to git's is never a slip.
const MAX_DAYS_TO_PUBLISH: i64 = 3;

/// By a version's key, the last commit that does nothing but name it, as "Release 1.2.0" does.
pub type ReleaseCommits<'a> = FxHashMap<String, &'a Commit>;

pub struct Dating {
    pub day: NaiveDate,
    pub source: DateSource,
    pub rule: &'static str,
    pub evidence: String,
}

pub fn settle(all: &mut Versions, history: Option<&History>, release_commits: &ReleaseCommits) {
    let mut all = all.values_mut().collect_vec();
    for evidence in &mut all {
        evidence.dating = written(evidence).or_else(|| of_tag(evidence, "the tag's date"));
    }
    let Some(history) = history else { return };
    for at in 0..all.len() {
        let corrected = slip_in(&all, at, history).and_then(|rule| of_tag(all[at], rule));
        all[at].dating = corrected.or_else(|| of_release_commit(&all, at, release_commits)).or(all[at].dating.take());
    }
}

/// For a release that has neither a date nor a tag.
fn of_release_commit(all: &[&mut Evidence], at: usize, release_commits: &ReleaseCommits) -> Option<Dating> {
    let own = all.get(at).filter(|own| own.dating.is_none() && own.tag.is_none() && own.is_released())?;
    let commit = release_commits.get(&own.version.sort_key)?;
    // An earlier one is about another package, which has had that number too.
    let before = all[..at].iter().rfind(|it| !it.version.is_patch && !it.version.is_prerelease());
    let day = commit.day().filter(|&day| before.and_then(|it| it.dating.as_ref()).is_none_or(|it| it.day <= day))?;
    let rule = "the date of the commit that released it";
    Some(Dating { day, source: DateSource::Commit, rule, evidence: commit.subject.clone() })
}

/// The best claims give the content, and any other may fill this gap.
fn written(evidence: &Evidence) -> Option<Dating> {
    let notes = evidence.notes.iter().find(|notes| notes.claim.released_on.is_some())?;
    let source =
        if notes.claim.origin == Origin::ReleasePage { DateSource::ReleasePage } else { DateSource::Changelog };
    Some(Dating { day: notes.claim.released_on?, source, rule: "a written date", evidence: notes.place() })
}

fn of_tag(evidence: &Evidence, rule: &'static str) -> Option<Dating> {
    let (_, tag) = evidence.tag?;
    Some(Dating { day: tag.date?, source: DateSource::Tag, rule, evidence: tag.name.clone() })
}

fn are_close(a: NaiveDate, b: NaiveDate) -> bool {
    (a - b).num_days().abs() <= MAX_DAYS_APART
}

/// The rule that shows a typed date to be wrong. Being far from the tag's is not enough: history may have been imported,
/// and tags are made late.
fn slip_in(all: &[&mut Evidence], at: usize, history: &History) -> Option<&'static str> {
    let own = &all[at];
    let typed = own.dating.as_ref().filter(|dating| dating.source == DateSource::Changelog)?.day;
    let (index, tag) = own.tag?;
    let (tagged, committed) = (tag.date?, history.commit_of_tag(index).day()?);
    if [tagged, committed].iter().any(|&day| (typed - day).num_days().abs() <= MAX_DAYS_TO_PUBLISH) {
        return None;
    }
    // A neighbour counts if its notes date it, and its tag bears that out or has corrected it.
    let neighbour = |at: Option<usize>| {
        let other = all.get(at?).filter(|other| other.has_a_written_date())?;
        let day = other.dating.as_ref()?.day;
        are_close(day, other.tag?.1.date?).then_some((day, other.version.series == own.version.series))
    };
    let sides = [at.checked_sub(1), Some(at + 1)];
    let was_imported =
        |at: Option<usize>| neighbour(at).is_none() && at.and_then(|at| all.get(at)?.tag?.1.date) == Some(tagged);
    if sides.into_iter().any(was_imported) {
        return None;
    }
    let [before, after] = sides.map(neighbour);
    let differs_once =
        tagged.day() == typed.day() && (tagged.month() == typed.month() || tagged.year() == typed.year());
    let is_swapped = (tagged.day(), tagged.month(), tagged.year()) == (typed.month(), typed.day(), typed.year());
    let commit = history.commit_of_tag(index);
    let authored = DateTime::from_timestamp(commit.authored_at, 0)?.date_naive();
    let is_its_release_commit = versions_in(&commit.subject).any(|named| named.text == own.version.text);
    first_rule([
        ("the tag's date: the written one has day and month swapped", is_swapped),
        ("the tag's date: the written one has a wrong year or month", differs_once && !tag.is_near(typed)),
        (
            "the tag's date: the written one is that of the release before or after",
            before.is_some_and(|(day, _)| typed == day && day < committed)
                || after.is_some_and(|(day, _)| typed == day && !are_close(tagged, day)),
        ),
        (
            "the tag's date: the written one is long before the commit that made the release",
            is_its_release_commit && before.or(after).is_some() && typed < authored && !are_close(typed, authored),
        ),
        (
            "the tag's date: the written one is out of order in its series",
            before.is_some_and(|(day, is_of_its_series)| is_of_its_series && typed < day && day <= committed)
                || after.is_some_and(|(day, is_of_its_series)| is_of_its_series && tagged <= day && day < typed),
        ),
    ])
}

/// Empty if the tags show that this project makes such commits when work on a version begins.
pub fn release_commits(History { log, tags, .. }: &History, scheme: Scheme) -> ReleaseCommits<'_> {
    let prefixes: FxHashSet<&str> =
        tags.iter().filter_map(|tag| Some(TagName::parse(&tag.name, scheme)?.prefix)).collect();
    let is_counted = tags.iter().all(|tag| !tag.version.text.contains('.'));
    let version_of = |merged: usize| {
        let words = log.title_of(merged).split([' ', ':', ',', '(', ')', '`', '"', '\'']);
        let names = words.filter_map(|word| TagName::parse(word.trim_end_matches(['.', '!']), scheme));
        let own = names.filter(|it| ["", "v", "V"].contains(&it.prefix) || prefixes.contains(it.prefix));
        let only = own.exactly_one().ok()?;
        // The 2 of "Bump to beta 2" is no version 2.0.
        (is_counted || only.version.text.contains('.')).then(|| (only.version.sort_key, log.commit_of(merged)))
    };
    let routine =
        (0..log.merged.len()).rev().filter(|&merged| log.merged[merged].is_routine && log.is_in_folder(merged));
    // Notes may be written long after.
    let routine = routine.sorted_by_cached_key(|&merged| !has_word(log.title_of(merged), &["changelog", "notes"]));
    let commits: ReleaseCommits = routine.filter_map(version_of).collect();
    let agreeing = tags.iter().filter_map(|tag| Some(are_close(commits.get(&tag.version.sort_key)?.day()?, tag.date?)));
    let agreeing = agreeing.collect_vec();
    let is_its_habit = agreeing.iter().filter(|&&agrees| agrees).count() * 4 >= agreeing.len() * 3;
    if is_its_habit { commits } else { FxHashMap::default() }
}
