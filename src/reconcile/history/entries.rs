//! Makes entries of what was merged, with the advisories that its commits say they fix.

use itertools::Itertools;

use super::message::closed_in;
use super::{Arrivals, History};
use crate::forge::{self, Page};
use crate::model::snapshot::{ChangedCode, Commit};
use crate::model::{AuthorSource, Entry, Fact, Kind, KindSource, Origin, Ref, RefKind};
use crate::parse::advisories_in;
use crate::parse::text::{has_word, is_one_of, words};
use crate::reconcile::warnings_in;

/// A number that comes again after so long is of a new count, as when a repository has moved. Within another pull
/// request it is a fork's.
const SECONDS_TO_A_NEW_COUNT: u64 = 365 * 24 * 60 * 60;
/// How many files an entry names, where its commit does not say what it did.
const MAX_NAMED_FILES: usize = 3;
/// With one of these, a title or a sentence only speaks of an advisory.
const MENTIONING_WORDS: &[&str] = &[
    "allowlist", "changelog", "detect", "detector", "disable", "disabling", "doc", "docs", "document", "documentation",
    "ignore", "ignoring", "introduced", "mention", "note", "notes", "post", "regression", "related", "revert",
    "similar", "suppress", "test", "tests", "unaffected",
];
/// A sentence of a body says that it fixes one with one of these, or else by standing alone.
const FIXING_WORDS: &[&str] = &[
    "address", "addressed", "addresses", "addressing", "avoid", "close", "closes", "fix", "fixed", "fixes", "fixing",
    "mitigate", "mitigates", "mitigation", "patch", "patches", "remediate", "remediates", "remediation", "resolve",
    "resolved", "resolves", "security",
];
/// As in "See CVE-…" and "This is CVE-…".
const MAX_WORDS_BESIDE_AN_ID: usize = 2;

/// An advisory in the messages of something merged.
pub struct Named<'a> {
    /// `is_own` if the commit says that it fixes the advisory.
    pub reference: Ref,
    /// The title or the sentence that names it.
    words: &'a str,
    is_in_body: bool,
}

impl History {
    /// For each tag, what it brought that is worth an entry.
    pub fn merged_by_tag(&self, arrivals: &Arrivals) -> Vec<Vec<usize>> {
        let mut by_tag = vec![Vec::new(); self.tags.len()];
        for merged in (0..self.log.merged.len()).filter(|&merged| self.log.is_work(merged)) {
            let (own, with_copies) = (&self.log.merged[merged].span, &self.copies.spans[merged]);
            // The release before may have a copy, as when commits were rebased after they were tagged.
            let is_new = |&tag: &usize| own == with_copies || !arrivals.is_inherited_by(tag, &with_copies.without(own));
            arrivals.of(own).into_iter().filter(is_new).for_each(|tag| by_tag[tag].push(merged));
        }
        by_tag
    }

    /// What HEAD has and no release does.
    pub fn unreleased(&self) -> Vec<usize> {
        let is_unreleased = |&merged: &usize| self.log.merged[merged].span.is_empty() && self.log.is_work(merged);
        (0..self.log.merged.len()).filter(is_unreleased).collect()
    }

    /// Of what one release brought, that which gets an entry, the oldest first. A change that it got by two ways has
    /// one, and one that it takes back again has none.
    pub fn standing(&self, merged: &[usize]) -> impl Iterator<Item = usize> {
        let standing = merged.iter().rev().copied().filter(|merged| !self.reverts.cancelled.contains(merged));
        standing.unique_by(|&merged| self.copies.originals[merged])
    }

