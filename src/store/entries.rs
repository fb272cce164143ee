//! Rows of `entries`, with their authors, SIGs and references.

use rusqlite::Row;
use rusqlite::types::ValueRef;

use super::Writer;
use super::bulk::{maybe, number, text};
use crate::error::Result;
use crate::model::{Entry, Keys, Kind, KindSource, Origin, Ref, StoredEntry};

const LIST_SEPARATOR: &str = "; ";

/// An entry that is about to be stored.
#[derive(Clone, Copy)]
pub struct NewEntry<'a> {
    pub id: i64,
    pub entry: &'a Entry,
    pub version_id: i64,
    pub digest: i64,
    /// These two are None where they are its version's.
    pub source_id: Option<i64>,
    pub file: Option<&'a str>,
    pub first_run_id: i64,
    pub is_backfill: bool,
}

impl NewEntry<'_> {
    /// But for its line and its change.
    pub fn is_stored_as(&self, old: &StoredEntry) -> bool {
        (self.digest, self.source_id, self.file) == (old.digest, old.source_id, old.file.as_deref())
    }
}

impl Writer {
    /// `raw` is long, and is needed only to recognize an entry in a changed source.
    pub fn entries_of(&self, version_id: i64, with_raw: bool) -> Result<Vec<StoredEntry>> {
        let sql = "SELECT id, change_id, _digest, _source_id, first_run_id, is_backfill, origin, kind, kind_source, line,
                          text, iif(?2, raw, ''), _topics, is_breaking, is_security, is_removal, is_deprecation, is_warning,
                          _pr_key, _ticket_key, _git_key, _text_key, _credit_rank, is_repeat, _file
                   FROM entries WHERE version_id = ?1";
        let mut entries = self.all(sql, (version_id, with_raw), read)?;
        entries.sort_by_key(|stored| (stored.entry.line, stored.id));
        Ok(entries)
    }

    /// Counts an entry that is about to be added, and takes out the rows of the one that it continues.
    pub fn make_way_for(&mut self, new: &NewEntry, old: Option<&StoredEntry>) -> Result<()> {
        self.counts.entries_added += i64::from(old.is_none());
        let Some(old) = old else { return Ok(()) };
        if old.entry.text != new.entry.text {
            self.reindex_entry(old.id, &old.entry.text, Some(&new.entry.text))?;
        }
        self.counts.entries_changed += i64::from(old.digest != new.digest && old.id <= self.last_old_entry);
        self.delete_rows(old.id)
    }

    pub fn move_entry(&self, id: i64, line: u32, change_id: i64) -> Result<()> {
        self.run("UPDATE entries SET line = ?, change_id = ? WHERE id = ?", (line, change_id, id))
    }

    pub fn drop_entry(&mut self, stored: &StoredEntry) -> Result<()> {
        // One that this run added, from a source that then lost to a better one, was never there.
        match stored.id <= self.last_old_entry {
            true => self.counts.entries_removed += 1,
            false => self.counts.entries_added -= 1,
        }
        self.reindex_entry(stored.id, &stored.entry.text, None)?;
        self.delete_rows(stored.id)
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

    /// Each with the id of its change.
    pub fn add_entries(&self, all: &[(&NewEntry, i64)]) -> Result<()> {
        let head = "INSERT OR FAIL INTO entries (id, version_id, change_id, kind, kind_source, is_breaking, is_repeat, line,
            first_run_id, _pr_key, _ticket_key, _text_key, _credit_rank, _digest, component, section, text, raw, origin,
            author_source, is_security, is_removal, is_deprecation, is_warning, is_backfill, _git_key, _source_id, _file, _topics)";
        let topics = Vec::from_iter(all.iter().map(|(new, _)| new.entry.topics.join(LIST_SEPARATOR)));
        self.insert(head, all.iter().zip(&topics).map(|(&(new, change_id), topics)| entry_row(new, change_id, topics)))
    }

