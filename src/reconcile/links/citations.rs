//! Finds the merged work that a note means: by what it cites, or else by its words.
//!
//! A number is no identity: issues, former trackers and imported repositories use the same ones as pull requests. So a
//! link holds only where the releases, or else the dates and the words, agree with it.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Bounds, Git};
use crate::model::{AuthorSource, Entry, Fact, Origin, Ref, RefKind};
use crate::parallel;
use crate::parse::text::has_word;
use crate::reconcile::entries::Details;
use crate::reconcile::grouped;
use crate::reconcile::history::message::{closed_in, title_key};
use crate::reconcile::history::{History, SIDE_WORDS};
use crate::reconcile::words::{CLOSELY_REWORDED, REWORDED, Words, follows_up};

/// How many days before a release its work was merged. Notes are also written a little ahead of the last merge.
const DAYS_BEFORE_RELEASE: RangeInclusive<i64> = -30..=365;
/// With more than two words in common, this likeness is enough.
const LOOSELY_REWORDED: usize = 40;
/// The best title must be so much more alike than that of any other work.
const MIN_LEAD: usize = 10;
/// A word that more of a release's titles have leads to none of them.
const MAX_TITLES_OF_A_WORD: usize = 32;

/// The work that one reference names.
#[derive(Debug, Clone, Copy)]
pub struct Link {
    pub merged: usize,
    /// Where it names one of several commits of a pull request.
    pub commit: Option<usize>,
    /// Nothing but like words ties the note to the work.
    pub is_by_words: bool,
}

pub type Clues = FxHashMap<Clue, Vec<usize>>;

/// What merged work may be known by, beside its own number.
#[derive(PartialEq, Eq, Hash)]
pub enum Clue {
    /// An issue that it closes, or that its subject names.
    Issue(u32),
    Title(u64),
}

impl Clue {
    fn of_title((key, is_long): (u64, bool)) -> Option<Self> {
        is_long.then_some(Self::Title(key))
    }
}

/// The work that each version brought, by the version's index.
pub type Brought = FxHashMap<usize, Vec<usize>>;

struct Title<'a> {
    merged: usize,
    text: &'a str,
    words: Words,
}

