//! Makes each version from its claims and its tag, and compares it with the stored one.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use super::claims::is_present;
use super::dates::{self, Dating, ReleaseCommits};
use super::untagged;
use super::witnesses::{self, Candidate};
use super::{Commits, Fate, Policy, Project, Source, SourcePlan, Tagged, Update, VersionPlan, Witness};
use crate::digest::digest_of;
use crate::model::snapshot::{Commit, Package};
use crate::model::{Claim, Fact, Origin, Reasons, VersionRow};
use crate::reconcile::history::{Arrivals, History};
use crate::reconcile::tags::Tag;
use crate::version::{Scheme, Version};

/// All that is known of one version.
pub struct Evidence<'a> {
    pub version: Version,
    /// The best comes first.
    pub notes: Vec<Candidate<'a>>,
    guides: Vec<Candidate<'a>>,
    /// With its index among the history's tags.
    pub tag: Option<(usize, &'a Tag)>,
    /// The tags show that it is pending, although its notes do not say so.
    pub is_still_to_come: bool,
    pub dating: Option<Dating>,
    covered_by: Option<String>,
    /// What it brought, where that stands in for notes.
    merged: Option<Vec<usize>>,
}

/// By the versions' keys.
pub type Versions<'a> = BTreeMap<String, Evidence<'a>>;

/// Gives the versions in order, and the indexes of the stored ones that go.
pub fn plan(
    project: &Project,
    plans: &[SourcePlan],
    tagged: Option<&Tagged>,
    scheme: Scheme,
    policy: Policy,
    reasons: &mut Reasons,
) -> (Vec<VersionPlan>, Vec<usize>) {
    let (mut stored, mut removed) = (FxHashMap::default(), Vec::new());
    for (index, row) in project.versions.iter().enumerate() {
        let key = Version::parse(&row.version.text, scheme).unwrap_or_else(|| row.version.clone()).sort_key;
        removed.extend(stored.insert(key, index));
    }
    let has_news = news_of(&project.sources, plans);
    let mut all = gather(project, plans, tagged, &has_news, policy);
    let history = tagged.map(|tagged| &tagged.history);
    let release_commits = history.map(|history| dates::release_commits(history, scheme)).unwrap_or_default();
    if let Some(tagged) = tagged {
        if !tagged.is_in_doubt {
            let released = stored.iter().filter(|&(_, &index)| project.versions[index].is_released());
            let released = released.map(|(key, _)| key.as_str()).collect();
            untagged::check(&mut all, &tagged.history, &released, &release_commits, reasons);
        }
        mark_covered_prereleases(&mut all, &tagged.history.package, scheme);
        fall_back_on_commits(&mut all, tagged, project.sources[tagged.source].priority, reasons);
    }
    dates::settle(&mut all, history, &release_commits);
    history.into_iter().for_each(|history| leave_work_to_untagged_releases(&mut all, history, &release_commits));

    // What the outranked claims on a release know goes to its pre-releases too.
    let mut outranked_digests: FxHashMap<&str, Vec<i64>> = FxHashMap::default();
    for evidence in all.values() {
        let digests = evidence.outranked().map(|candidate| candidate.claim.digest);
        outranked_digests.entry(evidence.version.base_key()).or_default().extend(digests);
    }

    let mut versions = Vec::new();
    for (key, evidence) in &all {
        let parts = evidence.parts();
        let row = evidence.row(&parts, &outranked_digests[evidence.version.base_key()]);
        let index = stored.remove(key);
        let old = index.map(|index| &project.versions[index]);
        let was_out = old.is_some_and(VersionRow::is_released);
        let witness = |candidate: &&Candidate| {
            let fills_in = matches!(&candidate.source.update, Update::Read(reading) if reading.fills_in_the_past);
            Witness { brings_news: candidate.witness.brings_news && !(was_out && fills_in), ..candidate.witness }
        };
        let best = evidence.notes.first().filter(|_| evidence.merged.is_none());
        let source = best.map(|best| best.witness.source).or(tagged.map(|tagged| tagged.source)).unwrap_or_default();
        versions.push(VersionPlan {
            stored: index,
            source,
            witnesses: parts.iter().map(witness).collect(),
            outranked: evidence.outranked().map(|candidate| candidate.witness).collect(),
            commits: evidence.merged.clone().map(|merged| Commits { merged, are_news: has_news[source] && !was_out }),
            tag: evidence.tag.map(|(index, _)| index),
            // What git says may bear on any entry.
            needs_entries: policy.rewrites_all || tagged.is_some() || old.is_none_or(|old| old.digest != row.digest),
            is_just_released: old.is_some_and(|old| old.is_pending && !row.is_pending) && has_news.contains(&true),
            reasons: evidence.reasons(),
            row,
        });
    }
    removed.extend(stored.into_values());
    removed.sort_unstable();
    (versions, removed)
}

