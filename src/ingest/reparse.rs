//! Reads a project's history again from the bytes that the store keeps.

use std::collections::{BTreeMap, BTreeSet};

use super::Request;
use super::content::{Content, Digested};
use super::cut_off::{self, ends_within, is_bare_heading, is_cut_short};
use super::history::{History, Source, claim_of};
use super::tally::Tally;
use crate::error::Result;
use crate::model::Warning;
use crate::parse::REVISION;
use crate::store::{Claim, KnownSource, Project};

pub fn reparse(history: &mut History, request: &Request, tally: &mut Tally) -> Result<()> {
    let only = match request.project {
        // Sources that are named too may be the project's first.
        Some(name) if !request.specs.is_empty() => Some(history.store.project_named(name)?.map(|project| project.id)),
        Some(name) => Some(Some(history.store.existing_project(name)?.id)),
        None => history.store.forget_index().map(|()| None)?,
    };
    let id_of = |source: &KnownSource| source.project.as_ref().map(|project| project.id);
    for sources in history.store.known_sources()?.chunk_by(|a, b| id_of(a) == id_of(b)) {
        if let Some(project) = &sources[0].project
            && only.is_none_or(|id| id == Some(project.id))
        {
            reparse_project(history, project, sources, tally)?;
        }
    }
    Ok(())
}

/// A source that cannot be read keeps its rows.
fn reparse_project(history: &mut History, project: &Project, sources: &[KnownSource], tally: &mut Tally) -> Result<()> {
    let (mut keys, mut unreadable) = (Vec::new(), BTreeSet::new());
    for source in sources {
        let old = history.store.claims_of_source(source.id)?;
        match read_again(history, project, source, &old)? {
            Ok((claims, warnings)) => {
                old.iter().try_for_each(|claim| history.store.drop_claim(project.id, claim))?;
                claims.iter().try_for_each(|claim| history.store.put_claim(project.id, claim))?;
                keys.extend(claims.into_iter().chain(old).map(|claim| (claim.snapshot_id, claim.sort_key)));
                tally.counts.sources_read += 1;
                tally.record_warnings(&history.store, source.id, &source.locator, &warnings)?;
            }
            Err(error) => {
                unreadable.extend(old.into_iter().map(|claim| claim.sort_key));
                tally.fail(&source.locator, &error);
            }
        }
    }
    // By snapshot, so that each is parsed once more and not once a version.
    keys.sort();
    let mut settled = unreadable;
    history.distrusts_rows = true;
    let result = keys
        .into_iter()
        .filter(|(_, key)| settled.insert(key.clone()))
        .try_for_each(|(_, key)| history.settle(project, &key));
    history.distrusts_rows = false;
    result
}

/// Replays the source's snapshots from the oldest, by the rules of an ingest. The outer error is the store's.
fn read_again(
    history: &History,
    project: &Project,
    known: &KnownSource,
    old: &[Claim],
) -> Result<Result<(Vec<Claim>, Vec<Warning>)>> {
    let mut last_seen: BTreeMap<i64, i64> = BTreeMap::new();
    for claim in old {
        last_seen
            .entry(claim.snapshot_id)
            .and_modify(|run| *run = claim.seen_run_id.max(*run))
            .or_insert(claim.seen_run_id);
    }
    last_seen.extend(known.snapshot_id.map(|current| (current, history.store.run_id())));
    let mut snapshots: Vec<(i64, i64)> = last_seen.into_iter().map(|(snapshot, run)| (run, snapshot)).collect();
    snapshots.sort_unstable();

    let earlier: BTreeMap<&str, &Claim> = old.iter().map(|claim| (claim.sort_key.as_str(), claim)).collect();
    let mut latest: BTreeMap<String, (Claim, Digested)> = BTreeMap::new();
    let (mut current, mut previous_id) = (None, None);
    for (seen_run_id, snapshot_id) in snapshots {
        let mut content = match Content::from_snapshot(&history.store.snapshot(snapshot_id)?) {
            Ok(content) => content,
            Err(error) => return Ok(Err(error)),
        };
        // The source's own warnings go with its first package.
        let is_first = content.packages.first().is_some_and(|package| package.tag_prefix == known.package);
        let own = if is_first { std::mem::take(&mut content.warnings) } else { Vec::new() };
        let (_, warnings) = current.insert((content.format, own));
        let source = Source { project, id: known.id, snapshot_id, package: known.package.as_deref() };
        let is_current = Some(snapshot_id) == known.snapshot_id && !known.is_gone;
        let releases = content.into_releases(source.package);
        let last_line = releases.iter().map(|digested| digested.release.line).max();
        for digested in releases {
            let earlier = earlier.get(digested.sort_key()).copied();
            let is_last = Some(digested.release.line) == last_line;
            let ends_within = |id| is_last && ends_within(&history.store, &digested, snapshot_id, id);
            let was_withheld = match earlier {
                None => previous_id.is_some_and(|id| (is_last && is_bare_heading(&digested)) || ends_within(id)),
                Some(claim) if claim.snapshot_id == snapshot_id => false,
                Some(claim) => latest
                    .get(digested.sort_key())
                    .is_some_and(|(_, whole)| is_cut_short(&digested, whole) || ends_within(claim.snapshot_id)),
            };
            if was_withheld {
                warnings.push(cut_off::warning(&digested.release));
            } else if is_current || !digested.release.version.is_unreleased() {
                // A better parser is no change of the source, so the claim keeps its rank.
                let changed_run_id = earlier.map_or(seen_run_id, |claim| claim.changed_run_id);
                let claim = Claim { changed_run_id, ..claim_of(&digested, &source, seen_run_id, None) };
                latest.insert(claim.sort_key.clone(), (claim, digested));
            }
        }
        previous_id = Some(snapshot_id);
    }
    let Some((format, warnings)) = current else { return Ok(Ok((Vec::new(), Vec::new()))) };
    history.store.mark_reparsed(known.id, format.name(), REVISION)?;
    Ok(Ok((latest.into_values().map(|(claim, _)| claim).collect(), warnings)))
}
