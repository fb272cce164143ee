//! Rows of `entries`, with their authors, SIGs and references.

use rusqlite::Connection;
use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;

use super::batch::{self, maybe, number, text};
use super::{StoredListing, Writer};
use crate::error::Result;
use crate::model::{Entry, Keys, Origin, Ref};

/// What is needed to recognize an entry in a changed source.
pub struct StoredEntry {
    pub id: i64,
    pub text: String,
    pub raw: String,
    pub line: u32,
    pub reference: Option<i64>,
    pub digest: i64,
    pub source_id: Option<i64>,
    first_run_id: i64,
    change_id: i64,
    is_backfill: bool,
}

/// An entry that is about to be stored.
#[derive(Clone, Copy)]
pub struct NewEntry<'a> {
    pub entry: &'a Entry,
    pub version_id: i64,
    pub digest: i64,
    pub origin: Origin,
    /// None if it comes from its version's source.
    pub source_id: Option<i64>,
    pub is_backfill: bool,
}

/// Hands out ids, so that rows can be written in batches.
pub struct Inserter {
    pub last_entry_id: i64,
    /// The last entry id before this transaction.
    last_old_id: i64,
    last_change_id: i64,
    /// The change of each pull request or ticket seen so far in one project. Grouping corrects these
    /// guesses, and has few rows to rewrite.
    guesses: (i64, FxHashMap<i64, i64>),
}

impl Inserter {
    pub fn new(db: &Connection) -> Result<Self> {
        let last = |table: &str| {
            db.query_row("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?", [table], |row| row.get(0))
        };
        let last_entry_id = last("entries")?;
        Ok(Self {
            last_entry_id,
            last_old_id: last_entry_id,
            last_change_id: last("_changes")?,
            guesses: Default::default(),
        })
    }

    pub fn new_change_id(&mut self) -> i64 {
        self.last_change_id += 1;
        self.last_change_id
    }

    fn guess_change_id(&mut self, project_id: i64, keys: &Keys) -> i64 {
        if self.guesses.0 != project_id {
            self.guesses = (project_id, FxHashMap::default());
        }
        let reference = keys.pr.or(keys.ticket);
        let id = reference.and_then(|key| self.guesses.1.get(&key).copied()).unwrap_or_else(|| self.new_change_id());
        self.guesses.1.extend(reference.map(|key| (key, id)));
        id
    }
}

/// An entry with the ids that it is stored under.
struct Placed<'a> {
    new: NewEntry<'a>,
    id: i64,
    change_id: i64,
    first_run_id: i64,
}

impl Writer {
    pub fn entries_of(&self, version_id: i64) -> Result<Vec<StoredEntry>> {
        let sql = "SELECT id, text, raw, line, coalesce(_pr_key, _ticket_key), _digest, first_run_id, change_id, is_backfill, _source_id
                   FROM entries WHERE version_id = ? ORDER BY line, id";
        self.all(sql, [version_id], |row| {
            Ok(StoredEntry {
                id: row.get(0)?,
                text: row.get(1)?,
                raw: row.get(2)?,
                line: row.get(3)?,
                reference: row.get(4)?,
                digest: row.get(5)?,
                first_run_id: row.get(6)?,
                change_id: row.get(7)?,
                is_backfill: row.get(8)?,
                source_id: row.get(9)?,
            })
        })
    }

