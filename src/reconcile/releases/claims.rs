//! What each source claims after a run. The store is a history, so a released version stays unless the user prunes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fate, Policy, Reading, Source, SourcePlan, Update};
use crate::model::{Claim, NotesFile};
use crate::reconcile::grouped;
use crate::reconcile::tags::Tag;
use crate::reconcile::words::{REWORDED, Words};

pub const CUT_OFF_ADVICE: &str = "looks cut off, so what is stored of it stays; --prune takes the file as it is";

/// `tags` are the project's releases in git, in version order.
pub fn plan(sources: &[Source], tags: &[Tag], policy: Policy) -> Vec<SourcePlan> {
    let mut plans: Vec<SourcePlan> = sources.iter().map(|source| plan_one(source, tags, policy)).collect();
    for index in moved_sources(sources, &plans) {
        plans[index] = with_fate(Fate::Dropped, Vec::new());
    }
    plans
}

fn with_fate(fate: Fate, claims: Vec<Claim>) -> SourcePlan {
    SourcePlan { fate, claims, withheld: Vec::new() }
}

fn plan_one(source: &Source, tags: &[Tag], policy: Policy) -> SourcePlan {
    match &source.update {
        Update::None => with_fate(Fate::Untouched, source.claims.clone()),
        Update::Read(reading) => {
            // A branch drafts one release. Several that have no tag are a project that has stopped tagging.
            let untagged = source.claims.iter().filter(|claim| claim.is_released() && is_a_draft(claim, tags));
            let has_one = FxHashSet::from_iter(untagged.map(|claim| claim.version.base_key())).len() == 1;
            let stays = |claim: &&Claim| !(reading.has_left_a_work_branch && has_one && is_a_draft(claim, tags));
            after_reading(&Vec::from_iter(source.claims.iter().filter(stays).cloned()), reading, policy)
        }
        Update::Reparsed(readings) => after_reparse(source, readings, tags, policy),
        Update::Missing { was_sought: true } if policy.prunes => with_fate(Fate::Dropped, Vec::new()),
        Update::Missing { .. } if source.is_gone => with_fate(Fate::Untouched, source.claims.clone()),
        Update::Missing { .. } => {
            with_fate(Fate::Gone, source.claims.iter().filter(|claim| claim.is_released()).cloned().collect())
        }
        Update::Removed => with_fate(Fate::Dropped, Vec::new()),
    }
}

/// Notes of a version that the tags have not reached, in all or in its series, whatever their date says.
fn is_a_draft(claim: &Claim, tags: &[Tag]) -> bool {
    let (below, above) = tags.split_at(tags.partition_point(|tag| tag.version.sort_key < claim.version.sort_key));
    let is_of_its_series = |tag: &Tag| tag.version.series == claim.version.series;
    below.last().is_some_and(|last| above.first().is_none_or(|next| is_of_its_series(last) && !is_of_its_series(next)))
}

fn after_reading(stored: &[Claim], reading: &Reading, policy: Policy) -> SourcePlan {
    let prunes = policy.prunes && !reading.is_partial;
    if !policy.prunes && is_cut_off(stored, reading) {
        return with_fate(Fate::CutOff, stored.to_vec());
    }
    let is_cut = if prunes { FxHashSet::default() } else { cut_releases(stored, reading) };
    let mut plan = take(stored, reading, |claim| is_cut.contains(&key_of(claim)), prunes);
    // By content, so that notes that only move to another file of a repository have not changed.
    let earlier = FxHashMap::from_iter(stored.iter().map(|old| ((old.version.sort_key.as_str(), old.digest), old)));
    for claim in plan.claims.iter_mut().filter(|claim| claim.snapshot_id.is_none()) {
        let same = earlier.get(&(claim.version.sort_key.as_str(), claim.digest));
        claim.changed_run_id = same.map_or(policy.run_id, |earlier| earlier.changed_run_id);
        claim.seen_run_id = policy.run_id;
    }
    plan
}

