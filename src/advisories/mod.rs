//! What the records of advisory databases say of a package: its flaws, and the versions that each affects. Pure.

mod record;

use std::collections::{BTreeMap, BTreeSet};

use self::record::{Affected, Event};
pub use self::record::{Record, subjects};
use crate::sets::Sets;
use crate::version::{Scheme, Version};

/// Where a public record without a link of its own can be read.
const RECORD_PAGES: &str = "https://osv.dev/vulnerability/";

/// Above the key of every version, `Unreleased` too.
const NO_END: &str = "~~";

/// One flaw in one package. Several databases often have a record of it.
#[derive(Debug, Clone, PartialEq)]
pub struct Flaw {
    pub package: String,
    /// Its CVE if it has one, else the id of a record.
    pub id: String,
    /// All its ids, that one too.
    pub aliases: BTreeSet<String>,
    pub summary: Option<String>,
    pub severity: Option<&'static str>,
    pub url: String,
    /// A word such as "unmaintained" if it is no vulnerability.
    pub notice: Option<String>,
    /// In order, and not touching.
    pub ranges: Vec<Range>,
}

/// What one record says of one package.
struct Statement<'a> {
    record: &'a Record,
    affected: &'a Affected,
    ranges: Vec<Range>,
}

/// The flaws of the packages that `wanted` gives a name for, and warnings of what could not be understood.
///
/// `wanted` takes an ecosystem and a name as a record spells them.
pub fn flaws(
    records: &[Record],
    wanted: impl Fn(&str, &str) -> Option<String>,
    scheme: Scheme,
) -> (Vec<Flaw>, Vec<String>) {
    let (mut by_package, mut warnings) = (BTreeMap::<String, Vec<Statement>>::new(), Vec::new());
    for record in records.iter().filter(|record| record.withdrawn.is_none()) {
        for affected in record.affected.iter().flatten() {
            let Some(package) = affected.package.as_ref().and_then(|it| wanted(&it.ecosystem, &it.name)) else {
                continue;
            };
            let (ranges, unplaced) = ranges_of(affected, scheme);
            if let Some(version) = unplaced.first() {
                warnings.push(format!("{}: a range of {package} is left out, as `{version}` is no version", record.id));
            } else if ranges.is_empty() && affected.ranges.iter().flatten().all(|timeline| timeline.kind == "GIT") {
                warnings.push(format!("{}: it names no version of {package}", record.id));
            }
            by_package.entry(package).or_default().push(Statement { record, affected, ranges });
        }
    }
    let mut flaws = Vec::new();
    for (package, mut statements) in by_package {
        statements.sort_by_key(|statement| &statement.record.id);
        flaws.extend(by_flaw(&statements).iter().map(|same| flaw(&package, same)));
    }
    flaws.retain(|flaw| !flaw.ranges.is_empty());
    (flaws, warnings)
}

/// Records that share an id tell of one flaw, also if only a third record links them.
fn by_flaw<'a>(statements: &'a [Statement<'a>]) -> Vec<Vec<&'a Statement<'a>>> {
    let (mut sets, mut first_with_id) = (Sets::new(statements.len()), BTreeMap::new());
    for (index, statement) in statements.iter().enumerate() {
        for id in statement.record.ids() {
            sets.join(index, *first_with_id.entry(id).or_insert(index));
        }
    }
    sets.into_groups().iter().map(|group| group.iter().map(|&index| &statements[index]).collect()).collect()
}

fn flaw(package: &str, statements: &[&Statement]) -> Flaw {
    let records = || statements.iter().map(|statement| statement.record);
    let aliases: BTreeSet<String> = records().flat_map(Record::ids).map(str::to_owned).collect();
    let first_id = &statements[0].record.id;
    let notices: Option<Vec<&str>> = statements.iter().map(|it| it.record.notice(it.affected)).collect();
    Flaw {
        package: package.to_owned(),
        id: aliases.iter().find(|id| id.starts_with("CVE-")).unwrap_or(first_id).clone(),
        summary: records().find_map(Record::summary).or_else(|| records().find_map(Record::first_sentence)),
        severity: statements.iter().filter_map(|it| it.record.severity(it.affected)).max().map(cvss::Severity::as_str),
        url: records().find_map(Record::url).map_or_else(|| format!("{RECORD_PAGES}{first_id}"), str::to_owned),
        // One database that takes it for a vulnerability makes it one.
        notice: notices.map(|notices| notices[0].to_owned()),
        ranges: merged(statements.iter().flat_map(|statement| statement.ranges.clone()).collect()),
        aliases,
    }
}

