//! Which releases hold a change or a piece of merged work. Every report that asks this reads what is worked out here.
//!
//! The answer is a few runs of sort keys, so it also covers versions that are not stored, and stays the same when a
//! release is added. Git decides for the tagged releases if it knows the work, and the notes decide the rest.

use std::ops::Range;

use chrono::NaiveDate;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Link;
use crate::reconcile::changes::Listing;
use crate::reconcile::grouped;
use crate::reconcile::history::{History, OwnRevert, Presence, Span};
use crate::reconcile::releases::{Plan, VersionPlan};
use crate::version::Version;

/// The end of a run that takes in all later releases.
const OPEN: usize = usize::MAX;
/// Above the key of every version, `Unreleased` too.
const OPEN_KEY: &str = "~~";

/// The versions from `low_key` up to, but without, `high_key`.
#[derive(Debug, Clone, Hash)]
pub struct Run {
    pub low_key: String,
    pub high_key: String,
    /// 1 if git shows it, 2 if the notes say so, and 3 if only a patch of an older series suggests it.
    pub certainty: i64,
}

/// The places that hold something, by certainty.
type Held = [Span; 3];

#[derive(PartialEq, Eq, Hash)]
struct Evidence {
    /// Those whose notes list it.
    versions: Vec<usize>,
    in_git: Option<Presence>,
}

/// A version, or the end of a series, in version order.
struct Place {
    key: String,
    date: Option<NaiveDate>,
    /// The first place after its series.
    series_end: usize,
}

/// Gives each distinct set of releases a number: an index into what [`Holders::into_runs`] gives.
pub struct Holders<'a> {
    plan: &'a Plan,
    is_branching: bool,
    places: Vec<Place>,
    of_versions: Vec<usize>,
    of_tags: Vec<usize>,
    tagged: Span,
    /// One for each tag.
    followers: Vec<Followers>,
    /// The dated finals of the main line that have no tag, by the next version that has one.
    untagged: FxHashMap<Option<usize>, Vec<(usize, NaiveDate)>>,
    numbers: FxHashMap<Held, usize>,
    weighed: FxHashMap<Evidence, usize>,
}

impl<'a> Holders<'a> {
    pub fn new(plan: &'a Plan, is_branching: bool) -> Self {
        let (mut places, mut of_versions) = (Vec::new(), Vec::new());
        for series in plan.versions.chunk_by(|a, b| a.row.version.series == b.row.version.series) {
            let series_end = places.len() + series.len();
            for version in series {
                of_versions.push(places.len());
                places.push(Place { key: version.row.version.sort_key.clone(), date: version.row.date(), series_end });
            }
            // A patch that is not stored, or not out yet, has what the earlier ones have.
            let beyond = series[0].row.version.series.as_ref().map(|series| format!("{series}.{}", u64::MAX));
            let key = beyond.and_then(|text| Version::parse(&text, plan.scheme)).map(|version| version.sort_key);
            let next = plan.versions.get(of_versions.len()).map_or(OPEN_KEY, |next| &next.row.version.sort_key);
            let key = key.filter(|key| *key > places[series_end - 1].key && key.as_str() < next);
            places.extend(key.map(|key| Place { key, date: None, series_end }));
        }
        let tagged = plan.versions.iter().zip(&of_versions).filter(|(version, _)| version.tag.is_some());
        let of_tags: Vec<usize> = tagged.map(|(_, &place)| place).collect();
        let tagged = of_tags.iter().map(|&place| place..place + 1).collect();
        let followers = plan.history.as_ref().map_or_else(Vec::new, |history| followers(plan, history));
        let untagged = untagged_finals(&plan.versions, is_branching);
        let (numbers, weighed) = Default::default();
        Self { plan, is_branching, places, of_versions, of_tags, tagged, followers, untagged, numbers, weighed }
    }

    /// `listings` are the entries of one change.
    /// A note that sums up several pull requests is new if one of them is, so each gets a set of its own.
    pub fn of_change(&mut self, listings: &[Listing]) -> Vec<usize> {
        // A release is never said to have the fix of a vulnerability that it has reverted.
        let is_security = listings.iter().any(|listing| listing.entry.is_security);
        let own_revert = if is_security { OwnRevert::Counts } else { OwnRevert::IsIgnored };
        let history = self.plan.history.as_ref();
        // Like words are a guess, and a wrong one would hide the note from the upgrade that brings it.
        let presence = |link: &Link| Some(history.filter(|_| !link.is_by_words)?.presence(link.merged, own_revert));
        let main = Evidence {
            versions: listings.iter().map(|listing| listing.release).collect(),
            in_git: listings.iter().filter_map(|it| presence(it.details.links.first()?)).reduce(Presence::union),
        };
        let further = listings.iter().flat_map(|listing| {
            let links = listing.details.links.iter().skip(1);
            links.map(|link| Evidence { versions: vec![listing.release], in_git: presence(link) })
        });
        further.chain([main]).map(|evidence| self.number(evidence)).sorted_unstable().dedup().collect()
    }