impl Git<'_> {
    /// Gives each of a version's entries its links, and the key of its work.
    pub fn link_all(&self, entries: &mut [Entry], details: &mut [Details], version: usize) {
        for (entry, details) in entries.iter_mut().zip(&mut *details).filter(|(entry, _)| Self::tells_of_work(entry)) {
            details.links = self.link(entry, version);
        }
        self.link_by_words(entries, details, version);
        for (entry, details) in entries.iter_mut().zip(details) {
            entry.keys.git = details.links.first().and_then(|link| link.key(self.history));
        }
    }

    /// It is a written note. A warning cites what caused it and a guide what it explains, and neither tells of that work.
    fn tells_of_work(entry: &Entry) -> bool {
        matches!(entry.origin, Origin::Changelog | Origin::ReleasePage) && !entry.is_warning
    }

    /// The sound links of a note in the version with this index, its main one first.
    fn link(&self, entry: &mut Entry, version: usize) -> Vec<Link> {
        let bounds = self.bounds[version];
        let mut links: Vec<Link> = Vec::new();
        for reference in entry.refs.iter().filter(|it| it.is_own).sorted_by_key(|it| it.kind != RefKind::Pr) {
            let candidates = self.candidates(reference, &entry.raw);
            let is_hash = reference.kind == RefKind::Commit;
            let sound = candidates.iter().find_map(|&it| Some((it, self.agreement(it, entry, is_hash, bounds)?)));
            let refused =
                candidates.first().map(|&link| (link, "no link: neither the release nor dates and words agree"));
            if let Some((link, rule)) = sound.or(refused) {
                let title = self.history.log.title_of(link.merged);
                entry.reasons.add(Fact::Link, rule, format!("{} is {title:?}", reference.label()));
            }
            // A note with a pull request and its commit is about the pull request.
            links.extend(sound.map(|(link, _)| link).filter(|new| links.iter().all(|old| old.merged != new.merged)));
        }
        if links.is_empty() { self.link_by_clues(entry, bounds) } else { links }
    }

    /// For a note that cites no work as its own. Only what its release brought can be meant.
    fn link_by_clues(&self, entry: &mut Entry, bounds: Bounds) -> Vec<Link> {
        let History { log, copies, .. } = self.history;
        let is_placed = bounds.is_tagged || bounds.before.is_some();
        let is_of_release = |&merged: &usize| is_placed && bounds.brought(&copies.spans[merged]) && log.is_work(merged);
        let numbers = |is_own: bool| {
            entry.refs.iter().filter(move |own| own.is_own == is_own).filter_map(|own| self.own_number(own))
        };
        let with =
            |clue: Clue| self.clues.get_or_init(|| self.gather_clues()).get(&clue).into_iter().flatten().copied();
        let note = LazyCell::new(|| Words::of_subject(&entry.text));
        let words_fit = |&merged: &usize| note.fit(&Words::of_subject(log.title_of(merged)));
        let mut closing = numbers(true).map(Clue::Issue).flat_map(with).filter(is_of_release);
        let mentioned = numbers(false).flat_map(|number| log.numbered(number).chain(with(Clue::Issue(number))));
        let mut mentioned = mentioned.filter(is_of_release).filter(words_fit);
        let mut titled = Clue::of_title(title_key(&entry.text)).into_iter().flat_map(with).filter(is_of_release);
        let rules: [(&str, &mut dyn Iterator<Item = usize>); 3] = [
            ("this work closes the issue that the note cites", &mut closing),
            ("the note mentions this work, and their words fit", &mut mentioned),
            ("the note repeats this work's title", &mut titled),
        ];
        let found = rules.into_iter().map(|(rule, found)| (rule, found.collect_vec())).find(|(_, it)| !it.is_empty());
        let Some((rule, found)) = found else { return Vec::new() };
        let link = |merged: usize| {
            let label = self.history.reference_to(merged).label();
            entry.reasons.add(Fact::Link, rule, format!("{label} is {:?}", log.title_of(merged)));
            Link::to(merged)
        };
        found.into_iter().unique_by(|&merged| copies.originals[merged]).map(link).collect()
    }

    fn gather_clues(&self) -> Clues {
        let log = &self.history.log;
        let clues = parallel::each(log.merged.len(), |merged| {
            let issues = log.commits_of(merged).flat_map(move |commit| {
                let message = &log.messages[commit];
                let of_a_part = message.number.filter(|_| commit != log.merged[merged].commit);
                let closed = closed_in(&log.commits[commit].subject).chain(closed_in(&log.commits[commit].body));
                message.earlier_numbers.iter().copied().chain(of_a_part).chain(closed)
            });
            (issues.collect_vec(), Clue::of_title(log.title_keys[log.merged[merged].titled_by]))
        });
        grouped(clues.into_iter().enumerate().rev().flat_map(|(merged, (issues, title))| {
            issues.into_iter().map(Clue::Issue).chain(title).map(move |clue| (clue, merged))
        }))
    }

    /// The name of the rule by which the note may mean this work.
    fn agreement(&self, link: Link, entry: &Entry, is_hash: bool, bounds: Bounds) -> Option<&'static str> {
        let History { log, copies, .. } = self.history;
        let holders = &copies.spans[link.merged];
        let days = bounds.date.zip(log.commit_of(link.merged).day()).map(|(out, day)| (out - day).num_days());
        let dates_fit = days.is_none_or(|days| DAYS_BEFORE_RELEASE.contains(&days));
        let note = LazyCell::new(|| Words::of_subject(&entry.text));
        let titles = || log.commits_of(link.merged).map(|commit| log.messages[commit].title.as_str());
        let words_fit = || titles().any(|title| note.fit(&Words::of_subject(title)));

        if bounds.had_before(holders) {
            let repeats =
                |title| note.likeness(&Words::of_subject(title)) >= CLOSELY_REWORDED && !follows_up(&entry.text, title);
            // Work that lay behind a switch breaks things only now.
            return (!entry.is_breaking && titles().any(repeats))
                .then_some("the note repeats work of an earlier release");
        }
        let was_there_in_time = days.is_none_or(|days| days >= *DAYS_BEFORE_RELEASE.start());
        if bounds.brought(holders) && bounds.is_tagged {
            Some("the release brought this work, or a copy")
        } else if bounds.brought(holders) && bounds.before.is_some() && was_there_in_time {
            Some("this work was merged between the tags round the release")
        } else if is_hash {
            // Work that was out by then, and reached this history only later, came with another repository.
            let came_later = |tag: usize| !holders.is_empty() && self.history.descendants_of(tag).includes(holders);
            let was_imported = days >= Some(0) && bounds.until.is_some_and(came_later);
            (!was_imported).then_some("a hash names one commit")
        } else {
            (dates_fit && words_fit()).then_some("the dates and the words fit")
        }
    }

    fn candidates(&self, reference: &Ref, raw: &str) -> Vec<Link> {
        let log = &self.history.log;
        if reference.kind == RefKind::Commit {
            let link = log.commit_named(&reference.key).and_then(|commit| {
                let merged = log.merged_of[commit]?;
                let is_one_of_several = log.merged[merged].work.len() > 1 && !log.is_merge(commit);
                Some(Link { commit: is_one_of_several.then_some(commit), ..Link::to(merged) })
            });
            return Vec::from_iter(link);
        }
        // GitLab numbers its merge requests apart from its issues.
        let url = reference.url.as_deref().unwrap_or_default();
        let cites_a_merge_request = || url.contains("/merge_requests/") || raw.contains(&format!("!{}", reference.key));
        let is_meant = |&merged: &usize| !log.message_of(merged).is_merge_request || cites_a_merge_request();
        let numbered = self.own_number(reference).into_iter().flat_map(|number| log.numbered(number));
        numbered.filter(is_meant).map(Link::to).collect()
    }

    /// The number of an issue or a pull request of this repository, and not of another one or another tracker.
    fn own_number(&self, reference: &Ref) -> Option<u32> {
        let is_on_a_forge = |url: &str| ["/pull", "/issues/", "/merge_requests/"].iter().any(|page| url.contains(page));
        let is_own = reference.repo.as_deref().is_none_or(|repo| self.history.has_the_name_of(repo))
            && reference.url.as_deref().is_none_or(is_on_a_forge);
        reference.key.parse().ok().filter(|_| is_own && reference.kind != RefKind::Commit)
    }

    /// `details` has one for each entry of the version. No work gets a second note, which would make the two one change.
    fn link_by_words(&self, entries: &mut [Entry], details: &mut [Details], version: usize) {
        let is_open = |&at: &usize| details[at].links.is_empty() && Self::tells_of_work(&entries[at]);
        let open = (0..entries.len()).filter(is_open).collect_vec();
        if open.is_empty() {
            return;
        }
        let titles = self.titles_of(version);
        let by_word = grouped(titles.iter().flat_map(|title| title.words.hashes().iter().map(move |&it| (it, title))));
        let found = open.into_iter().filter_map(|at| Some((best_title(&entries[at].text, &by_word)?, at)));

        let originals = &self.history.copies.originals;
        let mut taken = FxHashSet::from_iter(details.iter().flat_map(|it| &it.links).map(|it| originals[it.merged]));
        for ((_, title), at) in found.sorted_by_key(|&((likeness, _), _)| Reverse(likeness)) {
            if taken.insert(originals[title.merged]) {
                let evidence = format!("{} is {:?}", self.history.reference_to(title.merged).label(), title.text);
                entries[at].reasons.add(Fact::Link, "of the release's work, only this has the note's words", evidence);
                details[at].links.push(Link { is_by_words: true, ..Link::to(title.merged) });
            }
        }
    }

    /// Those of the pull requests, and of the commits in them.
    fn titles_of(&self, version: usize) -> Vec<Title<'_>> {
        let History { log, reverts, .. } = self.history;
        let work = self.brought.get_or_init(|| self.work_by_version()).get(&version).into_iter().flatten();
        let titles = work.filter(|merged| !reverts.cancelled.contains(merged)).flat_map(|&merged| {
            let texts = log.commits_of(merged).map(|commit| log.messages[commit].title.as_str());
            texts.dedup().map(move |text| Title { merged, text, words: Words::of_subject(text) })
        });
        titles.collect()
    }

    /// What no tag has goes to the last version, if that is not out.
    fn work_by_version(&self) -> Brought {
        let log = &self.history.log;
        let next = self.versions.len().checked_sub(1).filter(|&last| !self.versions[last].row.is_released());
        grouped((0..log.merged.len()).filter(|&merged| log.is_work(merged)).flat_map(|merged| {
            let span = &log.merged[merged].span;
            let versions = self.versions_that_brought(span).chain(next.filter(|_| span.is_empty()));
            versions.map(move |version| (version, merged))
        }))
    }
}

