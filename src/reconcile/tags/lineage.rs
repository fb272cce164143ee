//! Which families of tags are one project's. Its prefix may change over time, and other packages have their own.
//!
//! The family with the best claim is taken first. Another joins it only if the two are in step, which those of two
//! packages seldom are: their versions rise together with time.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::ancestry::descends;
use super::families::{Candidate, Family};
use super::{Choice, note};
use crate::model::snapshot::{Commit, Package, Snapshot};
use crate::version::name_key;

/// Two tags of one version are the same release if their commits are no further apart, in seconds.
const MAX_TIME_BETWEEN_TWINS: u64 = 30 * 24 * 60 * 60;
const BY_NUMBER: &str = "taken: most releases are tagged so";

type RelationTest = fn(&Relation) -> bool;
type FamilyTest<'a> = &'a dyn Fn(&Family) -> bool;

/// Why a family that is in step with the project's tags joins them. The rules are tried in this order.
const JOINING: [(&str, RelationTest); 5] = [
    ("taken: named for the project, and in step with its other tags", |it| it.is_named),
    ("taken: the notes list versions that only these tags have", |it| {
        let finals = it.new.iter().filter(|tag| tag.is_final()).count();
        it.is_mostly_new && it.confirmed * 2 > finals && (it.confirmed > 1 || it.is_plain)
    }),
    ("taken: the tags that all packages share count on with its own", |it| {
        it.is_plain && it.new.len() > 1 && it.adjoins && (it.confirmed > 0 || !it.has_notes)
    }),
    ("taken: the project's tags count on from these", |it| {
        it.side == Some(Side::Before) && it.is_unrivalled && it.new.len() > 1 && it.adjoins
    }),
    ("taken: these count on from the project's earlier tags", |it| {
        it.side == Some(Side::After) && it.is_unrivalled && it.new.len() > 1 && (it.adjoins || it.is_larger)
    }),
];

/// The project's tags, in version order. `listed` is how many versions it is known to have.
pub fn follow(mut others: Vec<Family>, snapshot: &Snapshot, listed: usize, choice: &mut Choice) -> Vec<Candidate> {
    let Snapshot { package, commits, .. } = snapshot;
    let project = Project { names: names_of(package, &others), is_root: package.folder.is_none(), listed, commits };
    let all_commits = FxHashSet::from_iter(others.iter().flat_map(|it| &it.tags).map(|it| &it.tag.commit_hash)).len();
    others.sort_by_cached_key(|family| Reverse((family.confirmed(), family.tags.len())));

    let first = project.first_family(&others);
    let (mut own, mut next, mut taken) = (Vec::<Candidate>::new(), first, Vec::new());
    while let Some((index, rule)) = next {
        let family = others.remove(index);
        choice.is_shared |= family.key.is_empty() && package.tag_prefix.is_none();
        taken.push((rule, Vec::from_iter(family.tags.iter().map(|tag| tag.name().to_owned()))));
        own.extend(family.tags);
        own.sort_by(|a, b| a.key().cmp(b.key()));
        own.dedup_by(|a, b| a.key() == b.key());
        let relations = project.relations(&others, &own);
        next = JOINING.iter().find_map(|&(rule, holds)| {
            Some((relations.iter().position(|relation| relation.is_in_step && holds(relation))?, rule))
        });
    }
    if first.is_some_and(|(_, rule)| rule == BY_NUMBER) && own.len() * 5 < all_commits * 3 {
        own.clear();
        taken.iter_mut().for_each(|(rule, _)| *rule = "passed over: one package of several");
    }
    taken.iter().for_each(|(rule, names)| note(&mut choice.reasons, rule, names.iter().map(String::as_str)));

    for (family, relation) in others.iter().zip(project.relations(&others, &own)) {
        let newest = |tags: &[Candidate]| tags.iter().filter(|tag| tag.is_final()).filter_map(|tag| tag.time).max();
        let is_unsettled_rival = relation.is_named && !own.iter().any(|tag| tag.is_confirmed);
        let may_go_on = (relation.is_in_step && relation.side == Some(Side::After)) || is_unsettled_rival;
        let rule = if may_go_on && !own.is_empty() && newest(&family.tags) > newest(&own) {
            let advice = "if they are its releases, ingest with --tag-prefix";
            let doubt = format!("newer tags such as `{}` were left out; {advice}", family.last().name());
            choice.doubt.get_or_insert(doubt);
            "passed over, in doubt: newer than the project's tags, but perhaps another package's"
        } else if relation.is_in_step {
            "passed over: another package's name"
        } else {
            "passed over: out of step with the project's tags"
        };
        note(&mut choice.reasons, rule, family.tags.iter().map(Candidate::name));
    }
    own
}