    /// `untagged` is a version that has the work by its date alone.
    pub fn of_work(&mut self, presence: Presence, untagged: Option<usize>) -> usize {
        self.number(Evidence { versions: Vec::from_iter(untagged), in_git: Some(presence) })
    }

    /// The final release with no tag that came out first after `day`. It is sought between the version `tagged`, which is
    /// the first to have some work by git, and the tag before that.
    pub fn untagged_after(&self, day: NaiveDate, tagged: Option<usize>) -> Option<usize> {
        let between = self.untagged.get(&tagged)?;
        between.get(between.partition_point(|&(_, date)| date < day)).map(|&(version, _)| version)
    }

    pub fn into_runs(self) -> Vec<Vec<Run>> {
        let key = |place: usize| self.places.get(place).map_or(OPEN_KEY, |place| &place.key).to_owned();
        let mut all = vec![Vec::new(); self.numbers.len()];
        for (held, &number) in &self.numbers {
            for (span, certainty) in held.iter().zip(1..) {
                let runs = span.runs().iter().filter(|run| run.start < self.places.len());
                all[number].extend(runs.map(|run| Run { low_key: key(run.start), high_key: key(run.end), certainty }));
            }
        }
        all
    }

    fn places_of(&self, tags: impl Iterator<Item = usize>) -> Span {
        tags.map(|tag| self.of_tags[tag]..self.of_tags[tag] + 1).collect()
    }

    /// Most changes of a release have the same evidence, so it is weighed once.
    fn number(&mut self, evidence: Evidence) -> usize {
        if let Some(&number) = self.weighed.get(&evidence) {
            return number;
        }
        let (held, next) = (self.held(&evidence), self.numbers.len());
        let number = *self.numbers.entry(held).or_insert(next);
        self.weighed.insert(evidence, number);
        number
    }

    fn held(&self, Evidence { versions, in_git }: &Evidence) -> Held {
        let [listed, likely] = self.by_notes(versions);
        let Some((history, presence)) = self.plan.history.as_ref().zip(in_git.as_ref()) else {
            let followers = || versions.iter().filter_map(|&it| Some(&self.followers[self.plan.versions[it].tag?]));
            let skipped = followers().flat_map(|it| &it.skipping).counts().into_iter();
            let skipping = self.places_of(skipped.filter_map(|(&tag, count)| (count == versions.len()).then_some(tag)));
            let with_all = Span::in_at_least(1, followers().map(|it| &it.with_all));
            let listed = listed.union(&self.by_git(&with_all, false));
            let likely = likely.without(&listed);
            // It is git that shows the work to come back after those.
            let again = Span::from_iter(skipping.runs().last().map(|run| run.end..OPEN));
            let undecided = |span: &Span| span.without(&skipping).without(&again);
            return [Span::in_at_least(2, [&again, &listed, &likely]), undecided(&listed), undecided(&likely)];
        };
        let Presence { tags, is_in_head, has_an_unseen_original } = presence;
        let shown = self.by_git(tags, *is_in_head);
        let unseen = versions.iter().filter_map(|&version| self.plan.versions[version].tag);
        let unseen = unseen.filter(|&tag| is_unseen_copy(history, tags, tag));
        let unseen = self.by_git(&Span::in_at_least(1, unseen.map(|tag| history.descendants_of(tag))), false);
        let undecided = |span: Span| span.without(&shown).without(&self.tagged);
        let mut likely = undecided(likely);
        if *has_an_unseen_original {
            let version_of = |tag: usize| self.of_versions.partition_point(|&place| place < self.of_tags[tag]);
            let [_, later] = self.by_notes(&Vec::from_iter(tags.runs().iter().map(|run| version_of(run.start))));
            likely = likely.union(&later.without(&shown).without(&unseen));
        }
        [shown.clone(), undecided(listed).union(&unseen), likely]
    }

