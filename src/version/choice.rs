//! Tells a project's scheme from the order in which its versions were released.

use chrono::NaiveDate;
use rustc_hash::FxHashSet;

use super::{Scheme, Version};

/// Of those that fit a file equally well, the first is taken.
const CANDIDATES: [Scheme; 6] =
    [Scheme::Semantic, Scheme::SemVer, Scheme::Pep440, Scheme::Maven, Scheme::Perl, Scheme::Decimal];

/// The scheme that contradicts the file's order and dates least. `listed` is in the file's order.
pub fn scheme_of<'a>(listed: impl Iterator<Item = (&'a Version, Option<NaiveDate>)>) -> Scheme {
    let versions = oldest_first(listed.filter(|(version, _)| !version.is_unreleased()).collect());
    let usual: Vec<&str> = versions.iter().map(|version| version.sort_key.as_str()).collect();
    if usual.is_sorted() {
        return Scheme::Semantic;
    }
    let faults = |scheme: Scheme| {
        let parsed: Vec<Version> =
            versions.iter().filter_map(|version| Version::parse(&version.text, scheme)).collect();
        let mut keys: Vec<&str> = parsed.iter().map(|version| version.sort_key.as_str()).collect();
        let pairs = sort_and_count_reversed_pairs(&mut keys);
        // A file that has both 1.1 and 1.10 does not mean them as decimals.
        let is_possible = FxHashSet::from_iter(keys).len() >= FxHashSet::from_iter(&usual).len();
        let looks_so = match scheme {
            Scheme::Perl => {
                versions.iter().filter(|it| it.text.matches('.').count() == 1).count() * 5 >= versions.len() * 4
            }
            // Until 1.0 is out, a 0.10 may still follow 0.9.
            Scheme::Decimal => versions.iter().any(|version| version.major() != "0"),
            _ => true,
        };
        (is_possible && looks_so && !counts_past_nine(versions.iter().copied(), scheme)).then_some((pairs, scheme))
    };
    let best = CANDIDATES.into_iter().filter_map(faults).min_by_key(|&(pairs, _)| pairs);
    best.map_or(Scheme::Semantic, |(_, scheme)| scheme)
}

fn oldest_first(mut listed: Vec<(&Version, Option<NaiveDate>)>) -> Vec<&Version> {
    let steps = |is_step: fn(&str, &str) -> bool| {
        listed.windows(2).filter(|pair| is_step(pair[0].0.numbers_key(), pair[1].0.numbers_key())).count()
    };
    if steps(|above, below| above > below) >= steps(|above, below| above < below) {
        listed.reverse();
    }
    if listed.iter().all(|(_, date)| date.is_some()) {
        listed.sort_by_key(|&(_, date)| date);
    }
    listed.into_iter().map(|(version, _)| version).collect()
}

/// Whether there are both a 1.9 and a 1.10 where this scheme would take them for decimals.
pub fn counts_past_nine<'a>(versions: impl Iterator<Item = &'a Version>, scheme: Scheme) -> bool {
    let is_decimal = |it: &&Version| scheme == Scheme::Perl || (scheme == Scheme::Decimal && it.major() == "0");
    let series = FxHashSet::from_iter(versions.filter(is_decimal).filter_map(|version| version.series.as_deref()));
    series.iter().filter_map(|it| it.strip_suffix(".9")).any(|major| series.contains(format!("{major}.10").as_str()))
}

/// How many pairs of keys had the greater one first.
fn sort_and_count_reversed_pairs(keys: &mut [&str]) -> usize {
    if keys.len() < 2 {
        return 0;
    }
    let (earlier, later) = keys.split_at_mut(keys.len() / 2);
    let within = sort_and_count_reversed_pairs(earlier) + sort_and_count_reversed_pairs(later);
    let across: usize = earlier.iter().map(|key| later.partition_point(|other| other < key)).sum();
    keys.sort();
    within + across
}