    /// Their rows in the other tables.
    pub fn add_details(&mut self, all: &[NewEntry]) -> Result<()> {
        let (mut authors, mut sigs) = (Vec::new(), Vec::new());
        for &NewEntry { id, entry, .. } in all {
            for (role, names) in
                [("author", &entry.authors), ("co-author", &entry.co_authors), ("reporter", &entry.reporters)]
            {
                for name in names {
                    authors.push([number(id), number(self.author_id(name)?), text(role)]);
                }
            }
            for name in &entry.sigs {
                sigs.push([number(id), number(self.sig_id(name)?)]);
            }
        }
        self.insert("INSERT OR IGNORE INTO entry_authors (entry_id, author_id, role)", authors)?;
        self.insert("INSERT OR IGNORE INTO entry_sigs (entry_id, sig_id)", sigs)?;

        let refs =
            || all.iter().flat_map(|new| (1..).zip(&new.entry.refs).map(|(position, found)| (new.id, position, found)));
        let labels: Vec<String> = refs().map(|(.., found)| found.label()).collect();
        let head = "INSERT OR FAIL INTO refs (entry_id, position, type, repo, key, is_own, url, label)";
        self.insert(
            head,
            refs().zip(&labels).map(|((id, position, found), label)| ref_row(id, position, found, label)),
        )?;

        let symbols =
            all.iter().flat_map(|new| new.entry.symbols.iter().map(|symbol| [number(new.id), text(symbol.as_str())]));
        self.insert("INSERT OR IGNORE INTO symbols (entry_id, symbol)", symbols)?;
        let fixed = all.iter().flat_map(|new| {
            new.entry.fixed_versions.iter().map(|version| [number(new.id), text(version.text.as_str())])
        });
        self.insert("INSERT OR IGNORE INTO fixed_versions (entry_id, version)", fixed)
    }
}

fn read(row: &Row) -> rusqlite::Result<StoredEntry> {
    let name = |column: usize| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str_or_null()?.unwrap_or_default());
    let entry = Entry {
        origin: Origin::from_name(name(6)?).unwrap_or_default(),
        kind: Kind::from_name(name(7)?).unwrap_or_default(),
        kind_source: KindSource::from_name(name(8)?).unwrap_or_default(),
        line: row.get(9)?,
        text: row.get(10)?,
        raw: row.get(11)?,
        topics: name(12)?.split_terminator(LIST_SEPARATOR).map(str::to_owned).collect(),
        is_breaking: row.get(13)?,
        is_security: row.get(14)?,
        is_removal: row.get(15)?,
        is_deprecation: row.get(16)?,
        is_warning: row.get(17)?,
        keys: Keys {
            pr: row.get(18)?,
            ticket: row.get(19)?,
            git: row.get(20)?,
            text: row.get(21)?,
            authors: Some((row.get::<_, i64>(22)? >> 32) as u32).filter(|&key| key != 0),
            credit_rank: row.get::<_, i64>(22)? & 0xffff_ffff,
            is_repeat: row.get(23)?,
        },
        ..Entry::default()
    };
    let (id, change_id, digest, source_id) = (row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?);
    Ok(StoredEntry {
        id,
        entry,
        change_id,
        digest,
        source_id,
        file: row.get(24)?,
        first_run_id: row.get(4)?,
        is_backfill: row.get(5)?,
    })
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

fn entry_row<'a>(new: &NewEntry<'a>, change_id: i64, topics: &'a str) -> [ValueRef<'a>; 29] {
    let (entry, keys) = (new.entry, new.entry.keys);
    [
        number(new.id),
        number(new.version_id),
        number(change_id),
        text(entry.kind.name()),
        text(entry.kind_source.name()),
        number(entry.is_breaking),
        number(keys.is_repeat),
        number(entry.line),
        number(new.first_run_id),
        maybe(keys.pr),
        maybe(keys.ticket),
        maybe(keys.text),
        // The key of the authors has no column, and takes the high half of this one.
        number(i64::from(keys.authors.unwrap_or(0)) << 32 | keys.credit_rank),
        number(new.digest),
        text(entry.component.as_deref()),
        text(entry.section.as_deref()),
        text(entry.text.as_str()),
        text(entry.raw.as_str()),
        text(entry.origin.name()),
        text((!entry.authors.is_empty()).then(|| entry.author_source.name())),
        number(entry.is_security),
        number(entry.is_removal),
        number(entry.is_deprecation),
        number(entry.is_warning),
        number(new.is_backfill),
        maybe(keys.git),
        maybe(new.source_id),
        text(new.file),
        text(Some(topics).filter(|topics| !topics.is_empty())),
    ]
}