/// Takes the snapshots in turn, as the runs did that stored them.
fn after_reparse(source: &Source, readings: &[Reading], tags: &[Tag], policy: Policy) -> SourcePlan {
    let mut plan = with_fate(Fate::Taken, Vec::new());
    let stored = by_key(&source.claims);
    for reading in readings {
        // Snapshots between those that are kept may be gone, so where the stored claims show what a run decided, that holds.
        let from_here = || source.claims.iter().filter(|claim| claim.snapshot_id == reading.snapshot_id);
        let taken_lines: FxHashSet<_> = from_here().map(|claim| (&claim.file, claim.line)).collect();
        let was_taken = |claim: &Claim| {
            taken_lines.contains(&(&claim.file, claim.line))
                || stored.get(&key_of(claim)).is_some_and(|stored| stored.snapshot_id == reading.snapshot_id)
        };
        let is_superseded = reading.snapshot_id != source.snapshot_id;
        let is_cut = cut_releases(&plan.claims, reading);
        let is_withheld = |claim: &Claim| {
            !was_taken(claim) && (is_cut.contains(&key_of(claim)) || (is_superseded && is_last(claim, reading)))
        };
        plan = take(&plan.claims, reading, is_withheld, false);
        let seen_run_id = from_here().map(|claim| claim.seen_run_id).max().unwrap_or(policy.run_id);
        for claim in plan.claims.iter_mut().filter(|claim| claim.snapshot_id == reading.snapshot_id) {
            // A better parser is no change of the source, so the claim keeps its rank.
            claim.changed_run_id = stored.get(&key_of(claim)).map_or(seen_run_id, |stored| stored.changed_run_id);
            claim.seen_run_id = seen_run_id;
        }
    }
    let went_with_its_branch = |claim: &Claim| {
        claim.snapshot_id != source.snapshot_id && !stored.contains_key(&key_of(claim)) && is_a_draft(claim, tags)
    };
    plan.claims.retain(|claim| (!source.is_gone || claim.is_released()) && !went_with_its_branch(claim));
    plan
}

/// The reading's claims, and the earlier ones that they do not replace.
fn take(earlier: &[Claim], reading: &Reading, is_withheld: impl Fn(&Claim) -> bool, prunes: bool) -> SourcePlan {
    let read = reading.claims.iter().map(|claim| Claim { snapshot_id: reading.snapshot_id, ..claim.clone() });
    let (withheld, mut claims): (Vec<Claim>, Vec<Claim>) = read.partition(is_withheld);
    let (taken_keys, withheld_keys) = (by_key(&claims), by_key(&withheld));
    let by_version = grouped(claims.iter().map(|claim| (claim.version.sort_key.as_str(), claim)));
    let is_in_another_file = |old: &Claim| {
        let is_as_good =
            |new: &&Claim| new.entry_count > 0 && new.origin == old.origin && new.has_heading >= old.has_heading;
        by_version.get(old.version.sort_key.as_str()).is_some_and(|new| new.iter().any(is_as_good))
    };
    let stays = |claim: &&Claim| {
        let is_history = claim.is_released() && !taken_keys.contains_key(&key_of(claim)) && !is_in_another_file(claim);
        !prunes && (is_history || withheld_keys.contains_key(&key_of(claim)))
    };
    let history: Vec<Claim> = earlier.iter().filter(stays).cloned().collect();
    claims.extend(history);
    SourcePlan { fate: Fate::Taken, claims, withheld }
}

