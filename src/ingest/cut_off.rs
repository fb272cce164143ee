//! Recognizes a source that lost its end, so that it cannot take stored history with it.

use super::content::{Content, Digested};
use super::survey::Changed;
use crate::error::Result;
use crate::model::{Release, Warning};
use crate::store::{Claim, KnownSource, Snapshot, Writer};

pub const ADVICE: &str = "looks cut off, so what is stored of it stays; --prune takes the file as it is";

pub fn warning(release: &Release) -> Warning {
    Warning::at(release.line, format!("version {} {ADVICE}", release.version.text))
}

/// Whether the source is only the start of what `row` was read from, and storing it would alter anything.
/// One that ends between two releases does not: it has merely dropped its old ones.
pub fn is_start_of_stored(store: &Writer, row: &KnownSource, changed: &Changed) -> Result<bool> {
    let Some(id) = row.snapshot_id.filter(|_| row.options.as_ref() == Some(&changed.snapshot.options)) else {
        return Ok(false);
    };
    Ok(is_start_of(&changed.snapshot, &store.snapshot(id)?)
        && !only_drops_releases(&changed.content, row, &store.claims_of_source(row.id)?))
}

fn is_start_of(part: &Snapshot, whole: &Snapshot) -> bool {
    let compare = || {
        let (part, whole) = (part.bytes().ok()?, whole.bytes().ok()?);
        Some(!whole.strip_prefix(&part[..])?.trim_ascii().is_empty())
    };
    part.size() < whole.size() && compare() == Some(true)
}

/// `claims` are in version order.
fn only_drops_releases(content: &Content, row: &KnownSource, claims: &[Claim]) -> bool {
    let packages = content.packages.iter().filter(|package| package.tag_prefix == row.package);
    let mut releases = packages.flat_map(|package| &package.releases);
    let is_claimed = |digested: &Digested| {
        let place = claims.binary_search_by_key(&digested.sort_key(), |claim| &claim.sort_key);
        place.is_ok_and(|place| {
            let (claim, release) = (&claims[place], &digested.release);
            (claim.digest, claim.is_yanked) == (digested.digest, release.is_yanked)
                && claim.released_on == release.released_on.map(|date| date.to_string())
        })
    };
    releases.clone().all(is_claimed)
        && (!claims.iter().any(Claim::is_unreleased)
            || releases.any(|digested| digested.release.version.is_unreleased()))
}

/// Whether the text from the heading of a snapshot's `last` release to its end stands in an earlier snapshot, and
/// goes on there. This holds however the stump is parsed: half a paragraph may become an entry, or a version.
pub fn ends_within(store: &Writer, last: &Digested, snapshot_id: i64, earlier_id: i64) -> bool {
    let bytes_of = |id| store.snapshot(id).and_then(|snapshot| snapshot.bytes()).ok();
    let compare = || {
        let (part, whole) = (bytes_of(snapshot_id)?, bytes_of(earlier_id)?);
        let mut line_starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', &part).map(|at| at + 1));
        let tail = part[line_starts.nth(last.release.line.checked_sub(1)? as usize)?..].trim_ascii();
        let at = memchr::memmem::find(&whole, tail).filter(|_| !tail.is_empty())?;
        let starts_a_line = whole[..at].last().is_none_or(|&before| before == b'\n');
        Some(starts_a_line && !whole.trim_ascii_end().ends_with(tail))
    };
    last.release.has_heading && snapshot_id != earlier_id && compare() == Some(true)
}

/// Whether it may be what is left of a longer heading, as `## 1.0.1` is of `## 1.0.12`.
pub fn is_bare_heading(digested: &Digested) -> bool {
    digested.release.entries.is_empty() && digested.release.summary.is_empty()
}

/// Whether `part` is the release `whole` with its end missing.
pub fn is_cut_short(part: &Digested, whole: &Digested) -> bool {
    let (part, whole) = (&part.release.entries, &whole.release.entries);
    let Some((last, before)) = part.split_last() else { return !whole.is_empty() };
    let Some(counterpart) = whole.get(before.len()) else { return false };
    let is_shorter = part.len() < whole.len() || last.raw.len() < counterpart.raw.len();
    is_shorter && counterpart.raw.starts_with(&last.raw) && before.iter().zip(whole).all(|(a, b)| a.raw == b.raw)
}