    /// Gives what `listings_of` would read of them.
    pub fn add_entries<'a>(
        &mut self,
        project_id: i64,
        entries: impl Iterator<Item = NewEntry<'a>>,
    ) -> Result<Vec<StoredListing>> {
        let place = |new: NewEntry<'a>| {
            self.inserter.last_entry_id += 1;
            let change_id = self.inserter.guess_change_id(project_id, &new.entry.keys);
            Placed { new, id: self.inserter.last_entry_id, change_id, first_run_id: self.run_id }
        };
        let placed: Vec<Placed> = entries.map(place).collect();
        self.counts.entries_added += placed.len() as i64;
        self.insert(&placed)?;
        self.text_index.add(&self.db, placed.iter().map(|placed| (placed.id, placed.new.entry.text.as_str())))?;
        Ok(placed.iter().map(|placed| StoredListing::of(placed.new.entry, placed.id, placed.change_id)).collect())
    }

    /// Keeps the entry's id, and when it was news.
    pub fn rewrite_entry(&mut self, old: &StoredEntry, new: NewEntry) -> Result<()> {
        self.delete_rows(old.id)?;
        let new = NewEntry { is_backfill: old.is_backfill, ..new };
        self.insert(&[Placed { new, id: old.id, change_id: old.change_id, first_run_id: old.first_run_id }])?;
        if old.text != new.entry.text {
            self.text_index.replace(&self.db, old.id, &old.text, Some(&new.entry.text))?;
        }
        self.counts.entries_changed += i64::from(old.digest != new.digest && old.id <= self.inserter.last_old_id);
        Ok(())
    }

    pub fn move_entry(&self, id: i64, line: u32) -> Result<()> {
        self.run("UPDATE entries SET line = ? WHERE id = ?", (line, id))
    }

    pub fn drop_entry(&mut self, entry: &StoredEntry) -> Result<()> {
        // One that this run added, from a source that then lost to a better one, was never there.
        match entry.id <= self.inserter.last_old_id {
            true => self.counts.entries_removed += 1,
            false => self.counts.entries_added -= 1,
        }
        self.text_index.replace(&self.db, entry.id, &entry.text, None)?;
        self.delete_rows(entry.id)
    }

    fn delete_rows(&self, id: i64) -> Result<()> {
        for sql in [
            "DELETE FROM entry_authors WHERE entry_id = ?",
            "DELETE FROM entry_sigs WHERE entry_id = ?",
            "DELETE FROM refs WHERE entry_id = ?",
            "DELETE FROM fixed_versions WHERE entry_id = ?",
            "DELETE FROM symbols WHERE entry_id = ?",
            "DELETE FROM entries WHERE id = ?",
        ] {
            self.run(sql, [id])?;
        }
        Ok(())
    }

    fn insert(&mut self, placed: &[Placed]) -> Result<()> {
        let has_indexes = self.deferred_indexes.is_empty();
        let Self { db, people, .. } = self;
        let head = "INSERT OR FAIL INTO entries (id, version_id, change_id, kind, kind_source, is_breaking, is_repeat, line, first_run_id,
                        _pr_key, _ticket_key, _text_key, _credit_rank, _digest, component, section, text, raw, origin,
                        author_source, is_security, is_removal, is_deprecation, is_warning, is_backfill, _git_key, _source_id)";
        batch::insert(db, head, placed.iter().map(entry_row))?;

        let (mut authors, mut sigs) = (Vec::new(), Vec::new());
        for &Placed { new: NewEntry { entry, .. }, id, .. } in placed {
            for (role, names) in [("author", &entry.authors), ("reporter", &entry.reporters)] {
                for name in names {
                    authors.push([number(id), number(people.author_id(db, name)?), text(role)]);
                }
            }
            for name in &entry.sigs {
                sigs.push([number(id), number(people.sig_id(db, name)?)]);
            }
        }
        let head = "INSERT OR IGNORE INTO entry_authors (entry_id, author_id, role)";
        batch::insert_scattered(db, has_indexes, head, authors)?;
        batch::insert(db, "INSERT OR IGNORE INTO entry_sigs (entry_id, sig_id)", sigs)?;

        let refs = || {
            placed.iter().flat_map(|placed| {
                (1..).zip(&placed.new.entry.refs).map(|(position, found)| (placed.id, position, found))
            })
        };
        let labels: Vec<String> = refs().map(|(.., found)| found.label()).collect();
        let head = "INSERT OR FAIL INTO refs (entry_id, position, type, repo, key, is_own, url, label)";
        let rows = refs().zip(&labels).map(|((id, position, found), label)| ref_row(id, position, found, label));
        batch::insert_scattered(db, has_indexes, head, rows)?;

        let symbols = placed.iter().flat_map(|placed| {
            placed.new.entry.symbols.iter().map(|symbol| [number(placed.id), text(symbol.as_str())])
        });
        batch::insert(db, "INSERT OR IGNORE INTO symbols (entry_id, symbol)", symbols)?;

        let fixed = placed.iter().flat_map(|placed| {
            placed.new.entry.fixed_versions.iter().map(|version| [number(placed.id), text(version.text.as_str())])
        });
        batch::insert(db, "INSERT OR IGNORE INTO fixed_versions (entry_id, version)", fixed)
    }
}

fn ref_row<'a>(entry_id: i64, position: i64, found: &'a Ref, label: &'a str) -> [ValueRef<'a>; 8] {
    let (kind, repo, url) = (found.kind.name(), found.repo.as_deref(), found.url.as_deref());
    [
        number(entry_id),
        number(position),
        text(kind),
        text(repo),
        text(found.key.as_str()),
        number(found.is_own),
        text(url),
        text(label),
    ]
}

fn entry_row<'a>(placed: &Placed<'a>) -> [ValueRef<'a>; 27] {
    let (new, entry, keys) = (placed.new, placed.new.entry, placed.new.entry.keys);
    [
        number(placed.id),
        number(new.version_id),
        number(placed.change_id),
        text(entry.kind.name()),
        text(entry.kind_source.name()),
        number(entry.is_breaking),
        number(keys.is_repeat),
        number(entry.line),
        number(placed.first_run_id),
        maybe(keys.pr),
        maybe(keys.ticket),
        maybe(keys.text),
        number(keys.credit_rank),
        number(new.digest),
        text(entry.component.as_deref()),
        text(entry.section.as_deref()),
        text(entry.text.as_str()),
        text(entry.raw.as_str()),
        text(new.origin.name()),
        text((!entry.authors.is_empty()).then(|| entry.author_source.name())),
        number(entry.is_security),
        number(entry.is_removal),
        number(entry.is_deprecation),
        number(entry.is_warning),
        number(new.is_backfill),
        maybe(keys.git),
        maybe(new.source_id),
    ]
}
