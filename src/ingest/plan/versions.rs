//! Makes each version from the best claims on it, and compares it with the stored one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3Default;

use super::claims::{is_present, key_of};
use super::{Fate, Policy, Project, Source, SourcePlan, Update, VersionPlan, Witness};
use crate::model::{Claim, DateSource, Origin, VersionRow};
use crate::reconcile::tags::Tag;
use crate::sources::Locator;
use crate::version::{Scheme, Version};

/// A claim, with what ranks it.
struct Candidate<'a> {
    claim: &'a Claim,
    source: &'a Source,
    /// It stands in its source today, and was not left behind by a rename or an archiving.
    is_live: bool,
    witness: Witness,
}

impl Candidate<'_> {
    /// The lowest is the best.
    fn rank(&self) -> impl Ord {
        let claim = self.claim;
        (
            Reverse(self.source.priority),
            claim.entry_count == 0,
            claim.origin,
            !claim.has_heading,
            !self.is_live,
            Reverse(claim.entry_count),
            Reverse(claim.changed_run_id),
            &self.source.locator,
        )
    }

    /// Fragments are parts of one release, and so are two headings of one file that the project's scheme equates.
    fn is_part_with(&self, best: &Self) -> bool {
        let are_fragments = self.claim.is_fragment && best.claim.is_fragment;
        self.witness.source == best.witness.source || (are_fragments && self.source.priority == best.source.priority)
    }
}

/// Gives the versions in order, and the indexes of the stored ones that go.
pub fn plan(project: &Project, plans: &[SourcePlan], scheme: Scheme, policy: Policy) -> (Vec<VersionPlan>, Vec<usize>) {
    let (mut stored, mut removed) = (FxHashMap::default(), Vec::new());
    for (index, row) in project.versions.iter().enumerate() {
        let key = Version::parse(&row.version.text, scheme).unwrap_or_else(|| row.version.clone()).sort_key;
        removed.extend(stored.insert(key, index));
    }
    let tags: FxHashMap<&str, &Tag> =
        project.tags.iter().rev().map(|tag| (tag.version.sort_key.as_str(), tag)).collect();
    let has_news = news_of(&project.sources, plans);
    let mut versions = Vec::new();
    for (key, mut candidates) in candidates(project, plans, &has_news, policy) {
        candidates.sort_by(|a, b| a.rank().cmp(&b.rank()));
        let parts = parts_of(&candidates);
        let row = row_of(&candidates, &parts, tags.get(key).copied());
        let index = stored.remove(key);
        let old = index.map(|index| &project.versions[index]);
        versions.push(VersionPlan {
            stored: index,
            needs_entries: policy.rewrites_all || old.is_none_or(|old| old.digest != row.digest),
            is_just_released: old.is_some_and(|old| old.is_pending && !row.is_pending) && has_news.contains(&true),
            witnesses: parts.iter().map(|part| part.witness).collect(),
            row,
        });
    }
    removed.extend(stored.into_values());
    removed.sort_unstable();
    (versions, removed)
}

/// For each source, whether it brings news. A repository that joins a stored project only fills in its past.
fn news_of(sources: &[Source], plans: &[SourcePlan]) -> Vec<bool> {
    let was_stored = sources.iter().any(|source| source.snapshot_id.is_some());
    let has_news = |(source, plan): (&Source, &SourcePlan)| {
        let joins = was_stored && source.snapshot_id.is_none() && matches!(source.locator, Locator::Git(_));
        matches!(source.update, Update::Read(_)) && plan.fate == Fate::Taken && !joins
    };
    sources.iter().zip(plans).map(has_news).collect()
}

fn candidates<'a>(
    project: &'a Project,
    plans: &'a [SourcePlan],
    has_news: &[bool],
    policy: Policy,
) -> BTreeMap<&'a str, Vec<Candidate<'a>>> {
    let claims = || plans.iter().flat_map(|plan| &plan.claims);
    let has_changelog = claims().any(|claim| claim.origin == Origin::Changelog);
    let written = claims()
        .filter(|claim| claim.origin != Origin::Commits && claim.entry_count > 0 && !claim.version.is_prerelease());
    let written: FxHashSet<&str> = written.map(|claim| claim.version.base_key()).collect();
    // Commits would only bury what people have written: as `Unreleased`, or as a pre-release of a final that has notes.
    let buries_notes = |version: &Version| match version.is_unreleased() {
        true => has_changelog,
        false => version.is_prerelease() && written.contains(version.base_key()),
    };
    let mut by_version: BTreeMap<&str, Vec<Candidate>> = BTreeMap::new();
    for (source_index, (source, plan)) in project.sources.iter().zip(plans).enumerate() {
        let is_read = matches!(source.update, Update::Read(_)) && plan.fate == Fate::Taken;
        let current_snapshot = source.snapshot_id.filter(|_| !is_read);
        for (claim_index, claim) in plan.claims.iter().enumerate() {
            if claim.origin == Origin::Commits && buries_notes(&claim.version) {
                continue;
            }
            let brings_news = has_news[source_index] && claim.changed_run_id == policy.run_id;
            by_version.entry(key_of(claim)).or_default().push(Candidate {
                claim,
                source,
                is_live: is_present(source, plan) && claim.snapshot_id == current_snapshot,
                witness: Witness { source: source_index, claim: claim_index, brings_news },
            });
        }
    }
    by_version
}

/// The claims that give the entries, in the order of their files. Copies of one fragment count once.
fn parts_of<'a>(ranked: &'a [Candidate<'a>]) -> Vec<&'a Candidate<'a>> {
    let mut seen = FxHashSet::default();
    let is_a_part = |candidate: &&Candidate| candidate.is_part_with(&ranked[0]) && seen.insert(candidate.claim.digest);
    let mut parts: Vec<&Candidate> = ranked.iter().filter(is_a_part).collect();
    parts.sort_by_key(|part| (&part.source.locator, part.claim.line));
    parts
}

/// The best claims give the content, and any other may fill a gap.
fn row_of(ranked: &[Candidate], parts: &[&Candidate], tag: Option<&Tag>) -> VersionRow {
    let claims = || ranked.iter().map(|candidate| candidate.claim);
    let written_date = |claim: &Claim| {
        let source = if claim.origin == Origin::ReleasePage { DateSource::ReleasePage } else { DateSource::Changelog };
        Some((claim.released_on?, source))
    };
    VersionRow {
        version: ranked[0].claim.version.clone(),
        released_on: claims().find_map(written_date).or_else(|| Some((tag?.date?, DateSource::Tag))),
        is_yanked: claims().any(|claim| claim.is_yanked),
        // Notes with no heading say nothing of whether their release is out.
        is_pending: tag.is_none()
            && claims().any(|claim| claim.is_pending)
            && claims().all(|claim| claim.is_pending || !claim.has_heading),
        line: parts[0].claim.line,
        tag: tag.map(|tag| (tag.name.clone(), tag.commit_hash.clone())),
        digest: digest_of(parts),
    }
}

/// Each entry of a release in parts names its own source and line, so those count too.
fn digest_of(parts: &[&Candidate]) -> i64 {
    if let [only] = parts {
        return only.claim.digest;
    }
    let mut hasher = Xxh3Default::new();
    for part in parts {
        hasher.update(format!("{} {} {}\0", part.claim.digest, part.claim.line, part.source.locator).as_bytes());
    }
    hasher.digest().cast_signed()
}