struct Project<'a> {
    /// The keys of the families that are named for it. Plain tags are the root's.
    names: Vec<String>,
    is_root: bool,
    listed: usize,
    commits: &'a [Commit],
}

fn names_of(package: &Package, families: &[Family]) -> Vec<String> {
    let whole = [&package.name].into_iter().chain(&package.folder).chain(&package.other_names);
    let mut names: Vec<String> =
        whole.flat_map(|name| [name, name.rsplit('/').next().unwrap_or(name)]).map(name_key).collect();
    // `@acme/lamp@1.0.0` is a tag of `lamp`, unless that has a scope of its own or several scopes have a `lamp`.
    let unscoped =
        |tag: &Candidate| Some(name_key(tag.name().strip_prefix('@')?.split_once('/')?.1.split_once('@')?.0));
    let is_scoped = |family: &&Family| unscoped(family.last()).is_some_and(|name| names.contains(&name));
    if let ([only], false) = (&Vec::from_iter(families.iter().filter(is_scoped))[..], package.name.starts_with('@')) {
        names.push(only.key.clone());
    }
    names.extend((package.folder.is_none() || package.tag_prefix.is_some()).then(String::new));
    names
}

impl Project<'_> {
    /// An index into `families`, and the rule that it is taken by.
    fn first_family(&self, families: &[Family]) -> Option<(usize, &'static str)> {
        let is_named = |family: &Family| self.names.contains(&family.key);
        let most = families.iter().map(|family| family.tags.len()).max()?;
        // Packages have many versions in common by chance, so tags under another name must match more than a few.
        let is_confirmed = |family: &Family| match family.confirmed() {
            count if is_named(family) => count > 0,
            count => count * 2 > self.listed && (count > 2 || family.key.is_empty()),
        };
        let is_stray = |family: &Family| self.is_root && family.tags.len() * 10 < most;
        let is_unopposed = |family: &Family| self.listed == 0 || family.confirmed() > 0;
        let rules: [(&str, FamilyTest); 4] = [
            ("taken: the notes list these versions", &is_confirmed),
            ("taken: named for the project, or for no package", &|it| is_named(it) && !is_stray(it)),
            (BY_NUMBER, &|it| self.is_root && it.tags.len() == most && is_unopposed(it)),
            ("taken: the tags that all packages share", &|it| it.key.is_empty() && (self.is_root || self.listed == 0)),
        ];
        rules.into_iter().find_map(|(rule, holds)| {
            let claim = |it: &Family| (is_named(it) && !is_stray(it), it.confirmed(), it.key.is_empty(), it.tags.len());
            let fitting = (0..families.len()).filter(|&index| holds(&families[index]));
            Some((fitting.min_by_key(|&index| Reverse(claim(&families[index])))?, rule))
        })
    }

    fn relations<'a>(&self, families: &'a [Family], own: &[Candidate]) -> Vec<Relation<'a>> {
        let mut relations: Vec<Relation> = families.iter().map(|family| self.relation(family, own)).collect();
        for side in [Side::Before, Side::After] {
            let mut rivals: Vec<&mut Relation> =
                relations.iter_mut().filter(|it| it.is_in_step && it.side == Some(side)).collect();
            rivals.sort_by_key(|it| Reverse(it.new.len()));
            // Packages that are released together are no rivals.
            let Some((largest, rest)) = rivals.split_first_mut() else { continue };
            let releases: FxHashSet<_> = largest.new.iter().map(|tag| (tag.key(), &tag.tag.commit_hash)).collect();
            largest.is_unrivalled = self.is_root
                && rest.iter().flat_map(|it| &it.new).all(|tag| releases.contains(&(tag.key(), &tag.tag.commit_hash)));
        }
        relations
    }

    fn relation<'a>(&self, family: &'a Family, own: &[Candidate]) -> Relation<'a> {
        let place = |tag: &Candidate| own.binary_search_by(|own| own.key().cmp(tag.key()));
        let new: Vec<&Candidate> = family.tags.iter().filter(|tag| place(tag).is_err()).collect();
        let (is_plain, is_mostly_new) = (family.key.is_empty(), new.len() * 2 > family.tags.len());
        let is_larger = family.tags.len() > own.len();
        let (smaller, larger) = if is_larger { (own, &family.tags[..]) } else { (&family.tags[..], own) };
        let adjoins = |tag: &Candidate| {
            let Err(at) = place(tag) else { return true };
            own[..at].last().is_some_and(|below| is_next(below, tag)) || own.get(at).is_some_and(|it| is_next(tag, it))
        };
        // A name that took over from another is not in use beside it, but on that one's old branches.
        let hands_over =
            |last: &Candidate, first: &Candidate| last.key() < first.key() && !descends(self.commits, last, first);
        let side = match (new.first().zip(new.last()), own.first().zip(own.last())) {
            _ if !is_mostly_new || !(self.is_root || is_plain) => None,
            (Some((_, last)), Some((first, _))) if hands_over(last, first) => Some(Side::Before),
            (Some((first, _)), Some((_, last))) if hands_over(last, first) => Some(Side::After),
            _ => None,
        };
        Relation {
            is_named: self.names.contains(&family.key),
            is_plain,
            has_notes: self.listed > 0,
            is_in_step: count_out_of_step(smaller, larger) * 4 <= smaller.len(),
            confirmed: new.iter().filter(|tag| tag.is_confirmed).count(),
            is_mostly_new,
            is_larger,
            adjoins: family.tags.iter().any(adjoins),
            side,
            is_unrivalled: false,
            new,
        }
    }
}

