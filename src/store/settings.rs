//! The user's people and corrections, which the store keeps so that a run without `relhist.toml` undoes none.

use super::Writer;
use crate::error::Result;
use crate::model::{Ref, RefKind};

impl Writer {
    /// Each config's path and its settings as JSON.
    pub fn kept_settings(&self) -> Result<Vec<(String, String)>> {
        self.all("SELECT config, json FROM _settings ORDER BY config", [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn keep_settings(&self, config: &str, json: Option<&str>) -> Result<()> {
        match json {
            Some(json) => self.run("INSERT OR REPLACE INTO _settings VALUES (?, ?)", (config, json)),
            None => self.run("DELETE FROM _settings WHERE config = ?", [config]),
        }
    }

    /// The references that name the project's entries, without their links.
    pub fn own_refs_of(&self, project_id: i64) -> Result<Vec<Ref>> {
        let sql = "SELECT r.type, r.repo, r.key FROM versions v JOIN entries e ON e.version_id = v.id JOIN refs r ON r.entry_id = e.id
                   WHERE v.project_id = ? AND r.is_own";
        self.all(sql, [project_id], |row| {
            let kind = RefKind::from_name(row.get_ref(0)?.as_str()?).unwrap_or(RefKind::Issue);
            Ok(Ref { kind, repo: row.get(1)?, key: row.get(2)?, url: None, is_own: true })
        })
    }
}