    /// A release has what it and earlier ones list. But where old series are maintained, a patch proves nothing of a
    /// later series. That one is likely to have the change, unless it is older than the patch.
    fn by_notes(&self, versions: &[usize]) -> [Span; 2] {
        let is_on_a_branch = |version: usize| self.is_branching && self.plan.versions[version].row.version.is_patch;
        let run = |&version: &usize| {
            let place = self.of_versions[version];
            place..if is_on_a_branch(version) { self.places[place].series_end } else { OPEN }
        };
        let listed: Span = versions.iter().map(run).collect();
        let after = listed.runs().last().map_or(OPEN, |run| run.end);
        let earliest = versions.iter().map(|&version| self.places[self.of_versions[version]].date).min().flatten();
        let later = (after..self.places.len()).filter(|_| earliest.is_some());
        let too_old = later.filter(|&place| self.places[place].date.is_some_and(|date| Some(date) < earliest));
        let likely =
            Span::from_iter(std::iter::once(after..OPEN)).without(&too_old.map(|place| place..place + 1).collect());
        [listed, likely]
    }

    /// An untagged version has what the tag before it in its series has, or what the tags on both sides have.
    /// What HEAD has is also in all that comes after the last tag.
    fn by_git(&self, tags: &Span, is_in_head: bool) -> Span {
        let in_places = |run: &Range<usize>| {
            let series_end = self.places[self.of_tags[run.end - 1]].series_end;
            self.of_tags[run.start]..match self.of_tags.get(run.end) {
                Some(&next) => next.min(series_end),
                None if self.is_branching && !is_in_head => series_end,
                None => OPEN,
            }
        };
        let after_the_tags = is_in_head.then(|| self.of_tags.last().map_or(0, |last| last + 1)..OPEN);
        tags.runs().iter().map(in_places).chain(after_the_tags).collect()
    }
}

fn untagged_finals(versions: &[VersionPlan], is_branching: bool) -> FxHashMap<Option<usize>, Vec<(usize, NaiveDate)>> {
    let (mut next, mut found) = (None::<usize>, Vec::new());
    for (index, VersionPlan { row, tag, .. }) in versions.iter().enumerate().rev() {
        let ends_its_series = next.is_some_and(|next| versions[next].row.version.series != row.version.series);
        let is_on_a_branch = is_branching && row.version.is_patch && ends_its_series;
        if tag.is_some() {
            next = Some(index);
        } else if row.is_released() && !row.version.is_prerelease() && !is_on_a_branch {
            found.extend(row.date().map(|date| (next, (index, date))));
        }
    }
    grouped(found.into_iter().rev())
}

/// Which other tags have the work that one brought. That places the notes whose own work git does not find.
struct Followers {
    /// Those that descend from it, or have a copy of all of it.
    with_all: Span,
    /// Those of its series that have none of it, although a later one has. A patch may be cut from before the last one,
    /// as when that broke something.
    skipping: Vec<usize>,
}

fn followers(plan: &Plan, history @ History { log, copies, tags, .. }: &History) -> Vec<Followers> {
    let work = (0..log.merged.len()).filter(|&merged| log.is_work(merged));
    let brought = grouped(work.filter_map(|it| Some((log.merged[it].span.runs().first()?.start, &copies.spans[it]))));
    let of_release = |(tag, version): (usize, &VersionPlan)| {
        let work = brought.get(&tag).map_or(&[][..], Vec::as_slice);
        let with_at_least = |count: usize| Span::in_at_least(count, work.iter().copied());
        // With more notes than work, some tell of what git does not show.
        let notes: usize = version.witnesses.iter().map(|&witness| plan.claim(witness).entry_count).sum();
        let (with_all, with_any) = (with_at_least(work.len().max(notes)), with_at_least(1));
        let later = tag..with_any.runs().last().map_or(0, |run| run.start);
        let of_its_series = later.take_while(|&other| tags[other].version.series == tags[tag].version.series);
        Followers {
            with_all: with_all.union(history.descendants_of(tag)),
            skipping: of_its_series.filter(|&other| !with_any.has(other)).collect(),
        }
    };
    plan.versions.iter().filter_map(|version| Some((version.tag?, version))).map(of_release).collect()
}

/// Whether the release `tag`, which lists work that the tags in `holders` have, has a copy that left no trace in git.
fn is_unseen_copy(history: &History, holders: &Span, tag: usize) -> bool {
    let tags = &history.tags[tag..];
    let rest_of_series = tags.iter().take_while(|other| other.version.series == tags[0].version.series).count();
    // If the work was merged on top of this release, the note only stands under the wrong heading.
    let was_merged_later = !holders.is_empty() && history.descendants_of(tag).includes(holders);
    !holders.has_any(&(tag..tag + rest_of_series)) && !was_merged_later
}
