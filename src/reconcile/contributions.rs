//! What was merged, by whom and when: the unit that people and trends are counted in.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::changes::Listing;
use super::entries::Finisher;
use super::history::{History, OwnRevert, Presence, Span};
use super::links::{Git, Holders, Link};
use super::releases::Plan;
use super::{ChangeRow, changes_of_listings, grouped, joined};
use crate::model::{AuthorSource, Entry, Kind, KindSource, Origin, RefKind};
use crate::parallel;

/// What git knows of a project. A `span` is an index into the project's sets of releases.
#[derive(Default)]
pub struct GitRows<'a> {
    /// Each after its parents.
    pub commits: Vec<CommitRow<'a>>,
    pub merged: Vec<MergedRow<'a>>,
    /// The span of some commits, and a version that brought them.
    pub arrivals: Vec<(usize, usize)>,
}

pub struct CommitRow<'a> {
    pub hash: &'a str,
    pub author: String,
    pub committed_on: Option<String>,
    pub subject: &'a str,
    pub is_merge: bool,
    pub pull_request: Option<u32>,
    pub span: usize,
    /// The row of what it is part of. None for a plain merge.
    pub merged: Option<usize>,
}

/// A merged pull request, or a commit that belongs to none.
pub struct MergedRow<'a> {
    /// The row of its merge, or of its only commit.
    pub commit: usize,
    /// Its own row, unless it is a copy.
    pub original: usize,
    pub title: &'a str,
    pub number: Option<u32>,
    /// What stands between the repository's address and the number or hash in its link.
    pub page: Option<String>,
    /// The releases that hold it or a copy.
    pub span: usize,
    /// The versions that brought it or a copy.
    pub arrivals: Vec<usize>,
    /// None for a copy, and for what does no work of its own.
    pub contribution: Option<Contribution<'a>>,
}

pub struct Contribution<'a> {
    pub kind: Kind,
    pub component: Option<String>,
    pub fixes_about: Option<String>,
    /// The change that tells of it, which in a release with no notes is made of its own title.
    pub change: Option<usize>,
    pub is_noted: bool,
    pub is_reverted: bool,
    pub is_breaking: bool,
    pub is_security: bool,
    pub is_removal: bool,
    pub is_deprecation: bool,
    pub authors: Vec<String>,
    pub domain: Option<&'a str>,
    pub backported_on: Option<String>,
    /// Indexes into the versions: the one that it was made for, and the lowest final release that holds it.
    pub home: Option<usize>,
    pub first_stable: Option<usize>,
}

pub fn of_history<'a>(
    git: &Git<'a>,
    listings: &[Listing],
    changes: &[ChangeRow],
    finisher: &Finisher,
    holders: &mut Holders,
) -> GitRows<'a> {
    let history @ History { log, copies, .. } = git.history;
    let (notes, change_of) = (notes_of_merged(history, listings), changes_of_listings(changes));
    let work = Work { git, finisher, listings, changes, notes, change_of };
    // In a monorepo, only what touches the package.
    let own_merged: Vec<usize> = (0..log.merged.len()).rev().filter(|&merged| log.is_in_folder(merged)).collect();
    let is_own = |&commit: &usize| match log.merged_of[commit] {
        Some(merged) if log.merged[merged].commit == commit => log.is_in_folder(merged),
        _ => log.commits[commit].is_in_folder,
    };
    let own_commits: Vec<usize> = log.graph.order.iter().copied().filter(is_own).collect();
    let (merged_rows, commit_rows) =
        (places_of(&own_merged, log.merged.len()), places_of(&own_commits, log.commits.len()));

    let (mut arrivals, mut seen) = (Vec::new(), FxHashSet::default());
    let span_of = |&index: &usize| {
        let tags = &log.graph.spans[index];
        let span = holders.of_work(Presence::new(tags, log.graph.is_in_head(index)), None);
        if seen.insert(span) {
            arrivals.extend(git.versions_that_brought(tags).map(|version| (span, version)));
        }
        span
    };
    let spans = Vec::from_iter(own_commits.iter().map(span_of));
    let commits = parallel::each(own_commits.len(), |row| {
        let (index, commit) = (own_commits[row], &log.commits[own_commits[row]]);
        CommitRow {
            hash: &commit.hash,
            author: finisher.aliases.shown(history.name_of(index)).to_owned(),
            committed_on: commit.day().map(|day| day.to_string()),
            subject: &commit.subject,
            is_merge: log.is_merge(index),
            pull_request: log.merged_of[index].and_then(|merged| log.message_of(merged).number),
            span: spans[row],
            merged: log.merged_of[index].and_then(|merged| merged_rows[merged]),
        }
    });

    // A pre-release may be tagged on a pull request's branch, which is then squashed.
    let superseded = superseded_prereleases(history);
    let is_a_draft =
        |merged: usize| !log.graph.is_in_head(log.merged[merged].commit) && superseded.includes(&copies.spans[merged]);
    let placed = parallel::each(own_merged.len(), |row| {
        let merged = own_merged[row];
        let tagged = git.versions_that_brought(&log.merged[merged].span).next();
        let untagged = log.commit_of(merged).day().and_then(|day| holders.untagged_after(day, tagged));
        Placed { merged, presence: history.presence(merged, OwnRevert::Counts), tagged, untagged }
    });
    let spans = Vec::from_iter(placed.iter().map(|it| holders.of_work(it.presence.clone(), it.untagged)));
    let row = |row: usize| {
        let (placed @ &Placed { merged, .. }, span) = (&placed[row], spans[row]);
        let reference = history.reference_to(merged);
        let page = || reference.url.as_deref()?.strip_prefix(history.url.as_deref()?)?.strip_suffix(&reference.key);
        let original = copies.originals[merged];
        let landings = std::iter::once(original).chain(copies.backports_of(original));
        // A backport of several pull requests is no work beside them.
        let is_own_work =
            original == merged && !copies.carriers.contains(&merged) && log.is_work(merged) && !is_a_draft(merged);
        MergedRow {
            commit: commit_rows[log.merged[merged].commit].unwrap_or_default(),
            original: merged_rows[original].or(merged_rows[merged]).unwrap_or_default(),
            title: log.title_of(merged),
            number: reference.key.parse().ok().filter(|_| reference.kind == RefKind::Pr),
            page: page().map(str::to_owned),
            span,
            arrivals: landings.flat_map(|own| git.versions_that_brought(&log.merged[own].span)).collect(),
            contribution: is_own_work.then(|| work.contribution(placed)),
        }
    };
    GitRows { commits, merged: parallel::each(placed.len(), row), arrivals }
}