/// The versions from `low_key` up to `high_key`, without the latter. They are sort keys, which plain SQL can compare.
#[derive(Debug, Clone, PartialEq)]
pub struct Range {
    pub low_key: String,
    pub high_key: String,
    /// None if the flaw has always been there.
    pub introduced: Option<String>,
    /// None if no version is said to fix it.
    pub fixed_in: Option<String>,
}

/// The ranges that `affected` gives, and the versions in its events that have no place in the scheme's order.
fn ranges_of(affected: &Affected, scheme: Scheme) -> (Vec<Range>, Vec<&str>) {
    let (mut ranges, mut unplaced) = (Vec::new(), Vec::new());
    // A `GIT` timeline names commits. Databases list the releases that it covers under `versions`.
    for timeline in affected.ranges.iter().flatten().filter(|timeline| timeline.kind != "GIT") {
        let placed = timeline.events.iter().map(|event| Ok((place(event, scheme)?, event)));
        match placed.collect::<Result<Vec<_>, &str>>() {
            Ok(events) => ranges.extend(between(events)),
            Err(version) => unplaced.push(version),
        }
    }
    ranges.extend(affected.versions.iter().flatten().filter_map(|version| {
        let low_key = key(version, scheme)?;
        Some(Range { high_key: just_above(&low_key), low_key, introduced: Some(version.clone()), fixed_in: None })
    }));
    (ranges, unplaced)
}

/// The same versions as ranges that are in order and do not touch, so that each ends where the flaw really does.
fn merged(mut ranges: Vec<Range>) -> Vec<Range> {
    ranges.sort_by(|one, other| one.low_key.cmp(&other.low_key));
    ranges.dedup_by(|next, kept| {
        let touches = next.low_key <= kept.high_key;
        if touches && (&next.high_key, &next.fixed_in) > (&kept.high_key, &kept.fixed_in) {
            (kept.high_key, kept.fixed_in) = (next.high_key.clone(), next.fixed_in.take());
        }
        touches
    });
    ranges
}

/// Build metadata, such as Go's `+incompatible`, has no part in the order.
fn key(version: &str, scheme: Scheme) -> Option<String> {
    Some(Version::parse(version.split('+').next()?, scheme)?.sort_key)
}

/// No key has a space, and every other character sorts above one.
fn just_above(key: &str) -> String {
    format!("{key} ")
}

/// The key from which on the event holds.
fn place(event: &Event, scheme: Scheme) -> Result<String, &str> {
    match event {
        Event::Introduced(version) if version == "0" => Ok(String::new()),
        Event::Limit(version) if version == "*" => Ok(NO_END.to_owned()),
        Event::LastAffected(version) => key(version, scheme).map(|key| just_above(&key)).ok_or(version),
        Event::Introduced(version) | Event::Fixed(version) | Event::Limit(version) => {
            key(version, scheme).ok_or(version)
        }
    }
}

fn between(mut events: Vec<(String, &Event)>) -> Vec<Range> {
    let limits = events.extract_if(.., |(_, event)| matches!(event, Event::Limit(_)));
    let limit = limits.map(|(key, _)| key).max().unwrap_or_else(|| NO_END.to_owned());
    events.retain(|(key, _)| *key < limit);
    events.sort_by(|(one, _), (other, _)| one.cmp(other));
    let (mut ranges, mut open) = (Vec::new(), None::<Range>);
    // One version may end a range and start the next, or start one and end it at once.
    for at_one_key in events.chunk_by(|(one, _), (other, _)| one == other) {
        let (key, was_open) = (&at_one_key[0].0, open.is_some());
        let [start, end] = [true, false].map(|is_start| {
            at_one_key.iter().map(|(_, event)| event).find(|event| matches!(event, Event::Introduced(_)) == is_start)
        });
        if let Some(end) = end {
            let fixed_in = if let Event::Fixed(version) = end { Some(version.clone()) } else { None };
            ranges.extend(open.take().map(|open| Range { high_key: key.clone(), fixed_in, ..open }));
        }
        if let Some(Event::Introduced(version)) = start.filter(|_| was_open || end.is_none()) {
            let introduced = Some(version.clone()).filter(|_| !key.is_empty());
            open.get_or_insert(Range { low_key: key.clone(), high_key: limit.clone(), introduced, fixed_in: None });
        }
    }
    ranges.into_iter().chain(open).collect()
}

#[cfg(test)]
mod tests;
