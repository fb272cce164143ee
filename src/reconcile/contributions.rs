//! What was merged, by whom and when: the unit that people and trends are counted in.

use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::Listing;
use super::entries::Finisher;
use super::history::History;
use super::links::{Holders, Link, OwnRevert, Presence, Presences, TaggedVersions};
use super::releases::Plan;
use super::rows::{ChangeRow, changes_of_listings, joined};
use crate::model::{AuthorSource, Entry, Kind, Origin, RefKind};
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

/// What the notes have come to. `links` has those of each listing.
pub struct Noted<'a> {
    pub listings: &'a [Listing<'a>],
    pub links: &'a [&'a [Link]],
    pub changes: &'a [ChangeRow],
}

pub fn of_history<'a>(
    plan: &Plan,
    history: &'a History,
    noted: &Noted,
    finisher: &Finisher,
    presences: &Presences,
    holders: &mut Holders,
) -> GitRows<'a> {
    let History { log, copies, .. } = history;
    let work = Work::new(plan, history, noted, finisher);
    // In a monorepo, only what touches the package.
    let own_merged: Vec<usize> = (0..log.merged.len()).rev().filter(|&merged| history.is_in_folder(merged)).collect();
    let is_own = |&commit: &usize| match log.merged_of[commit] {
        Some(merged) if log.merged[merged].commit == commit => history.is_in_folder(merged),
        _ => log.commits[commit].is_in_folder,
    };
    let own_commits: Vec<usize> = log.graph.order.iter().copied().filter(is_own).collect();
    let (merged_rows, commit_rows) =
        (places_of(&own_merged, log.merged.len()), places_of(&own_commits, log.commits.len()));

    let (mut rows, mut seen) = (GitRows::default(), FxHashSet::default());
    for index in own_commits {
        let (commit, tags) = (&log.commits[index], &log.graph.spans[index]);
        let span = holders.of_work(Presence { tags: tags.clone(), is_in_head: log.graph.is_in_head(index) });
        if seen.insert(span) {
            rows.arrivals.extend(work.tagged.that_brought(tags).map(|version| (span, version)));
        }
        rows.commits.push(CommitRow {
            hash: &commit.hash,
            author: finisher.shown(history.name_of(index)),
            committed_on: commit.day().map(|day| day.to_string()),
            subject: &commit.subject,
            is_merge: log.is_merge(index),
            pull_request: log.merged_of[index].and_then(|merged| log.messages[log.merged[merged].commit].number),
            span,
            merged: log.merged_of[index].and_then(|merged| merged_rows[merged]),
        });
    }

    let span_of = |merged: usize| (merged, holders.of_work(presences.of(merged, OwnRevert::Counts)));
    let row = |&(merged, span): &(usize, usize)| {
        let reference = history.reference_to(merged);
        let page = || reference.url.as_deref()?.strip_prefix(history.url.as_deref()?)?.strip_suffix(&reference.key);
        MergedRow {
            commit: commit_rows[log.merged[merged].commit].unwrap_or_default(),
            original: merged_rows[copies.originals[merged]].or(merged_rows[merged]).unwrap_or_default(),
            title: history.title_of(merged),
            number: reference.key.parse().ok().filter(|_| reference.kind == RefKind::Pr),
            page: page().map(str::to_owned),
            span,
            arrivals: work.versions_that_brought(merged),
            contribution: work.contribution(merged, presences),
        }
    };
    let spans: Vec<(usize, usize)> = own_merged.into_iter().map(span_of).collect();
    let chunks = parallel::map(spans.chunks(1000).collect(), |chunk| Vec::from_iter(chunk.iter().map(row)));
    GitRows { merged: chunks.into_iter().flatten().collect(), ..rows }
}

/// For each index below `count`, where it stands in `indexes`.
fn places_of(indexes: &[usize], count: usize) -> Vec<Option<usize>> {
    let mut places = vec![None; count];
    indexes.iter().enumerate().for_each(|(place, &index)| places[index] = Some(place));
    places
}

struct Work<'a, 'b> {
    history: &'a History,
    finisher: &'b Finisher<'b>,
    noted: &'b Noted<'b>,
    /// For each original, the listing that tells of it.
    notes: Vec<Option<usize>>,
    /// For each listing, its change.
    changes: Vec<usize>,
    /// For each original, its copies and the backports that carry it among others.
    copies: Vec<Vec<usize>>,
    /// A backport of several pull requests is no work beside them.
    carriers: FxHashSet<usize>,
    tagged: TaggedVersions<'a>,
}

impl<'a, 'b> Work<'a, 'b> {
    fn new(plan: &Plan, history: &'a History, noted: &'b Noted<'b>, finisher: &'b Finisher<'b>) -> Self {
        let (originals, carried) = (&history.copies.originals, &history.copies.carried);
        let mut copies = vec![Vec::new(); originals.len()];
        let pairs = (0..originals.len()).map(|merged| (merged, merged)).chain(carried.iter().copied());
        pairs.filter(|&(copy, of)| copy != originals[of]).for_each(|(copy, of)| copies[originals[of]].push(copy));
        Self {
            notes: notes_of_merged(history, noted),
            carriers: carried.iter().map(|&(backport, _)| backport).collect(),
            tagged: TaggedVersions::new(plan, history),
            history,
            finisher,
            noted,
            changes: changes_of_listings(noted.changes),
            copies,
        }
    }

