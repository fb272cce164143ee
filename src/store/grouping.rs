//! Reads what grouping into changes needs, and writes its result.

use rusqlite::Row;

use super::Writer;
use super::batch::{self, maybe, number, text};
use crate::error::Result;
use crate::model::{Entry, Keys, Kind, KindSource};

/// What an entry or a change warns of.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Flags {
    pub is_security: bool,
    pub is_removal: bool,
    pub is_deprecation: bool,
}

impl Flags {
    pub fn or(self, other: Self) -> Self {
        Self {
            is_security: self.is_security || other.is_security,
            is_removal: self.is_removal || other.is_removal,
            is_deprecation: self.is_deprecation || other.is_deprecation,
        }
    }

    fn read(row: &Row, first: usize) -> rusqlite::Result<Self> {
        Ok(Self { is_security: row.get(first)?, is_removal: row.get(first + 1)?, is_deprecation: row.get(first + 2)? })
    }
}

pub struct StoredListing {
    pub id: i64,
    pub change_id: i64,
    pub line: u32,
    pub kind: Kind,
    pub kind_source: KindSource,
    pub is_breaking: bool,
    pub keys: Keys,
    pub flags: Flags,
}

impl StoredListing {
    pub(super) fn of(entry: &Entry, id: i64, change_id: i64) -> Self {
        let &Entry { line, kind, kind_source, is_breaking, keys, is_security, is_removal, is_deprecation, .. } = entry;
        let flags = Flags { is_security, is_removal, is_deprecation };
        Self { id, change_id, line, kind, kind_source, is_breaking, keys, flags }
    }
}

#[derive(Debug, PartialEq)]
pub struct StoredChange {
    pub id: i64,
    pub kind: Kind,
    pub is_breaking: bool,
    pub entry_id: i64,
    pub credit_entry_id: i64,
    pub first_version_id: i64,
    pub first_stable_id: Option<i64>,
    pub home_version_id: i64,
    pub first_released_on: Option<String>,
    pub flags: Flags,
}

impl Writer {
    pub fn listings_of(&self, version_id: i64) -> Result<Vec<StoredListing>> {
        let sql = "SELECT id, change_id, line, kind, kind_source, is_breaking, _pr_key, _ticket_key, _text_key, _credit_rank, is_repeat,
                       _git_key, is_security, is_removal, is_deprecation
                   FROM entries WHERE version_id = ?";
        self.all(sql, [version_id], |row| {
            Ok(StoredListing {
                id: row.get(0)?,
                change_id: row.get(1)?,
                line: row.get(2)?,
                kind: Kind::from_name(row.get_ref(3)?.as_str()?).unwrap_or_default(),
                kind_source: KindSource::from_name(row.get_ref(4)?.as_str()?).unwrap_or_default(),
                is_breaking: row.get(5)?,
                keys: Keys {
                    pr: row.get(6)?,
                    ticket: row.get(7)?,
                    text: row.get(8)?,
                    credit_rank: row.get(9)?,
                    is_repeat: row.get(10)?,
                    git: row.get(11)?,
                },
                flags: Flags::read(row, 12)?,
            })
        })
    }

    /// In order of id.
    pub fn changes_of(&self, project_id: i64) -> Result<Vec<StoredChange>> {
        let sql = "SELECT id, kind, is_breaking, entry_id, credit_entry_id, first_version_id, first_stable_id, home_version_id, first_released_on,
                       is_security, is_removal, is_deprecation
                   FROM _changes WHERE project_id = ? ORDER BY id";
        self.all(sql, [project_id], |row| {
            Ok(StoredChange {
                id: row.get(0)?,
                kind: Kind::from_name(row.get_ref(1)?.as_str()?).unwrap_or_default(),
                is_breaking: row.get(2)?,
                entry_id: row.get(3)?,
                credit_entry_id: row.get(4)?,
                first_version_id: row.get(5)?,
                first_stable_id: row.get(6)?,
                home_version_id: row.get(7)?,
                first_released_on: row.get(8)?,
                flags: Flags::read(row, 9)?,
            })
        })
    }

    pub fn new_change_id(&mut self) -> i64 {
        self.inserter.new_change_id()
    }

    pub fn add_changes<'a>(&self, project_id: i64, changes: impl Iterator<Item = &'a StoredChange>) -> Result<()> {
        let head = "INSERT OR FAIL INTO _changes (id, project_id, kind, is_breaking, entry_id, credit_entry_id, first_version_id,
                        first_stable_id, home_version_id, first_released_on, is_security, is_removal, is_deprecation)";
        let rows = changes.map(|change| {
            [
                number(change.id),
                number(project_id),
                text(change.kind.name()),
                number(change.is_breaking),
                number(change.entry_id),
                number(change.credit_entry_id),
                number(change.first_version_id),
                maybe(change.first_stable_id),
                number(change.home_version_id),
                text(change.first_released_on.as_deref()),
                number(change.flags.is_security),
                number(change.flags.is_removal),
                number(change.flags.is_deprecation),
            ]
        });
        batch::insert(&self.db, head, rows)
    }

    pub fn drop_change(&self, id: i64) -> Result<()> {
        self.run("DELETE FROM _changes WHERE id = ?", [id])
    }

    pub fn assign_entry(&self, entry_id: i64, change_id: i64) -> Result<()> {
        self.run("UPDATE OR FAIL entries SET change_id = ? WHERE id = ?", [change_id, entry_id])
    }
}