/// Those whose final release is out.
fn superseded_prereleases(History { tags, .. }: &History) -> Span {
    let finals = tags.iter().filter(|tag| !tag.version.is_prerelease()).map(|tag| tag.version.base_key());
    let finals: FxHashSet<&str> = finals.collect();
    let superseded =
        tags.iter().positions(|tag| tag.version.is_prerelease() && finals.contains(tag.version.base_key()));
    superseded.map(|tag| tag..tag + 1).collect()
}

/// For each index below `count`, where it stands in `indexes`.
fn places_of(indexes: &[usize], count: usize) -> Vec<Option<usize>> {
    let mut places = vec![None; count];
    indexes.iter().enumerate().for_each(|(place, &index)| places[index] = Some(place));
    places
}

/// Something merged, among the releases.
struct Placed {
    merged: usize,
    presence: Presence,
    /// The first version whose tag has it, and an earlier one with no tag that came out after it was merged.
    tagged: Option<usize>,
    untagged: Option<usize>,
}

struct Work<'a, 'b> {
    git: &'b Git<'a>,
    finisher: &'b Finisher<'b>,
    listings: &'b [Listing<'b>],
    changes: &'b [ChangeRow],
    /// For each original, the listing that tells of it.
    notes: Vec<Option<usize>>,
    /// For each listing, its change.
    change_of: Vec<usize>,
}