/// For each source, whether it brings news. The first repository that joins a stored project only fills in its past.
fn news_of(sources: &[Source], plans: &[SourcePlan]) -> Vec<bool> {
    let stored = || sources.iter().filter(|source| source.snapshot_id.is_some());
    let is_without_git = stored().next().is_some() && !stored().any(|source| source.locator.is_git());
    let has_news = |(source, plan): (&Source, &SourcePlan)| {
        let is_read = matches!(source.update, Update::Read(_)) && plan.fate == Fate::Taken;
        is_read && !(is_without_git && source.locator.is_git())
    };
    sources.iter().zip(plans).map(has_news).collect()
}

fn gather<'a>(
    project: &'a Project,
    plans: &'a [SourcePlan],
    tagged: Option<&'a Tagged>,
    has_news: &[bool],
    policy: Policy,
) -> Versions<'a> {
    let (mut all, mut guides) = (Versions::new(), Vec::new());
    let tags = tagged.map_or(&[][..], |tagged| &tagged.history.tags);
    let keys: FxHashMap<&String, &String> = tags.iter().map(|tag| (&tag.name, &tag.version.sort_key)).collect();
    // An old tag's file also has what was only planned then, and pre-releases that their finals have since taken in.
    let is_past_or_present = |Claim { file, version, .. }: &Claim| {
        let is_past = |tag| !version.is_prerelease() && keys.get(tag).is_some_and(|&key| version.sort_key < *key);
        file.as_ref().and_then(|file| file.tag.as_ref()).is_none_or(is_past)
    };
    for (index, tag) in tags.iter().enumerate() {
        all.insert(tag.version.sort_key.clone(), Evidence { tag: Some((index, tag)), ..Evidence::new(&tag.version) });
    }
    for (source_index, (source, plan)) in project.sources.iter().zip(plans).enumerate() {
        if tagged.is_some_and(|tagged| tagged.source == source_index && tagged.disowns_files) {
            continue;
        }
        let is_read = matches!(source.update, Update::Read(_)) && plan.fate == Fate::Taken;
        let current_snapshot = source.snapshot_id.filter(|_| !is_read);
        for (claim_index, claim) in plan.claims.iter().enumerate() {
            let brings_news = has_news[source_index] && claim.changed_run_id == policy.run_id;
            let is_live = is_present(source, plan) && claim.snapshot_id == current_snapshot && !claim.is_from_a_tag();
            let witness = Witness { source: source_index, claim: claim_index, brings_news };
            let (key, candidate) = (&claim.version.sort_key, Candidate { claim, source, is_live, witness });
            if claim.origin == Origin::Guide {
                guides.push(candidate);
            } else if all.get(key).is_some_and(|evidence| evidence.tag.is_some()) || is_past_or_present(claim) {
                all.entry(key.clone()).or_insert_with(|| Evidence::new(&claim.version)).notes.push(candidate);
            }
        }
    }
    // A guide makes a release only where nothing else does, and an old copy of one adds nothing to today's.
    if all.is_empty() {
        let versions = guides.iter().map(|guide| &guide.claim.version);
        all.extend(versions.map(|version| (version.sort_key.clone(), Evidence::new(version))));
    }
    witnesses::rank(&mut guides);
    for guide in guides {
        let is_further = |other: &Candidate| guide.is_live && other.claim.text_digest != guide.claim.text_digest;
        let evidence = release_of_guide(&guide.claim.version, &all).and_then(|key| all.get_mut(&key));
        if let Some(evidence) = evidence.filter(|evidence| evidence.guides.iter().all(is_further)) {
            evidence.guides.push(guide);
        }
    }
    for evidence in all.values_mut() {
        witnesses::rank(&mut evidence.notes);
        evidence.notes.first().into_iter().for_each(|best| evidence.version = best.claim.version.clone());
    }
    all
}