/// The sources that have just gone, and whose every release a present source of no lower rank tells alike.
fn moved_sources(sources: &[Source], plans: &[SourcePlan]) -> Vec<usize> {
    let gone: Vec<usize> = (0..plans.len()).filter(|&index| plans[index].fate == Fate::Gone).collect();
    if gone.is_empty() {
        return gone;
    }
    let content = |claim: &Claim| (claim.version.sort_key.clone(), claim.digest, claim.released_on, claim.is_yanked);
    let present = sources.iter().zip(plans).filter(|(source, plan)| is_present(source, plan));
    let ranks = grouped(present.flat_map(|(source, plan)| {
        plan.claims.iter().map(move |claim| (content(claim), (source.priority, claim.has_heading)))
    }));
    let is_repeated = |priority: i64, claim: &Claim| {
        ranks.get(&content(claim)).into_iter().flatten().any(|&rank| rank >= (priority, claim.has_heading))
    };
    let has_moved = |&at: &usize| plans[at].claims.iter().all(|claim| is_repeated(sources[at].priority, claim));
    gone.into_iter().filter(has_moved).collect()
}

pub fn is_present(source: &Source, plan: &SourcePlan) -> bool {
    match plan.fate {
        Fate::Gone | Fate::Dropped => false,
        _ => !source.is_gone || matches!(source.update, Update::Read(_)),
    }
}

/// What tells a claim from the others of its source: its file and its version.
type Key<'a> = (Option<&'a NotesFile>, &'a str);

fn key_of(claim: &Claim) -> Key<'_> {
    (claim.file.as_ref(), &claim.version.sort_key)
}

fn by_key(claims: &[Claim]) -> FxHashMap<Key<'_>, &Claim> {
    claims.iter().map(|claim| (key_of(claim), claim)).collect()
}

/// A source's text, now and earlier. It shows a source that lost its end, which must not take stored history with it.
///
/// Entries would not do, since half a line may be parsed as anything: an entry, or even a version.
#[derive(Debug, Clone, Default)]
pub struct Texts {
    pub now: String,
    /// Where the last release in it starts, of any package.
    pub last_line: u32,
    /// By snapshot: the one before, and the one that the stored claim on the last release comes from.
    pub earlier: Vec<(i64, String)>,
    /// The snapshot before, if it was read with the same options.
    pub previous_id: Option<i64>,
}

impl Texts {
    fn of_snapshot(&self, id: Option<i64>) -> Option<&str> {
        self.earlier.iter().find(|(own, _)| Some(*own) == id).map(|(_, text)| text.as_str())
    }
}

/// Whether the source is only the start of what it was, and taking it would alter anything.
/// One that ends between two releases would not: it has merely dropped its old ones.
fn is_cut_off(stored: &[Claim], reading: &Reading) -> bool {
    let lost_end =
        reading.texts.get(&None).and_then(|texts| texts.of_snapshot(texts.previous_id)?.strip_prefix(&texts.now));
    if lost_end.is_none_or(|end| end.trim().is_empty()) {
        return false;
    }
    let (earlier, listed) = (by_key(stored), by_key(&reading.claims));
    let facts = |claim: &Claim| (claim.digest, claim.released_on, claim.is_yanked, claim.is_pending);
    reading.claims.iter().any(|claim| earlier.get(&key_of(claim)).is_none_or(|stored| facts(stored) != facts(claim)))
        || stored.iter().any(|claim| !claim.is_released() && !listed.contains_key(&key_of(claim)))
}

/// The keys of the releases that lost their end or all their entries, in a source that also changed elsewhere.
fn cut_releases<'a>(stored: &[Claim], reading: &'a Reading) -> FxHashSet<Key<'a>> {
    let (earlier, listed) = (by_key(stored), by_key(&reading.claims));
    let has_lost_versions = stored.iter().any(|claim| claim.is_released() && !listed.contains_key(&key_of(claim)));
    let is_cut = |claim: &&Claim| {
        let texts = reading.texts.get(&claim.file).filter(|_| is_last(claim, reading));
        match earlier.get(&key_of(claim)) {
            Some(earlier) if earlier.digest == claim.digest || (claim.is_yanked && !earlier.is_yanked) => false,
            Some(earlier) if claim.entry_count == 0 && earlier.entry_count > 0 => {
                claim.is_released() || texts.is_some()
            }
            Some(earlier) => texts.is_some_and(|texts| lost_its_end(claim, earlier, stored, texts)),
            None => has_lost_versions && texts.is_some_and(|texts| is_a_stump(claim, listed.len(), texts)),
        }
    };
    reading.claims.iter().filter(|claim| !claim.version.is_unreleased()).filter(is_cut).map(key_of).collect()
}