    /// Its title, and below that what its messages warn of.
    pub fn entry(&self, merged: usize) -> Entry {
        // "Revert "Revert …"" says less than what it brings back.
        let described = *self.reverts.restored.get(&merged).unwrap_or(&merged);
        let reference = self.reference_to(merged);
        let mut entry = Entry {
            text: self.log.title_of(described).to_owned(),
            authors: self.author_of(merged).map(str::to_owned).into_iter().collect(),
            co_authors: self.co_authors_of(merged),
            author_source: AuthorSource::Git,
            origin: Origin::Commits,
            is_upkeep: self.log.is_upkeep(described),
            ..Entry::default()
        };
        if self.log.message_of(merged).is_of_an_advisory {
            let subject = &self.log.commit_of(merged).subject;
            entry.is_security = true;
            entry.reasons.add(Fact::Security, "it was prepared in the private fork of an advisory", subject);
            if entry.text.is_empty() {
                (entry.text, entry.kind, entry.kind_source) = (subject.clone(), Kind::Security, KindSource::Tag);
            }
        }
        // Its title tells of no work, and it does some all the same.
        let changed = self.log.commit_of(described).changed_code.as_ref().filter(|changed| changed.count > 0);
        if let Some(changed) = changed.filter(|_| !self.log.merged[described].is_routine) {
            entry.text = format!("{} (changes {})", entry.text, list_of(changed)).trim_start().to_owned();
        }
        entry.raw = match reference.kind {
            RefKind::Commit => entry.text.clone(),
            _ if self.log.message_of(merged).is_merge_request => format!("{} (!{})", entry.text, reference.key),
            _ => format!("{} (#{})", entry.text, reference.key),
        };
        let advisories = self.advisories_of(described);
        let fixes = advisories.iter().filter(|found| found.reference.is_own && found.is_in_body);
        let fixes = fixes.map(|found| found.words.trim_start_matches(['*', '-', ' ']));
        for line in self.warnings_of(described).iter().map(String::as_str).chain(fixes) {
            if !entry.text.contains(line) {
                entry.text.extend(["\n", line]);
                entry.raw.extend(["\n", line]);
            }
        }
        for author in &entry.authors {
            entry.reasons.add(Fact::Authors, self.writers[merged].rule, author);
        }
        entry.refs = [vec![reference], self.issues_of(merged)].concat();
        entry.refs.extend(advisories.into_iter().map(|found| found.reference));
        entry
    }

    /// Each once: those that its title names, and those that one of its commits says it fixes.
    pub fn advisories_of(&self, merged: usize) -> Vec<Named<'_>> {
        let title = self.log.title_of(merged);
        let is_revert = words(title).next().is_some_and(|word| word.eq_ignore_ascii_case("revert"));
        let is_fix = |text: &str, is_title: bool| says_fixed(text, is_title) && !is_revert;
        let in_title = |found: Ref| {
            let reference = Ref { is_own: found.is_own && is_fix(title, true), ..found };
            Named { reference, words: title, is_in_body: false }
        };
        let mut all: Vec<Named> = advisories_in(title).into_iter().map(in_title).collect();
        for commit in self.log.commits_of(merged).filter(|commit| !self.reverts.taken_back.contains(commit)) {
            let found = &self.log.commits[commit];
            // Dependency robots quote the notes of other projects.
            let body = found.body.lines().filter(|_| !self.is_by_a_robot(commit)).map(|line| (line, true));
            for (words, is_in_body) in body.chain([(found.subject.as_str(), false)]) {
                for reference in advisories_in(words) {
                    let is_new = all.iter().all(|old| old.reference.key != reference.key);
                    if is_new && reference.is_own && is_fix(words, !is_in_body) {
                        all.push(Named { reference, words, is_in_body });
                    }
                }
            }
        }
        all
    }

    /// What its commits warn of. Robots only quote other projects, and a commit that it takes back counts for nothing.
    /// Nor does one of its steps that changes only tests or tooling, unless it ends support.
    fn warnings_of(&self, merged: usize) -> Vec<String> {
        let Self { log, reverts, .. } = self;
        let is_a_side_step = |commit: usize| {
            let Commit { is_upkeep, subject, .. } = &log.commits[commit];
            *is_upkeep && commit != log.merged[merged].commit && !has_word(subject, &["support", "minimum"])
        };
        let counts = |&commit: &usize| {
            !reverts.taken_back.contains(&commit) && !self.is_by_a_robot(commit) && !is_a_side_step(commit)
        };
        let of_commit = |commit: usize| {
            let Commit { subject, warnings, .. } = &log.commits[commit];
            let has_own_subject = !log.is_merge(commit) && log.messages[commit].title != log.title_of(merged);
            has_own_subject.then(|| warnings_in(subject)).into_iter().flatten().chain(warnings.iter().cloned())
        };
        log.commits_of(merged).filter(counts).flat_map(of_commit).collect()
    }

    /// Those that it closes, and those that its title starts with or names before its own number. They are not its own,
    /// since a number in a subject may also be a pull request's.
    fn issues_of(&self, merged: usize) -> Vec<Ref> {
        let log = &self.log;
        let (title, message) = (log.title_of(merged), log.message_of(merged));
        let issue = |number: u32| {
            let url = self.url.as_deref().and_then(|url| forge::address(url, Page::Issue, &number.to_string()));
            Ref { kind: RefKind::Issue, repo: None, key: number.to_string(), url, is_own: false }
        };
        // A robot's body quotes what other projects fixed.
        let body = Some(log.commit_of(merged).body.as_str()).filter(|_| !self.is_by_a_robot(log.merged[merged].commit));
        let is_own = |line: &&str| line.split_once("/issues/").is_none_or(|(path, _)| self.has_the_name_of(path));
        let closed = body.into_iter().flat_map(str::lines).chain([title]).filter(is_own).flat_map(closed_in);
        let leading = title.strip_prefix('#').and_then(|rest| rest.split([':', ' ']).next()?.parse().ok());
        // An earlier number may also be that of the pull request which it copies.
        let earlier = message.earlier_numbers.iter().copied().filter(|&number| log.numbered(number).next().is_none());
        let numbers = closed.chain(leading).chain(earlier).filter(|&number| Some(number) != message.number);
        numbers.sorted().dedup().map(issue).collect()
    }

    /// By its number, or by its hash where it has none or the number leads to something else.
    pub fn reference_to(&self, merged: usize) -> Ref {
        let (commit, message) = (self.log.commit_of(merged), self.log.message_of(merged));
        let is_the_same = |found: usize| self.copies.originals[found] == self.copies.originals[merged];
        let is_long_ago = |found: usize| {
            self.log.commit_of(found).committed_at.abs_diff(commit.committed_at) > SECONDS_TO_A_NEW_COUNT
                && self.log.merged[merged].outer.is_none()
        };
        let leads_here = |&number: &u32| self.log.numbered(number).take(1).any(|it| is_the_same(it) || is_long_ago(it));
        let (kind, page, key) = match message.number.filter(leads_here) {
            Some(number) => (RefKind::Pr, Page::PullRequest, number.to_string()),
            None => (RefKind::Commit, Page::Commit, commit.hash.clone()),
        };
        let url = self.url.as_deref().and_then(|url| match kind {
            // The message shows that this is GitLab, whatever its host is called.
            RefKind::Pr if message.is_merge_request => Some(format!("{url}/-/merge_requests/{key}")),
            _ => forge::address(url, page, &key),
        });
        Ref { kind, repo: None, key, url, is_own: true }
    }
}