/// The key of the release that a guide leads to. Where 6.0 was skipped, that is the first release of 6.x.
fn release_of_guide(target: &Version, all: &Versions) -> Option<String> {
    if all.contains_key(&target.sort_key) {
        return Some(target.sort_key.clone());
    }
    // With no earlier release, the history may only start too late to have it.
    all.range(..target.sort_key.clone()).next()?;
    let (key, next) = all.range(target.sort_key.clone()..).find(|(_, next)| !next.version.is_prerelease())?;
    let opens_a_major = target.series.as_ref()?.ends_with(".0") && next.version.major() == target.major();
    (!target.is_patch && (opens_a_major || next.version.series == target.series)).then(|| key.clone())
}

/// The notes of a final release cover its pre-releases, whose commits would only bury them.
fn mark_covered_prereleases(all: &mut Versions, package: &Package, scheme: Scheme) {
    // Those that a lock file has need entries of their own.
    let asked_for =
        Vec::from_iter(package.known_versions.iter().filter_map(|it| Some(Version::parse(it, scheme)?.sort_key)));
    let finals = all.values().filter(|evidence| evidence.has_notes() && !evidence.version.is_prerelease());
    let finals: FxHashMap<String, String> =
        finals.map(|evidence| (evidence.version.base_key().to_owned(), evidence.version.text.clone())).collect();
    for (key, evidence) in all {
        if evidence.version.is_prerelease() && !evidence.has_notes() && !asked_for.contains(key) {
            evidence.covered_by = finals.get(evidence.version.base_key()).cloned();
        }
    }
}

/// `priority` is the repository's.
fn fall_back_on_commits(all: &mut Versions, Tagged { history, .. }: &Tagged, priority: i64, reasons: &mut Reasons) {
    let arrivals = Arrivals::new(history, |tag| all[&history.tags[tag].version.sort_key].covered_by.is_none());
    for (tag, merged) in history.tags.iter().zip(history.merged_by_tag(&arrivals)) {
        let Some(evidence) = all.get_mut(&tag.version.sort_key) else { continue };
        let best = evidence.notes.first().filter(|best| best.claim.has_notes() && best.source.priority >= priority);
        evidence.merged = Some(merged).filter(|merged| best.is_none() && !merged.is_empty());
    }
    // While people keep a changelog, they also decide what it says of the next release.
    let (merged, version) = (history.unreleased(), Version::unreleased());
    let is_given_up = is_changelog_given_up(all);
    let is_stale = |notes: &Candidate| notes.claim.file.is_some() && notes.source.priority <= priority;
    if is_given_up && all.get(&version.sort_key).is_some_and(|next| next.notes.iter().all(is_stale)) {
        for notes in all.remove(&version.sort_key).into_iter().flat_map(|next| next.notes) {
            reasons.add(Fact::Release, "not unreleased: its changelog was given up", notes.place());
        }
    }
    if (is_given_up || !all.values().any(Evidence::is_in_a_changelog)) && !merged.is_empty() {
        all.entry(version.sort_key.clone()).or_insert(Evidence { merged: Some(merged), ..Evidence::new(&version) });
    }
}

/// The next tag has all the work of a release whose tag was forgotten, but only that one's notes should tell of it.
fn leave_work_to_untagged_releases(all: &mut Versions, history: &History, release_commits: &ReleaseCommits) {
    let mut untagged: Option<(NaiveDate, Option<&Commit>)> = None;
    let mut series = None;
    for (key, evidence) in all {
        if evidence.tag.is_none() && evidence.has_notes() && evidence.is_released() {
            untagged = evidence.dating.as_ref().map(|dating| (dating.day, release_commits.get(key).copied()));
            series = evidence.version.series.clone().filter(|_| evidence.version.is_patch);
        } else if let Some((day, release)) = untagged.take_if(|_| evidence.tag.is_some()) {
            // A patch of an older series may come from a branch of its own.
            if series.is_some() && series != evidence.version.series {
                continue;
            }
            let is_later = |commit: &Commit| match release {
                Some(release) => commit.committed_at > release.committed_at,
                None => commit.day() >= Some(day),
            };
            evidence.merged.iter_mut().for_each(|merged| merged.retain(|&it| is_later(history.log.commit_of(it))));
            evidence.merged.take_if(|merged| merged.is_empty());
        }
    }
}