impl<'a> Work<'a, '_> {
    /// Of an original.
    fn contribution(&self, &Placed { merged, ref presence, tagged, untagged }: &Placed) -> Contribution<'a> {
        let history @ History { log, copies, reverts, .. } = self.git.history;
        let of_title = LazyCell::new(|| self.finisher.entry_of(history, merged));
        let note = self.notes[merged].map(|listing| self.listings[listing]);
        let change = self.notes[merged].map(|listing| self.change_of[listing]);
        let row = change.map(|change| &self.changes[change]);
        let entry = row.map_or_else(|| &*of_title, |row| self.listings[row.change.wording].entry);
        // The title may say what its note leaves open: that it is a fix, and of what.
        let is_open = entry.origin != Origin::Commits && entry.kind_source != KindSource::Correction;
        let kind = if is_open && entry.kind == Kind::Other { of_title.kind } else { entry.kind };
        let asks_title = row.is_none() || (is_open && kind == Kind::Fix);
        let topics_of_title = asks_title.then(|| &of_title.topics).into_iter().flatten().map(String::as_str);
        let topics_of_notes = row.and_then(|row| row.fixes_about.as_deref()).into_iter().flat_map(|it| it.split("; "));
        let listed = || row.iter().flat_map(|row| &row.change.entries).map(|&listing| self.listings[listing].entry);
        let any = |flag: fn(&Entry) -> bool| listed().chain([entry]).any(flag);
        let credited = note.map_or(Some(entry), |note| self.credits_it(note, merged).then_some(note.entry));
        let mut holders = presence.tags.runs().iter().cloned().flatten();
        let first_final = holders.find(|&it| !history.tags[it].version.is_prerelease()).map(|it| self.git.of_tags[it]);
        let is_reverted = reverts.reverted_by.contains_key(&merged);
        let copied_on = copies.backports_of(merged).filter_map(|copy| log.commit_of(copy).day()).min();
        Contribution {
            kind,
            component: entry.component.clone(),
            fixes_about: joined(topics_of_notes.chain(topics_of_title)),
            change,
            is_noted: note.is_some_and(|note| note.entry.origin != Origin::Commits),
            is_reverted,
            is_breaking: any(|entry| entry.is_breaking),
            is_security: any(|entry| entry.is_security),
            is_removal: any(|entry| entry.is_removal),
            is_deprecation: any(|entry| entry.is_deprecation),
            authors: self.authors(credited, merged),
            domain: history.signature_of(merged).and_then(|it| history.people.domain_of(it)),
            backported_on: copied_on.map(|day| day.to_string()),
            home: untagged.or(tagged),
            first_stable: first_final.into_iter().chain(untagged.filter(|_| !is_reverted)).min(),
        }
    }

    /// Those whom the entry credits, else the author in git. What a robot commits for people is theirs.
    fn authors(&self, credited: Option<&Entry>, merged: usize) -> Vec<String> {
        let history = self.git.history;
        let renamed = |mut names: Vec<String>| {
            self.finisher.aliases.rename(&mut names);
            names
        };
        let in_git = || renamed(Vec::from_iter(history.author_of(merged).map(str::to_owned)));
        let authors = credited.map_or_else(in_git, |entry| entry.authors.clone());
        // Whoever rebases a robot's bump becomes its co-author.
        let is_a_chore = history.signature_of(merged).is_some_and(|it| history.people.of(it).does_chores);
        let is_for_people = !is_a_chore && authors.iter().all(|name| self.finisher.is_bot(name));
        let people = if is_for_people { renamed(history.co_authors_of(merged)) } else { Vec::new() };
        if people.is_empty() { authors } else { people }
    }

    /// A note's credit is for this work only if the note cites this work and no other.
    fn credits_it(&self, Listing { entry, details, .. }: Listing, merged: usize) -> bool {
        let [Link { merged: cited, commit: None, is_by_words }] = details.links[..] else { return false };
        let is_meant = match entry.author_source {
            AuthorSource::Correction => self.git.history.copies.originals[cited] == merged,
            // A robot's copy, or someone else's, does not take the original from its author. Nor do like words.
            AuthorSource::Text => cited == merged && !is_by_words,
            AuthorSource::Git => false,
        };
        is_meant && entry.authors.iter().any(|name| !self.finisher.is_bot(name))
    }
}

/// For each original, the listing that tells of it: a note before an entry made of commits, and one about this work
/// alone before one that sums up several. A note on a carrier tells of all that it carries.
fn notes_of_merged(history: &History, all: &[Listing]) -> Vec<Option<usize>> {
    let carried = grouped(history.copies.carried.iter().copied());
    let is_of_commits = |listing: usize| all[listing].entry.origin == Origin::Commits;
    let mut told = vec![None; history.log.merged.len()];
    for listing in (0..all.len()).sorted_by_key(|&listing| (is_of_commits(listing), all[listing].details.links.len())) {
        for link in &all[listing].details.links {
            let others = carried.get(&link.merged).filter(|_| !is_of_commits(listing)).into_iter().flatten();
            for &merged in others.chain([&link.merged]) {
                told[history.copies.originals[merged]].get_or_insert(listing);
            }
        }
    }
    told
}

/// How many of the versions came out before the repository began, so that only their notes tell of their work.
pub fn versions_before_git(plan: &Plan) -> usize {
    let Some(History { log, .. }) = &plan.history else { return plan.versions.len() };
    let began = log.graph.order.iter().filter_map(|&commit| log.commits[commit].day()).min();
    let untagged = &plan.versions[..plan.versions.iter().take_while(|version| version.tag.is_none()).count()];
    let last = untagged.iter().rposition(|version| version.row.date().is_some_and(|date| Some(date) < began));
    last.map_or(0, |last| last + 1)
}