fn list_of(changed: &ChangedCode) -> String {
    let named = changed.paths.iter().take(MAX_NAMED_FILES).filter_map(|path| path.rsplit('/').next()).join(", ");
    match changed.count.saturating_sub(MAX_NAMED_FILES) {
        0 => named,
        others => format!("{named} and {others} more"),
    }
}

/// A title with an advisory's id is about its fix, unless it says otherwise before it speaks of fixing.
fn says_fixed(text: &str, is_title: bool) -> bool {
    let prose = || text.split(' ').filter(|chunk| !chunk.contains("://") && advisories_in(chunk).is_empty());
    let is_telling = |word: &&str| is_one_of(word, MENTIONING_WORDS) || is_one_of(word, FIXING_WORDS);
    let all = || prose().flat_map(words);
    let denies = |(a, b): (&str, &str)| a.eq_ignore_ascii_case("not") && (is_telling(&b) || b.starts_with("affect"));
    let starts_with_the_id =
        || text.split(' ').find(|chunk| chunk.len() > 1).is_some_and(|chunk| !advisories_in(chunk).is_empty());
    // A branch such as `doc-for-cve-2031-1000` says it in its name.
    let names = text.split(' ').filter(|chunk| !chunk.contains("://") && !advisories_in(chunk).is_empty());
    match all().chain(names.flat_map(|name| name.split(['-', '/', '_']))).find(is_telling) {
        _ if all().zip(all().skip(1)).any(denies) => false,
        Some(word) => is_one_of(word, FIXING_WORDS),
        None => is_title || all().count() <= MAX_WORDS_BESIDE_AN_ID || starts_with_the_id(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_is_told_from_a_mention() {
        for sentence in [
            "This fixes CVE-2031-1000, with tests.",
            "CVE-2031-1000",
            "* CVE-2031-1000: a long wick overflows",
            "See: https://forge.example/advisories/GHSA-2222-3333-4444",
        ] {
            assert!(says_fixed(sentence, false), "{sentence}");
        }
        for sentence in [
            "See CVE-2031-1000 for a similar fault.",
            "CVE-2031-1000 is somewhat related.",
            "This does not fix CVE-2031-1000.",
            "The old horn was hit by CVE-2031-1000.",
            "A regression from the fix for CVE-2031-1000.",
        ] {
            assert!(!says_fixed(sentence, false), "{sentence}");
        }
        assert!(says_fixed("Limit the wick's length (CVE-2031-1000)", true));
        assert!(!says_fixed("Merge pull request #5 from dev-a/doc-for-cve-2031-1000", true));
        assert!(!says_fixed("ci: ignore RUSTSEC-2031-0001", true));
    }
}