/// Several releases have come out, over more than a year, since the last one that a changelog lists.
fn is_changelog_given_up(all: &Versions) -> bool {
    let finals = all.values().rev().filter(|evidence| !evidence.version.is_prerelease());
    let tagged = Vec::from_iter(finals.filter_map(|evidence| Some((evidence.tag?.1.date?, evidence))));
    let unlisted = tagged.iter().position(|(_, evidence)| evidence.is_in_a_changelog());
    unlisted
        .is_some_and(|count| count >= untagged::RELEASES_OF_A_HABIT && (tagged[0].0 - tagged[count].0).num_days() > 365)
}

impl<'a> Evidence<'a> {
    fn new(version: &Version) -> Self {
        let (notes, guides, tag, is_still_to_come, dating, covered_by, merged) = Default::default();
        Self { version: version.clone(), notes, guides, tag, is_still_to_come, dating, covered_by, merged }
    }

    fn has_notes(&self) -> bool {
        self.notes.iter().any(|candidate| candidate.claim.has_notes())
    }

    fn is_in_a_changelog(&self) -> bool {
        self.notes.iter().any(|notes| notes.claim.origin == Origin::Changelog)
    }

    fn parts(&self) -> Vec<&Candidate<'_>> {
        let written = if self.merged.is_none() { witnesses::parts_of(&self.notes) } else { Vec::new() };
        written.into_iter().chain(&self.guides).collect()
    }

    fn outranked(&self) -> impl Iterator<Item = &Candidate<'a>> {
        let says_otherwise =
            |own: &&Candidate| own.claim.digest != self.notes[0].claim.digest && !own.claim.is_fragment;
        self.notes.iter().filter(|own| own.is_live && own.claim.entry_count > 0).filter(says_otherwise)
    }

    pub fn has_a_written_date(&self) -> bool {
        self.notes.iter().any(|notes| notes.claim.released_on.is_some())
    }

    fn is_pending(&self) -> bool {
        let claims = || self.notes.iter().map(|notes| notes.claim);
        // Notes with no heading say nothing of whether their release is out.
        let is_marked = claims().any(|it| it.is_pending) && claims().all(|it| it.is_pending || !it.has_heading);
        self.is_still_to_come || (self.tag.is_none() && is_marked)
    }

    pub fn is_released(&self) -> bool {
        !self.is_pending() && !self.version.is_unreleased()
    }

    fn row(&self, parts: &[&Candidate], outranked_digests: &[i64]) -> VersionRow {
        let first = parts.first().map(|part| part.claim).filter(|claim| claim.origin != Origin::Guide);
        // Each entry of a release in parts names its own source and line, so those count too.
        let places = parts.iter().filter(|_| parts.len() > 1).map(|part| part.place());
        let digests = parts.iter().map(|part| part.claim.digest);
        VersionRow {
            version: self.version.clone(),
            released_on: self.dating.as_ref().map(|dating| (dating.day, dating.source)),
            is_yanked: self.notes.iter().any(|notes| notes.claim.is_yanked),
            is_pending: self.is_pending(),
            file: first.and_then(|claim| Some(claim.file.as_ref()?.path.clone())),
            line: first.map_or(1, |claim| claim.line),
            covered_by: self.covered_by.clone(),
            tag: self.tag.map(|(_, tag)| (tag.name.clone(), tag.commit_hash.clone())),
            digest: digest_of((Vec::from_iter(digests), Vec::from_iter(places), outranked_digests)),
        }
    }

    fn reasons(&self) -> Reasons {
        let mut reasons = Reasons::default();
        witnesses::explain(&self.notes, &mut reasons);
        self.guides.iter().for_each(|guide| reasons.add(Fact::Release, "a guide adds to the notes", guide.place()));
        if let Some((_, tag)) = self.tag {
            reasons.add(Fact::Tag, "the tag of this version", format!("{} on {}", tag.name, tag.commit_hash));
        }
        if let Some(merged) = &self.merged {
            reasons.add(Fact::Release, "commits stand in for notes", format!("{} merged", merged.len()));
        }
        if let Some(last) = &self.covered_by {
            reasons.add(Fact::Release, "a final release's notes cover its pre-releases", last);
        }
        self.dating.iter().for_each(|dating| reasons.add(Fact::Date, dating.rule, &dating.evidence));
        reasons
    }
}
