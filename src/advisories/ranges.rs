//! Turns a record's events and lists of versions into ranges of sort keys, which plain SQL can compare.

use super::record::{Affected, Event};
use crate::version::{Scheme, Version};

/// Above the key of every version, `Unreleased` too.
const NO_END: &str = "~~";

/// The versions from `low_key` up to `high_key`, without the latter.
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
pub fn of(affected: &Affected, scheme: Scheme) -> (Vec<Range>, Vec<&str>) {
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
pub fn merged(mut ranges: Vec<Range>) -> Vec<Range> {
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
pub(super) fn key(version: &str, scheme: Scheme) -> Option<String> {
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
