//! What each source says of each version.

use rusqlite::{Row, params};

use super::Writer;
use crate::error::Result;
use crate::version::Version;

#[derive(Debug, Clone)]
pub struct Claim {
    pub sort_key: String,
    pub source_id: i64,
    /// The latest of the source's snapshots that holds the version.
    pub snapshot_id: i64,
    pub released_on: Option<String>,
    pub is_yanked: bool,
    pub has_heading: bool,
    pub line: u32,
    pub entry_count: i64,
    /// Of all that the version's rows are made from, with lines counted from its heading.
    pub digest: i64,
    /// Of the entries' texts alone.
    pub text_digest: i64,
    pub changed_run_id: i64,
    pub seen_run_id: i64,
    /// These two come from the source, and are not written.
    pub package: Option<String>,
    pub origin: Option<String>,
}

impl Claim {
    pub fn is_unreleased(&self) -> bool {
        self.sort_key == Version::unreleased().sort_key
    }
}

const SELECT: &str = "
    SELECT c.sort_key, c.source_id, c.snapshot_id, c.released_on, c.is_yanked, c.has_heading, c.line, c.entry_count,
           c.digest, c.text_digest, c.changed_run_id, c.seen_run_id, s._package, s._origin
    FROM _claims c JOIN sources s ON s.id = c.source_id";

impl Writer {
    /// In version order.
    pub fn claims_of_source(&self, source_id: i64) -> Result<Vec<Claim>> {
        self.all(&format!("{SELECT} WHERE c.source_id = ? ORDER BY c.sort_key"), [source_id], read)
    }

    /// The best first.
    pub fn claims_on_version(&self, project_id: i64, sort_key: &str) -> Result<Vec<Claim>> {
        let order = "s.priority DESC, c.has_heading DESC, c.entry_count DESC, c.changed_run_id DESC, s.locator";
        self.all(
            &format!("{SELECT} WHERE c.project_id = ? AND c.sort_key = ? ORDER BY {order}"),
            (project_id, sort_key),
            read,
        )
    }

    /// Whether sources that are not gone, and rank no lower, say of each of its releases exactly what it does.
    pub fn is_repeated_by_present_sources(&self, source_id: i64) -> Result<bool> {
        let sql = "SELECT NOT EXISTS (
            SELECT 1 FROM _claims own JOIN sources own_source ON own_source.id = own.source_id
            WHERE own.source_id = ? AND own.sort_key <> ? AND NOT EXISTS (
                SELECT 1 FROM _claims c JOIN sources s ON s.id = c.source_id
                WHERE (c.project_id, c.sort_key) = (own.project_id, own.sort_key) AND c.source_id <> own.source_id
                  AND NOT s.is_gone AND s.priority >= own_source.priority AND c.has_heading >= own.has_heading
                  AND (c.digest, c.released_on, c.is_yanked) IS (own.digest, own.released_on, own.is_yanked)))";
        self.one(sql, (source_id, Version::unreleased().sort_key))
    }

    pub fn has_origin(&self, project_id: i64, origin: &str) -> Result<bool> {
        self.one("SELECT EXISTS (SELECT 1 FROM sources WHERE project_id = ? AND _origin = ?)", (project_id, origin))
    }

    pub fn put_claim(&self, project_id: i64, claim: &Claim) -> Result<()> {
        let values = params![
            project_id, claim.source_id, claim.sort_key, claim.snapshot_id, claim.released_on, claim.is_yanked,
            claim.has_heading, claim.line, claim.entry_count, claim.digest, claim.text_digest, claim.changed_run_id,
            claim.seen_run_id
        ];
        self.run("INSERT OR REPLACE INTO _claims VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', 'changelog', 0, 'semantic')", values).map(drop)
    }

    pub fn drop_claim(&self, project_id: i64, claim: &Claim) -> Result<()> {
        let sql = "DELETE FROM _claims WHERE project_id = ? AND sort_key = ? AND source_id = ?";
        self.run(sql, (project_id, &claim.sort_key, claim.source_id)).map(drop)
    }
}

fn read(row: &Row) -> rusqlite::Result<Claim> {
    Ok(Claim {
        sort_key: row.get(0)?,
        source_id: row.get(1)?,
        snapshot_id: row.get(2)?,
        released_on: row.get(3)?,
        is_yanked: row.get(4)?,
        has_heading: row.get(5)?,
        line: row.get(6)?,
        entry_count: row.get(7)?,
        digest: row.get(8)?,
        text_digest: row.get(9)?,
        changed_run_id: row.get(10)?,
        seen_run_id: row.get(11)?,
        package: row.get(12)?,
        origin: row.get(13)?,
    })
}