impl Link {
    pub fn to(merged: usize) -> Self {
        Self { merged, commit: None, is_by_words: false }
    }

    /// The same for an original and its copies: the start of the original's hash.
    pub fn key(self, history: &History) -> Option<i64> {
        let History { log, copies, .. } = history;
        let original = match self.commit {
            Some(commit) => copies.original_commits[commit],
            None => log.merged[copies.originals[self.merged]].commit,
        };
        u64::from_str_radix(log.commits[original].hash.get(..16)?, 16).ok().map(u64::cast_signed)
    }

    /// Gives an entry that credits nobody the author of this work.
    pub fn credit(self, entry: &mut Entry, history: &History) {
        let of_commit = self.commit.filter(|&it| !history.is_by_a_robot(it)).map(|commit| history.name_of(commit));
        let author = of_commit.filter(|name| !name.is_empty()).or_else(|| history.author_of(self.merged));
        let Some(author) = author.filter(|&name| !entry.authors.iter().any(|other| other == name)) else { return };
        entry.authors.push(author.to_owned());
        entry.co_authors.extend(history.co_authors_of(self.merged));
        entry.author_source = AuthorSource::Git;
        let work = history.reference_to(self.merged).label();
        entry.reasons.add(Fact::Authors, "the author of the cited work in git", format!("{author} wrote {work}"));
    }
}