    fn contribution(&self, merged: usize, presences: &Presences) -> Option<Contribution<'a>> {
        let (history, History { log, copies, .. }) = (self.history, self.history);
        if copies.originals[merged] != merged || self.carriers.contains(&merged) || !history.is_worth_an_entry(merged) {
            return None;
        }
        let (of_title, note) = (std::cell::OnceCell::new(), self.notes[merged]);
        let change = note.map(|listing| self.changes[listing]);
        let entry = match change {
            Some(change) => self.noted.listings[self.noted.changes[change].change.wording].entry,
            None => of_title.get_or_init(|| self.finisher.entry_of(history, merged)),
        };
        let written = note.map_or_else(|| Some(entry.authors.clone()), |listing| self.credit_of(listing, merged));
        let in_git = || history.author_of(merged).map(|name| self.finisher.shown(name)).into_iter().collect();
        let copied_on = self.copies[merged].iter().filter_map(|&copy| log.commits[log.merged[copy].commit].day());
        let present = presences.of(merged, OwnRevert::Counts);
        let mut holders = present.tags.runs().iter().cloned().flatten();
        let listings = change.map_or(&[][..], |change| &self.noted.changes[change].change.entries);
        let any =
            |flag: fn(&Entry) -> bool| flag(entry) || listings.iter().any(|&it| flag(self.noted.listings[it].entry));
        Some(Contribution {
            kind: entry.kind,
            component: entry.component.clone(),
            fixes_about: change
                .map_or_else(|| joined(entry.topics.iter()), |change| self.noted.changes[change].fixes_about.clone()),
            change,
            is_noted: note.is_some_and(|listing| self.noted.listings[listing].entry.origin != Origin::Commits),
            is_reverted: history.reverted_by(merged).is_some(),
            is_breaking: any(|entry| entry.is_breaking),
            is_security: any(|entry| entry.is_security),
            is_removal: any(|entry| entry.is_removal),
            is_deprecation: any(|entry| entry.is_deprecation),
            authors: self.or_co_authors(written.unwrap_or_else(in_git), merged),
            domain: history.domain_of(merged),
            backported_on: copied_on.min().map(|day| day.to_string()),
            home: self.tagged.that_brought(&log.merged[merged].span).next(),
            first_stable: holders
                .find(|&tag| !history.tags()[tag].version.is_prerelease())
                .map(|tag| self.tagged.of_tags[tag]),
        })
    }

    /// What a robot commits for people is theirs.
    fn or_co_authors(&self, authors: Vec<String>, merged: usize) -> Vec<String> {
        let is_a_robots = authors.iter().all(|name| self.finisher.is_bot(name));
        let people = is_a_robots.then(|| self.history.co_authors_of(merged)).filter(|people| !people.is_empty());
        people.map_or(authors, |people| people.iter().map(|name| self.finisher.shown(name)).collect())
    }

    /// A note's credit is for this work only if the note cites this work and no other.
    fn credit_of(&self, listing: usize, merged: usize) -> Option<Vec<String>> {
        let entry = self.noted.listings[listing].entry;
        let is_meant = |link: &Link| link.commit.is_none() && self.history.copies.originals[link.merged] == merged;
        let is_only_link = matches!(self.noted.links[listing], [link] if is_meant(link));
        // A robot's copy, or someone else's, does not take the original from its author.
        let cites_the_original = self.noted.links[listing].iter().all(|link| link.merged == merged);
        let is_own_word = entry.author_source == AuthorSource::Correction
            || (entry.author_source == AuthorSource::Text && cites_the_original);
        let names_a_person = entry.authors.iter().any(|name| !self.finisher.is_bot(name));
        (is_only_link && is_own_word && names_a_person).then(|| entry.authors.clone())
    }

    fn versions_that_brought(&self, merged: usize) -> Vec<usize> {
        let History { log, copies, .. } = self.history;
        let original = copies.originals[merged];
        let landings = std::iter::once(&original).chain(&self.copies[original]);
        landings.flat_map(|&own| self.tagged.that_brought(&log.merged[own].span)).collect()
    }
}

/// For each original, the listing that tells of it: a note before an entry made of commits, and one about this work
/// alone before one that sums up several. A note on a carrier tells of all that it carries.
fn notes_of_merged(History { copies, .. }: &History, Noted { listings, links, .. }: &Noted) -> Vec<Option<usize>> {
    let mut carried: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    copies.carried.iter().for_each(|&(carrier, original)| carried.entry(carrier).or_default().push(original));
    let is_of_commits = |listing: usize| listings[listing].entry.origin == Origin::Commits;
    let mut ranked: Vec<usize> = (0..listings.len()).collect();
    ranked.sort_by_key(|&listing| (is_of_commits(listing), links[listing].len()));
    let mut told = vec![None; copies.originals.len()];
    for (listing, link) in ranked.into_iter().flat_map(|listing| links[listing].iter().map(move |link| (listing, link)))
    {
        let others = carried.get(&link.merged).filter(|_| !is_of_commits(listing)).into_iter().flatten();
        for &merged in others.chain([&link.merged]) {
            told[copies.originals[merged]].get_or_insert(listing);
        }
    }
    told
}

/// How many of the versions came out before the repository began, so that only their notes tell of their work.
pub fn versions_before_git(plan: &Plan) -> usize {
    let Some(History { log, .. }) = &plan.history else { return plan.versions.len() };
    let began = log.graph.order.iter().filter_map(|&commit| log.commits[commit].day()).min();
    let untagged = &plan.versions[..plan.versions.iter().take_while(|version| version.tag.is_none()).count()];
    let last = untagged.iter().rposition(|version| version.row.released_on.is_some_and(|(date, _)| Some(date) < began));
    last.map_or(0, |last| last + 1)
}
