//! Holds the project's tags against the commits that they point at, which show their true order and dates.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use chrono::{Days, NaiveDate};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::families::Candidate;
use super::{Choice, note, pass_over};
use crate::model::Reasons;
use crate::model::snapshot::{Commit, Snapshot};
use crate::version::{Scheme, Version, counts_past_nine, scheme_of};

/// A tag that is this much younger than its commit was made late, if work went on in the first half of that time.
const DAYS_UNTIL_LATE: u64 = 60;
/// So many releases in a row show where a project's numbers stand. Fewer may be slips.
const RELEASES_OF_A_HABIT: usize = 3;

/// `tags` are in version order.
pub fn check(tags: &mut Vec<Candidate>, snapshot: &Snapshot, choice: &mut Choice) {
    let commits = &snapshot.commits;
    if choice.is_shared && snapshot.package.folder.is_some() && snapshot.head.is_some() {
        let first = commits.iter().filter(|commit| commit.is_in_folder).map(|commit| commit.committed_at).min();
        let is_too_old = |tag: &Candidate| !tag.is_listed && tag.time < first;
        pass_over(tags, &mut choice.reasons, "passed over: older than the package", is_too_old);
    }
    drop_misplaced(tags, &mut choice.reasons);
    drop_off_their_branch(tags, commits, &mut choice.reasons);
    check_the_highest(tags, commits, choice);
    date(tags, commits, &mut choice.reasons);
}

/// Another scheme than the usual one, if the order in which the tags were made shows it.
pub fn scheme_shown(
    tags: &[Candidate],
    in_notes: &[(&Version, Option<NaiveDate>)],
    commits: &[Commit],
    reasons: &mut Reasons,
) -> Option<Scheme> {
    let (counters, others): (Vec<_>, Vec<_>) = tags.iter().partition(|tag| tag.tag.version.is_counter());
    let last_counter = counters.iter().filter_map(|tag| tag.time).max();
    if last_counter.is_some() && others.iter().filter(|tag| tag.time > last_counter).count() >= RELEASES_OF_A_HABIT {
        let rule = "the earliest releases: the numbers began anew after them";
        note(reasons, rule, counters.into_iter().map(Candidate::name));
        return Some(Scheme::Restarted);
    }

    let day = |tag: &Candidate| commits[tag.commit?].day();
    let by_days = scheme_of(tags.iter().map(|tag| (&tag.tag.version, day(tag))));
    let all = tags.iter().map(|tag| &tag.tag.version).chain(in_notes.iter().map(|&(version, _)| version));
    if matches!(by_days, Scheme::Perl | Scheme::Decimal) && !counts_past_nine(all, by_days) {
        note(reasons, "decimal numbers: the tags were made in that order", tags.iter().map(Candidate::name));
        return Some(by_days);
    }

    // `1.1.0-1` and `1.1.0a` are later builds of 1.1.0, unless 1.1.0 descends from them.
    let by_key: FxHashMap<&str, &Candidate> = tags.iter().map(|tag| (tag.key(), tag)).collect();
    let leads_to_its_release = |tag: &&Candidate| {
        let release = Version::parse(&tag.numbers().iter().join("."), Scheme::Semantic);
        release.and_then(|it| by_key.get(it.sort_key.as_str())).is_some_and(|release| descends(commits, release, tag))
    };
    [Scheme::SemVer, Scheme::Pep440].into_iter().find(|&scheme| {
        let would_change = |tag: &&Candidate| tag.is_final() && tag.tag.version.in_scheme(scheme).is_prerelease();
        let (leading, others): (Vec<_>, Vec<_>) = tags.iter().filter(would_change).partition(leads_to_its_release);
        let is_shown = leading.len() > others.len();
        let names = leading.into_iter().filter(|_| is_shown).map(Candidate::name);
        note(reasons, "pre-releases: their final releases descend from them", names);
        is_shown
    })
}

/// Real releases may share a commit, but not with a release between them that is older than both.
fn drop_misplaced(tags: &mut Vec<Candidate>, reasons: &mut Reasons) {
    let highest_at: FxHashMap<usize, usize> =
        tags.iter().zip(0..).filter_map(|(tag, at)| Some((tag.commit?, at))).collect();
    let is_misplaced = |(at, tag): &(usize, &Candidate)| {
        let Some(highest) = tag.commit.map(|commit| highest_at[&commit]) else { return false };
        // Go projects tag a release again under another major version, for modules that are not at `/v3` yet.
        let is_alias = !tag.is_listed && tags[highest].is_listed && tag.major() != tags[highest].major();
        is_alias || tags[*at..highest].iter().any(|it| it.is_final() && it.time.is_some() && it.time < tag.time)
    };
    let misplaced: FxHashSet<String> =
        tags.iter().enumerate().filter(is_misplaced).map(|(_, it)| it.name().to_owned()).collect();
    pass_over(tags, reasons, "passed over: it sits on a later release's commit", |tag| misplaced.contains(tag.name()));
}