/// With its likeness to the note, or to the note's first sentence.
fn best_title<'a>(note: &str, by_word: &FxHashMap<u64, Vec<&'a Title<'a>>>) -> Option<(usize, &'a Title<'a>)> {
    let opening = note.lines().next()?.split(". ").next()?;
    let wordings = [note, opening].into_iter().dedup().map(Words::of_subject).collect_vec();
    let sharing = wordings[0].hashes().iter().filter_map(|word| by_word.get(word));
    let candidates = sharing.filter(|titles| titles.len() <= MAX_TITLES_OF_A_WORD).flatten();
    let likeness = |title: &Title| wordings.iter().map(|own| own.likeness(&title.words)).max().unwrap_or(0);
    let ranked = candidates.map(|&title| (likeness(title), title)).sorted_by_key(|&(likeness, _)| Reverse(likeness));

    // The commit that adds a test or a note for some work repeats its words.
    let mut ranked = ranked.filter(|(_, title)| !has_word(title.text, SIDE_WORDS) || has_word(note, SIDE_WORDS));
    let (best, title) = ranked.next()?;
    let second = ranked.find(|(_, other)| other.merged != title.merged).map_or(0, |(likeness, _)| likeness);
    let is_alike = match wordings[0].shared_with(&title.words) {
        ..2 => false,
        2 => best >= REWORDED,
        _ => best >= LOOSELY_REWORDED,
    };
    (is_alike && best >= second + MIN_LEAD).then_some((best, title))
}
