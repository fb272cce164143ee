//! What each source claims after a run. The store is a history, so a released version stays unless the user prunes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fate, Policy, Reading, Source, SourcePlan, Update, cut_off};
use crate::model::{Claim, NotesFile};
use crate::reconcile::grouped;
use crate::reconcile::tags::Tag;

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
    if !policy.prunes && cut_off::is_whole_source(stored, reading) {
        return with_fate(Fate::CutOff, stored.to_vec());
    }
    let is_cut = if prunes { FxHashSet::default() } else { cut_off::releases(stored, reading) };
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
        let is_cut = cut_off::releases(&plan.claims, reading);
        let is_withheld = |claim: &Claim| {
            !was_taken(claim)
                && (is_cut.contains(&key_of(claim)) || (is_superseded && cut_off::is_last(claim, reading)))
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
pub type Key<'a> = (Option<&'a NotesFile>, &'a str);

pub fn key_of(claim: &Claim) -> Key<'_> {
    (claim.file.as_ref(), &claim.version.sort_key)
}

pub fn by_key(claims: &[Claim]) -> FxHashMap<Key<'_>, &Claim> {
    claims.iter().map(|claim| (key_of(claim), claim)).collect()
}
