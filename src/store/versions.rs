//! Rows of `versions`, with their contributors and dependency changes.

use rusqlite::params;

use super::Writer;
use super::batch::{self, number, text};
use crate::error::Result;
use crate::model::Release;

/// What a version takes from its claims, as opposed to the content of its release.
#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    pub source_id: i64,
    pub released_on: Option<String>,
    pub is_yanked: bool,
    pub line: u32,
    pub digest: i64,
}

impl Writer {
    pub fn version(&self, project_id: i64, sort_key: &str) -> Result<Option<(i64, Standing)>> {
        let sql = "SELECT id, source_id, released_on, is_yanked, line, _digest FROM versions WHERE project_id = ? AND sort_key = ?";
        let read = |row: &rusqlite::Row| {
            let standing = Standing {
                source_id: row.get(1)?,
                released_on: row.get(2)?,
                is_yanked: row.get(3)?,
                line: row.get(4)?,
                digest: row.get(5)?,
            };
            Ok((row.get(0)?, standing))
        };
        Ok(self.all(sql, (project_id, sort_key), read)?.pop())
    }

    /// Writes everything but the entries. `id` is None for a new version.
    pub fn put_version(
        &mut self,
        id: Option<i64>,
        project_id: i64,
        release: &Release,
        standing: &Standing,
    ) -> Result<i64> {
        let version = &release.version;
        let summary = Some(release.summary.as_str()).filter(|summary| !summary.is_empty());
        self.run(
            "INSERT INTO versions (id, project_id, source_id, version, sort_key, series, released_on, is_prerelease, is_patch,
                 is_yanked, line, last_run_id, _digest, summary, is_pending)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)
             ON CONFLICT (id) DO UPDATE SET (source_id, version, series, released_on, is_prerelease, is_patch, is_yanked, line,
                 last_run_id, _digest, summary, is_pending) = (?3, ?4, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)",
            params![
                id, project_id, standing.source_id, version.text, version.sort_key, version.series, standing.released_on,
                version.is_prerelease(), version.is_patch, standing.is_yanked, standing.line, self.run_id, standing.digest, summary,
                release.is_pending
            ],
        )?;
        let id = match id {
            Some(id) => self.drop_lists_of_version(id).map(|()| id)?,
            None => {
                self.counts.versions_added += 1;
                self.db.last_insert_rowid()
            }
        };
        let people =
            release.contributors.iter().map(|name| Ok([number(id), number(self.people.author_id(&self.db, name)?)]));
        let people: Vec<_> = people.collect::<Result<_>>()?;
        batch::insert(&self.db, "INSERT OR IGNORE INTO version_contributors (version_id, author_id)", people)?;
        let modules = release.dependency_changes.iter().map(|change| {
            [
                number(id),
                text(change.module.as_str()),
                text(change.action.name()),
                text(change.old_version.as_deref()),
                text(change.new_version.as_deref()),
            ]
        });
        batch::insert(
            &self.db,
            "INSERT OR FAIL INTO dependency_changes (version_id, module, action, old_version, new_version)",
            modules,
        )?;
        Ok(id)
    }

    /// For a version whose content is the same, though it may have moved in its file or to another.
    pub fn restate_version(&self, id: i64, old: &Standing, new: &Standing) -> Result<()> {
        let sql = "UPDATE versions SET (source_id, released_on, is_yanked, line) = (?, ?, ?, ?) WHERE id = ?";
        self.run(sql, (new.source_id, &new.released_on, new.is_yanked, new.line, id))?;
        if new.line != old.line {
            self.run(
                "UPDATE entries SET line = line + ? WHERE version_id = ?",
                (i64::from(new.line) - i64::from(old.line), id),
            )?;
        }
        Ok(())
    }

    pub fn drop_version(&mut self, id: i64) -> Result<()> {
        self.entries_of(id)?.iter().try_for_each(|entry| self.drop_entry(entry))?;
        self.drop_lists_of_version(id)?;
        self.counts.versions_removed += 1;
        self.run("DELETE FROM versions WHERE id = ?", [id]).map(drop)
    }

    fn drop_lists_of_version(&self, id: i64) -> Result<()> {
        self.run("DELETE FROM version_contributors WHERE version_id = ?", [id])?;
        self.run("DELETE FROM dependency_changes WHERE version_id = ?", [id]).map(drop)
    }
}
