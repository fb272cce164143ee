//! Groups the tags that look like releases by the package that their prefix names.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use chrono::NaiveDate;
use itertools::Itertools;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Tag, are_near, note, pass_over};
use crate::model::Reasons;
use crate::model::snapshot::{Commit, RawTag, Snapshot};
use crate::parse::text::pattern;
use crate::version::{Scheme, TagName, Version, name_key};

/// Dotted numbers, and no more than a pre-release or a rebuild adds.
static USUAL_VERSION: LazyLock<Regex> = LazyLock::new(|| {
    let stages = "alpha|beta|cr|ctp|eap?|rc|pr[0-9]|pre|preview|dev|milestone|next|canary|final|ga|release|stable|post|patch|pl|sp|[a-z]";
    pattern(&format!(r"(?i-u)^\d+(\.\d+)+([-._~]?({stages})?([-._]?\d+)*)(\+[\w.-]*\d)?$"))
});

/// A tag that may be one of the project's releases.
pub struct Candidate {
    pub tag: Tag,
    /// An index into the snapshot's commits, and when that commit was made. None if it was not read.
    pub commit: Option<usize>,
    pub time: Option<i64>,
    /// The notes have its version, or a lock file has.
    pub is_listed: bool,
    /// It is listed, and no written date is far from its own.
    pub is_confirmed: bool,
}

impl Candidate {
    fn new(tag: Tag, commit: Option<(usize, &Commit)>, listed: &Listed) -> Self {
        let days = Vec::from_iter(tag.date.into_iter().chain(commit.and_then(|(_, commit)| commit.day())));
        let written = listed.get(&tag.version.sort_key);
        let is_confirmed = written.is_some_and(|dates| {
            dates.is_empty() || days.is_empty() || dates.iter().cartesian_product(&days).any(|(&a, &b)| are_near(a, b))
        });
        let (commit, time) = commit.map(|(index, commit)| (index, commit.committed_at)).unzip();
        Self { tag, commit, time, is_listed: written.is_some(), is_confirmed }
    }

    pub fn name(&self) -> &str {
        &self.tag.name
    }

    pub fn key(&self) -> &str {
        &self.tag.version.sort_key
    }

    pub fn is_final(&self) -> bool {
        !self.tag.version.is_prerelease()
    }

    pub fn major(&self) -> Option<u64> {
        self.numbers().first().copied()
    }

    /// The numbers that its version starts with: 1, 2 and 0 for `1.2.0-rc.1`.
    pub fn numbers(&self) -> Vec<u64> {
        let dotted = self.tag.version.text.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
        dotted.split('.').map_while(|number| number.parse().ok()).collect()
    }
}

pub struct Family {
    /// The `name_key` of its prefix, which is empty for plain tags such as `v1.2.0`.
    pub key: String,
    /// In version order, each version once. Never empty.
    pub tags: Vec<Candidate>,
}

impl Family {
    pub fn last(&self) -> &Candidate {
        &self.tags[self.tags.len() - 1]
    }

    pub fn confirmed(&self) -> usize {
        self.tags.iter().filter(|tag| tag.is_confirmed).count()
    }
}

/// The written dates of the versions that the project is known to have, by their keys.
pub type Listed = FxHashMap<String, Vec<NaiveDate>>;

pub fn listed(in_notes: &[(&Version, Option<NaiveDate>)], in_lock_files: &[String], scheme: Scheme) -> Listed {
    let mut listed = Listed::default();
    let in_notes = in_notes.iter().map(|(version, date)| (&version.text, *date));
    for (text, date) in in_notes.chain(in_lock_files.iter().map(|text| (text, None))) {
        if let Some(version) = Version::parse(text, scheme).filter(|version| !version.is_unreleased()) {
            listed.entry(version.sort_key).or_default().extend(date);
        }
    }
    listed
}

/// With `--tag-prefix` there is one family at most, and its key is empty.
pub fn of(snapshot: &Snapshot, listed: &Listed, scheme: Scheme, reasons: &mut Reasons) -> Vec<Family> {
    let (given, places) = (snapshot.package.tag_prefix.as_deref(), snapshot.places());
    let read = |raw: &RawTag| {
        let name = raw.name.strip_prefix(given.unwrap_or_default()).and_then(|name| TagName::parse(name, scheme));
        let (key, version) = match name.map(|TagName { prefix, version }| (name_key(prefix), version)) {
            Some((key, version)) if given.is_none() || key.is_empty() => (key, version),
            _ if given.is_some() => return Err("passed over: not --tag-prefix and a version"),
            _ => return Err("passed over: no version in its name"),
        };
        let commit = places.get(raw.commit_hash.as_str()).map(|&index| (index, &snapshot.commits[index]));
        // Only a snapshot with a HEAD has the whole history.
        if commit.is_none() && snapshot.head.is_some() {
            return Err("passed over: it points at no commit");
        }
        let date = raw.tagged_on.as_ref().and_then(|day| day.parse().ok());
        let tag = Tag { version, name: raw.name.clone(), commit_hash: raw.commit_hash.clone(), date };
        let undated = without_date(&tag, scheme).map(|tag| Candidate::new(tag, commit, listed));
        let whole = Candidate::new(tag, commit, listed);
        Ok((key, undated.filter(|own| own.is_listed && !whole.is_listed).unwrap_or(whole)))
    };
    let (mut by_key, mut passed) = (BTreeMap::<String, Vec<Candidate>>::new(), BTreeMap::<_, Vec<&str>>::new());
    for raw in &snapshot.tags {
        match read(raw) {
            Ok((key, candidate)) => by_key.entry(key).or_default().push(candidate),
            Err(rule) => passed.entry(rule).or_default().push(&raw.name),
        }
    }
    passed.into_iter().for_each(|(rule, names)| note(reasons, rule, names));

    for (key, tags) in &mut by_key {
        drop_unusual(tags, key.is_empty(), reasons);
        number_as_the_notes_do(tags, listed, scheme);
        put_the_best_twins_first(tags);
        let (mut keys, mut builds) = (FxHashSet::default(), FxHashSet::default());
        let is_second = |tag: &Candidate| {
            let is_same_build = tag.is_final() && !builds.insert((tag.numbers(), tag.tag.commit_hash.clone()));
            !keys.insert(tag.key().to_owned()) || (is_same_build && !tag.is_listed)
        };
        pass_over(tags, reasons, "passed over: a second tag of its version", is_second);
    }
    by_key.into_iter().filter(|(_, tags)| !tags.is_empty()).map(|(key, tags)| Family { key, tags }).collect()
}