/// How a family stands to the tags that are taken so far.
struct Relation<'a> {
    is_named: bool,
    is_plain: bool,
    has_notes: bool,
    is_in_step: bool,
    /// Its tags of versions that the project has no tag for, and how many of those the notes confirm.
    new: Vec<&'a Candidate>,
    confirmed: usize,
    is_mostly_new: bool,
    is_larger: bool,
    /// One of its versions is the same as one of the project's, or the next to it.
    adjoins: bool,
    /// Where all its new versions are, if it could be the project under an earlier or a later name.
    side: Option<Side>,
    /// No other family on that side could.
    is_unrivalled: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
}

/// How many of `tags` were made at a time that does not fit their place among `others`.
fn count_out_of_step(tags: &[Candidate], others: &[Candidate]) -> usize {
    // A patch may come after a later series has begun, so across series only their beginnings are compared.
    let began = |all: &[Candidate], tag: &Candidate| {
        let below = all[..all.partition_point(|it| it.key() <= tag.key())].iter().rev();
        below.take_while(|it| it.tag.version.series == tag.tag.version.series).last().and_then(|it| it.time)
    };
    let times = |tag: &Candidate, other: &Candidate| match tag.tag.version.series == other.tag.version.series {
        true => tag.time.zip(other.time),
        false => began(tags, tag).zip(began(others, other)),
    };
    let is_out_of_step = |tag: &&Candidate| match others.binary_search_by(|other| other.key().cmp(tag.key())) {
        Ok(twin) => times(tag, &others[twin]).is_some_and(|(a, b)| a.abs_diff(b) > MAX_TIME_BETWEEN_TWINS),
        Err(at) => {
            others[..at].last().and_then(|lower| times(tag, lower)).is_some_and(|(own, lower)| own < lower)
                || others.get(at).and_then(|higher| times(tag, higher)).is_some_and(|(own, higher)| own > higher)
        }
    };
    tags.iter().filter(is_out_of_step).count()
}

/// As 1.2.4, 1.3.0 and 2.0.0 are after 1.2.3, and 1.2.3 after its own pre-release.
fn is_next(lower: &Candidate, higher: &Candidate) -> bool {
    let (lower, higher) = (lower.numbers(), higher.numbers());
    let before = |at: usize| lower.get(at).copied().unwrap_or(0);
    let raised = (0..higher.len()).find(|&at| higher[at] != before(at));
    raised.is_none_or(|at| higher[at].checked_sub(1) == Some(before(at)) && higher[at + 1..].iter().all(|&it| it == 0))
}
