//! Reads the earlier states of a source from its kept bytes: to compare them with what it says now, or to parse them
//! again.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::ProjectUpdate;
use crate::decode::decode;
use crate::error::Result;
use crate::ingest::discover::Options;
use crate::ingest::load::Kept;
use crate::model::snapshot::Snapshot;
use crate::model::{Claim, NotesFile, Origin};
use crate::reconcile::releases::{Reading, Source, Texts, Update};
use crate::store::{KeptBytes, StoredSource, Writer};

/// A source at one time.
#[derive(Default)]
pub struct State {
    /// By file. A repository has those of its HEAD.
    texts: BTreeMap<Option<NotesFile>, String>,
    pub snapshot: Option<Snapshot>,
}

impl State {
    /// Empty if it cannot be read: damaged bytes must not stop those that replace them.
    pub fn of(kept: &KeptBytes, is_git: bool) -> Self {
        let read = || {
            let (bytes, options) = (kept.bytes().ok()?, Options::from_json(&kept.options).ok()?);
            if !is_git {
                return Some(Self { texts: BTreeMap::from([(None, text_of(&bytes, &options)?)]), snapshot: None });
            }
            let snapshot = Snapshot::from_bytes(&bytes).ok()?;
            Some(Self { texts: Self::of_repository(&snapshot, &options).texts, snapshot: Some(snapshot) })
        };
        read().unwrap_or_default()
    }

    pub fn of_repository(snapshot: &Snapshot, options: &Options) -> Self {
        let current = snapshot.files.iter().filter(|file| file.tag.is_none());
        let texts = current.filter_map(|file| {
            Some((Some(NotesFile { path: file.path.clone(), tag: None }), text_of(&file.bytes, options)?))
        });
        Self { texts: texts.collect(), snapshot: None }
    }
}

/// With the lines that the parser counts.
fn text_of(bytes: &[u8], options: &Options) -> Option<String> {
    let (text, _) = decode(bytes, options.encoding.as_deref()).ok()?;
    // A cut may fall within a character.
    let text = text.trim_end_matches(char::REPLACEMENT_CHARACTER);
    Some(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() })
}

/// The earlier states of one source, each read once.
pub struct Past<'a> {
    store: &'a Writer,
    is_git: bool,
    /// What the source claims so far.
    stored: &'a [Claim],
    states: BTreeMap<i64, State>,
}

impl<'a> Past<'a> {
    pub fn new(store: &'a Writer, is_git: bool, stored: &'a [Claim]) -> Self {
        Self { store, is_git, stored, states: BTreeMap::new() }
    }

    pub fn state(&mut self, id: i64) -> &State {
        let read = || self.store.snapshot(id).map(|kept| State::of(&kept, self.is_git)).unwrap_or_default();
        self.states.entry(id).or_insert_with(read)
    }

    /// What shows whether each file was cut off since `previous_id`. `last_line` is that of a source which is one file.
    pub fn texts(
        &mut self,
        now: State,
        claims: &[Claim],
        last_line: Option<u32>,
        previous_id: Option<i64>,
    ) -> BTreeMap<Option<NotesFile>, Texts> {
        let last_claims = last_claims(claims);
        let with_earlier = |(file, now): (Option<NotesFile>, String)| {
            let last = last_claims.get(&file);
            let is_on_last = |claim: &&Claim| {
                claim.file == file && last.is_some_and(|last| last.version.sort_key == claim.version.sort_key)
            };
            let with_last = self.stored.iter().find(is_on_last).and_then(|claim| claim.snapshot_id);
            let ids = previous_id.into_iter().chain(with_last).dedup();
            let earlier = ids.filter_map(|id| Some((id, self.state(id).texts.get(&file)?.clone()))).collect();
            let last_line = if file.is_some() { last?.line } else { last_line? };
            Some((file, Texts { now, last_line, earlier, previous_id }))
        };
        now.texts.into_iter().filter_map(with_earlier).collect()
    }
}

/// Of each changelog.
fn last_claims(claims: &[Claim]) -> HashMap<&Option<NotesFile>, &Claim> {
    let of_changelogs = claims.iter().filter(|claim| claim.origin == Origin::Changelog);
    of_changelogs.into_grouping_map_by(|claim| &claim.file).min_by_key(|_, claim| Reverse(claim.line))
}

/// Whether each changelog's last release is as it is stored.
pub fn end_as_before(claims: &[Claim], stored: &[Claim]) -> bool {
    let stored = FxHashSet::from_iter(stored.iter().map(|old| (&old.file, &old.version.text, old.digest)));
    last_claims(claims).values().all(|last| stored.contains(&(&last.file, &last.version.text, last.digest)))
}

impl ProjectUpdate {
    /// Parses each snapshot that a member's claims come from, in the order in which they were stored.
    pub fn replay(&mut self, store: &Writer, kept: &mut Kept, index: usize, row: &StoredSource) -> Result<()> {
        keep_deleted_tags(store, &mut self.sources[index], row)?;
        let Source { claims: stored, snapshot_id: current, .. } = &self.sources[index];
        let seen = stored.iter().filter_map(|claim| Some((claim.snapshot_id?, claim.seen_run_id)));
        let last_seen = seen.chain(current.map(|id| (id, i64::MAX))).into_grouping_map().max();
        let ids = Vec::from_iter(last_seen.keys().copied().sorted_by_key(|id| (last_seen[id], *id)));

        let mut past = Past::new(store, row.locator.is_git(), stored);
        let (mut readings, mut parsed, mut previous_id) = (Vec::new(), Vec::new(), None);
        for &id in &ids {
            let (package, read) = kept.take(store, id, &row.locator, row.package.as_deref())?;
            let now =
                if ids.len() > 1 { State::of(&store.snapshot(id)?, row.locator.is_git()) } else { State::default() };
            let texts = past.texts(now, &package.claims, read.last_line, previous_id.replace(id));
            readings.push(Reading {
                snapshot_id: Some(id),
                claims: package.claims.clone(),
                texts,
                ..Reading::default()
            });
            parsed.push((id, package, read));
        }
        parsed.into_iter().for_each(|(id, package, read)| self.note_parsed(index, Some(id), package, read));
        self.sources[index].update = Update::Reparsed(readings);
        Ok(())
    }
}

/// Format 2 kept a release whose tag was deleted as a claim on an older snapshot. Its tag now joins the current one.
fn keep_deleted_tags(store: &Writer, source: &mut Source, row: &StoredSource) -> Result<()> {
    let of_tags =
        source.claims.iter().filter(|claim| claim.origin == Origin::Commits && claim.snapshot_id != row.snapshot_id);
    let older: BTreeSet<i64> = of_tags.filter_map(|claim| claim.snapshot_id).collect();
    let Some(current_id) = row.snapshot_id.filter(|_| !older.is_empty()) else { return Ok(()) };
    let current = store.snapshot(current_id)?;
    let (mut snapshot, mut past) = (Snapshot::from_bytes(&current.bytes()?)?, Past::new(store, true, &[]));
    for &id in older.iter().rev() {
        past.state(id).snapshot.iter().for_each(|before| snapshot.keep_deleted_tags_of(before));
    }
    let new_id = store.keep_snapshot(&current.with_bytes(&snapshot.to_bytes()?))?;
    store.replace_snapshot(row.id, current_id, new_id)?;
    source.snapshot_id = Some(new_id);
    source.claims = store.claims_of(row.id)?;
    Ok(())
}
