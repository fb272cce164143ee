//! What each source says of each version.

use chrono::NaiveDate;
use rusqlite::{Row, params};

use super::Writer;
use crate::error::Result;
use crate::model::{Claim, NotesFile, Origin};
use crate::version::{Scheme, Version};

impl Writer {
    pub fn claims_of(&self, source_id: i64) -> Result<Vec<Claim>> {
        let sql =
            "SELECT version, scheme, origin, released_on, is_yanked, is_pending, is_marked_prerelease, has_heading,
                          is_fragment, line, entry_count, digest, text_digest, snapshot_id, changed_run_id, seen_run_id,
                          has_summary, file, file_tag
                   FROM _claims WHERE source_id = ?";
        self.all(sql, [source_id], read)
    }

    /// `new_snapshot_id` is for the claims that have none yet.
    pub fn replace_claims(&self, source_id: i64, claims: &[Claim], new_snapshot_id: Option<i64>) -> Result<()> {
        self.run("DELETE FROM _claims WHERE source_id = ?", [source_id])?;
        for claim in claims {
            let values = params![
                source_id,
                claim.version.text,
                claim.file.as_ref().map_or("", |file| &file.path),
                claim.file.as_ref().and_then(|file| file.tag.as_deref()).unwrap_or_default(),
                claim.scheme.name(),
                claim.origin.name(),
                claim.released_on.map(|date| date.to_string()),
                claim.is_yanked,
                claim.is_pending,
                claim.is_marked_prerelease,
                claim.has_heading,
                claim.is_fragment,
                claim.line,
                claim.entry_count as i64,
                claim.has_summary,
                claim.digest,
                claim.text_digest,
                claim.snapshot_id.or(new_snapshot_id),
                claim.changed_run_id,
                claim.seen_run_id
            ];
            self.run(
                "INSERT OR FAIL INTO _claims VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                values,
            )?;
        }
        Ok(())
    }
}

pub(super) fn date_at(row: &Row, column: usize) -> rusqlite::Result<Option<NaiveDate>> {
    Ok(row.get_ref(column)?.as_str_or_null()?.and_then(|date| date.parse().ok()))
}

/// A stored text that today's rules do not read as a version is its own key, so that it is not lost.
pub(super) fn version_named(text: String, scheme: Scheme) -> Version {
    match Version::parse(&text, scheme) {
        Some(version) => Version { text, ..version },
        None => Version { sort_key: text.clone(), text, ..Version::unreleased() },
    }
}

fn read(row: &Row) -> rusqlite::Result<Claim> {
    let scheme = Scheme::from_name(row.get_ref(1)?.as_str()?).unwrap_or(Scheme::Semantic);
    let given = |column: usize| row.get(column).map(|text: String| Some(text).filter(|text| !text.is_empty()));
    Ok(Claim {
        version: version_named(row.get(0)?, scheme),
        scheme,
        origin: Origin::from_name(row.get_ref(2)?.as_str()?).unwrap_or(Origin::Changelog),
        released_on: date_at(row, 3)?,
        is_yanked: row.get(4)?,
        is_pending: row.get(5)?,
        is_marked_prerelease: row.get(6)?,
        has_heading: row.get(7)?,
        is_fragment: row.get(8)?,
        line: row.get(9)?,
        entry_count: row.get::<_, u32>(10)? as usize,
        digest: row.get(11)?,
        text_digest: row.get(12)?,
        snapshot_id: row.get(13)?,
        changed_run_id: row.get(14)?,
        seen_run_id: row.get(15)?,
        has_summary: row.get(16)?,
        file: given(17)?.zip(Some(given(18)?)).map(|(path, tag)| NotesFile { path, tag }),
    })
}