/// Sorts by version. Of two tags of one, `v1.2` may move with the patches where `v1.2.0` stays, and one that is no older than
/// the next patch, or far from the written date, was put on the wrong commit. Else the one that starts as most do is real.
fn put_the_best_twins_first(tags: &mut [Candidate]) {
    let times =
        BTreeMap::from_iter(tags.iter().map(|it| (it.key().to_owned(), (it.tag.version.series.clone(), it.time))));
    let initial = |tag: &Candidate| tag.name().chars().next().filter(|it| !it.is_ascii_digit());
    let initials = tags.iter().map(initial).counts();
    tags.sort_by_cached_key(|own| {
        let next =
            times.range(own.key().to_owned()..).nth(1).filter(|(_, (series, _))| *series == own.tag.version.series);
        let is_late = next.is_some_and(|(_, (_, time))| time.is_some() && *time <= own.time);
        let rarity = Reverse(initials[&initial(own)]);
        (
            own.key().to_owned(),
            Reverse(own.numbers().len()),
            is_late,
            !own.is_confirmed,
            rarity,
            own.tag.version.text.len(),
        )
    });
}

/// Some projects tag 1.2 as `1.2-20250131`.
fn without_date(tag: &Tag, scheme: Scheme) -> Option<Tag> {
    let (version, day) = tag.version.text.rsplit_once('-')?;
    NaiveDate::parse_from_str(day, "%Y%m%d").ok().filter(|_| day.len() == "YYYYMMDD".len())?;
    Some(Tag { version: Version::parse(version, scheme)?, ..tag.clone() })
}

fn drop_unusual(tags: &mut Vec<Candidate>, are_plain: bool, reasons: &mut Reasons) {
    let is_usual = |tag: &Candidate| tag.is_listed || USUAL_VERSION.is_match(&tag.tag.version.text);
    let usual_numbers: FxHashSet<Vec<u64>> = tags.iter().filter(|tag| is_usual(tag)).map(Candidate::numbers).collect();
    // A lone number counts releases only where nothing else does. Beside `v1.2.3`, `v1` is a tag that moves.
    let counts_in_whole_numbers = are_plain && tags.iter().all(|tag| !tag.tag.version.text.contains('.'));
    let ending =
        |tag: &Candidate| tag.tag.version.text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').to_owned();
    let endings = tags.iter().map(ending).counts();
    let is_release = |tag: &Candidate| match tag.numbers() {
        _ if is_usual(tag) => true,
        numbers if numbers.len() < 2 => counts_in_whole_numbers && tag.tag.version.text.parse::<u64>().is_ok(),
        // As `1.2.0-incubating` is, if other tags end so too and it is no variant of a `1.2.0`.
        numbers => tag.is_final() && endings[&ending(tag)] > 1 && !usual_numbers.contains(&numbers),
    };
    pass_over(tags, reasons, "passed over: an unusual version that no notes list", |tag| !is_release(tag));
}

/// Packagers tag the first build of 1.2.0 as `1.2.0-1`, and nothing as `1.2.0`. `REL1_2_3` may be the
/// tag of 1.2-3, and `1.2.0.518` that of 1.2.0.
fn number_as_the_notes_do(tags: &mut [Candidate], listed: &Listed, scheme: Scheme) {
    let keys: FxHashSet<String> = tags.iter().map(|tag| tag.key().to_owned()).collect();
    for candidate in tags.iter_mut().filter(|tag| !tag.is_listed && tag.is_final()) {
        let text = candidate.tag.version.text.clone();
        let hyphenated = text.rsplit_once('.').map(|(numbers, last)| format!("{numbers}-{last}"));
        let without_build =
            text.rsplit_once('.').filter(|(numbers, build)| numbers.matches('.').count() == 2 && build.len() > 2);
        let spellings = [text.strip_suffix("-1"), hyphenated.as_deref(), without_build.unzip().0].into_iter().flatten();
        let mut versions = spellings.filter_map(|text| Version::parse(text, scheme));
        if let Some(version) = versions.find(|it| listed.contains_key(&it.sort_key) && !keys.contains(&it.sort_key)) {
            (candidate.tag.version, candidate.is_listed, candidate.is_confirmed) = (version, true, true);
        }
    }
}