/// A patch's tag that was put on the main line: it descends from a later series, and the next patch does not.
fn drop_off_their_branch(tags: &mut Vec<Candidate>, commits: &[Commit], reasons: &mut Reasons) {
    let all_series = tags.chunk_by(|a, b| a.tag.version.series == b.tag.version.series);
    let strays = all_series.tuple_windows().flat_map(|(series, later)| {
        let is_on_the_main_line = |tag: &Candidate| descends(commits, tag, &later[0]);
        let is_stray = move |[before, own, next]: &&[Candidate; 3]| {
            !own.is_listed && is_on_the_main_line(own) && !is_on_the_main_line(next) && descends(commits, next, before)
        };
        series.array_windows().filter(is_stray).map(|[_, own, _]| own.name().to_owned())
    });
    let strays: FxHashSet<String> = strays.collect();
    pass_over(tags, reasons, "passed over: it is not on its series' branch", |tag| strays.contains(tag.name()));
}

/// If the newest releases descend from one of a higher major version, that was a slip, or the numbers began anew.
fn check_the_highest(tags: &mut Vec<Candidate>, commits: &[Commit], choice: &mut Choice) {
    loop {
        let mut finals: Vec<&Candidate> = tags.iter().filter(|tag| tag.is_final()).collect();
        let Some(&highest) = finals.last() else { return };
        finals.sort_by_key(|tag| tag.time);
        let Some(newest) = finals.last_chunk::<RELEASES_OF_A_HABIT>() else { return };
        if !newest.iter().all(|tag| tag.major() != highest.major() && descends(commits, tag, highest)) {
            return;
        }
        let (high, last) = (highest.major(), newest[RELEASES_OF_A_HABIT - 1].name());
        let of_its_major: Vec<_> = finals.iter().filter(|tag| tag.major() == high).collect();
        if of_its_major.len() >= RELEASES_OF_A_HABIT || of_its_major.iter().any(|tag| tag.is_listed) {
            let doubt = format!("`{last}` is newer than `{}`, and descends from it; name a version", highest.name());
            choice.doubt.get_or_insert(doubt);
            return;
        }
        let rule = "passed over: numbered above the releases that descend from it";
        pass_over(tags, &mut choice.reasons, rule, |tag| tag.major() == high);
    }
}

/// The tagger's day. A tag that has none, or was made late, takes the day of its commit.
fn date(tags: &mut [Candidate], commits: &[Commit], reasons: &mut Reasons) {
    let days_of_work = LazyCell::new(|| BTreeSet::from_iter(commits.iter().filter_map(Commit::day)));
    let (mut late, mut tagged_in_time) = (Vec::new(), FxHashSet::default());
    for candidate in tags {
        let Some(committed_on) = candidate.commit.and_then(|commit| commits[commit].day()) else { continue };
        // A second release of one commit, as a package gets when its siblings change, is no late tag.
        let is_late = |tagged_on: &mut NaiveDate| {
            !tagged_in_time.contains(&candidate.commit)
                && (*tagged_on - committed_on).num_days() > DAYS_UNTIL_LATE.cast_signed()
                && days_of_work.range(committed_on..*tagged_on - Days::new(DAYS_UNTIL_LATE / 2)).nth(1).is_some()
        };
        let was_late = candidate.tag.date.take_if(is_late).is_some();
        candidate.tag.date.get_or_insert(committed_on);
        if was_late { late.push(candidate.name()) } else { tagged_in_time.extend([candidate.commit]) }
    }
    note(reasons, "dated by its commit: the tag was made months later", late);
}

/// Whether the two are on different commits, and the earlier one is among the later one's ancestors.
pub fn descends(commits: &[Commit], later: &Candidate, earlier: &Candidate) -> bool {
    /// A commit may be dated before its parent, as clocks differ.
    const MAX_SKEW: i64 = 24 * 60 * 60;
    let (Some(start), Some(goal)) = (later.commit, earlier.commit) else { return false };
    let floor = commits[goal].committed_at.saturating_sub(MAX_SKEW);
    let (mut pending, mut seen) = (commits[start].parents.clone(), FxHashSet::default());
    while let Some(commit) = pending.pop() {
        if commit == goal {
            return true;
        }
        if commits[commit].committed_at >= floor && seen.insert(commit) {
            pending.extend(&commits[commit].parents);
        }
    }
    false
}