fn is_last(claim: &Claim, reading: &Reading) -> bool {
    reading.texts.get(&claim.file).is_some_and(|texts| texts.last_line == claim.line)
}

/// `claim` is the last release of the text, and differs from the `earlier` claim on its version.
fn lost_its_end(claim: &Claim, earlier: &Claim, stored: &[Claim], texts: &Texts) -> bool {
    let Some(earlier_text) = texts.of_snapshot(earlier.snapshot_id) else { return false };
    let same_snapshot =
        stored.iter().filter(|other| (other.snapshot_id, &other.file) == (earlier.snapshot_id, &earlier.file));
    let next_line = same_snapshot.map(|other| other.line).filter(|&line| line > earlier.line).min();
    let (now, before) = (lines_of(&texts.now, claim.line, None), lines_of(earlier_text, earlier.line, next_line));
    let (Some(&end), Some((&earlier_end, earlier_rest))) = (now.last(), before.split_last()) else { return false };
    if before.contains(&end) {
        return !now.contains(&earlier_end);
    }
    if before.iter().any(|line| line.starts_with(end) && !now.contains(line)) {
        return true;
    }
    // The last line is itself new or edited, so other signs must tell.
    let (has_lost_later_releases, has_lost_last_line) = (next_line.is_some(), !now.contains(&earlier_end));
    if !texts.now.ends_with('\n') && earlier_text.ends_with('\n') {
        let is_shorter = end.len() < earlier_end.len() || claim.entry_count < earlier.entry_count;
        return has_lost_later_releases || (has_lost_last_line && is_shorter);
    }
    let own = Words::of(end);
    let best = earlier_rest.iter().map(|line| own.likeness(&Words::of(line))).max().unwrap_or(0);
    let rewords_an_earlier_line = best >= REWORDED && best > own.likeness(&Words::of(earlier_end));
    let signs = [claim.entry_count < earlier.entry_count, has_lost_later_releases, rewords_an_earlier_line];
    has_lost_last_line && signs.into_iter().filter(|&holds| holds).count() >= 2
}

/// Whether a new last release may be what is left of something longer, as `## 1.0.1` is of `## 1.0.12`.
fn is_a_stump(claim: &Claim, release_count: usize, texts: &Texts) -> bool {
    let lines = lines_of(&texts.now, claim.line, None);
    let Some((end, whole_lines)) = lines.split_last().filter(|_| claim.has_heading) else { return false };
    // An underline belongs to its heading.
    let is_bare_heading = !lines[1..].iter().any(|line| line.contains(char::is_alphanumeric));
    let went_on_in = |earlier: &str| {
        let before = lines_of(earlier, 1, None);
        let is_start_of = |run: &[&str]| run.starts_with(whole_lines) && run[whole_lines.len()].starts_with(end);
        !before.ends_with(&lines) && before.windows(lines.len()).any(is_start_of)
    };
    (is_bare_heading && release_count > 1) || texts.earlier.iter().any(|(_, earlier)| went_on_in(earlier))
}

/// The lines that are not blank, from line `first` up to line `end`.
fn lines_of(text: &str, first: u32, end: Option<u32>) -> Vec<&str> {
    let lines =
        text.lines().take(end.map_or(usize::MAX, |end| end as usize - 1)).skip((first as usize).saturating_sub(1));
    lines.map(str::trim).filter(|line| !line.is_empty()).collect()
}
