//! Rows of `versions`, with their contributors and dependency changes, and what each source claims of them.

use chrono::NaiveDate;
use rusqlite::{Row, params};

use super::bulk::{number, text};
use super::{Project, Writer};
use crate::error::Result;
use crate::model::{Claim, DateSource, NotesFile, Origin, Release, VersionRow};
use crate::version::{Scheme, Stage, Version};

pub struct StoredVersion {
    pub id: i64,
    pub source_id: i64,
    pub row: VersionRow,
}

impl Writer {
    /// In version order, with the keys that are stored.
    pub fn versions_of(&self, project: &Project) -> Result<Vec<StoredVersion>> {
        let sql =
            "SELECT id, source_id, version, sort_key, is_prerelease, released_on, date_source, is_yanked, is_pending,
                          line, tag, commit_hash, _digest, series, is_patch, file, covered_by
                   FROM versions WHERE project_id = ? ORDER BY sort_key";
        let read = |row: &Row| {
            let parsed = version_named(row.get(2)?, project.scheme);
            let stage = match (row.get(4)?, parsed.stage) {
                (false, _) => Stage::Final,
                (true, Stage::Final) => Stage::Early,
                (true, stage) => stage,
            };
            let date_source = row.get_ref(6)?.as_str_or_null()?.and_then(DateSource::from_name);
            let own = VersionRow {
                version: Version {
                    sort_key: row.get(3)?,
                    series: row.get(13)?,
                    is_patch: row.get(14)?,
                    stage,
                    ..parsed
                },
                released_on: date_at(row, 5)?.zip(date_source),
                is_yanked: row.get(7)?,
                is_pending: row.get(8)?,
                line: row.get(9)?,
                tag: row.get::<_, Option<String>>(10)?.zip(row.get(11)?),
                digest: row.get(12)?,
                file: row.get(15)?,
                covered_by: row.get(16)?,
            };
            Ok(StoredVersion { id: row.get(0)?, source_id: row.get(1)?, row: own })
        };
        self.all(sql, [project.id], read)
    }

    /// Adds a version if `id` is None. Gives its id.
    pub fn put_version(&mut self, id: Option<i64>, project_id: i64, source_id: i64, row: &VersionRow) -> Result<i64> {
        let (version, (tag, commit_hash)) = (&row.version, row.tag.clone().unzip());
        let (date, date_source) = row.released_on.map(|(date, source)| (date.to_string(), source.name())).unzip();
        self.run(
            "INSERT INTO versions (id, project_id, last_run_id, source_id, version, sort_key, series, is_prerelease, is_patch,
                 released_on, date_source, is_yanked, is_pending, line, tag, commit_hash, _digest, file, covered_by)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19)
             ON CONFLICT (id) DO UPDATE SET (source_id, version, sort_key, series, is_prerelease, is_patch,
                 released_on, date_source, is_yanked, is_pending, line, tag, commit_hash, _digest, file, covered_by)
                 = (?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19)",
            params![
                id, project_id, self.run_id, source_id, version.text, version.sort_key, version.series,
                version.is_prerelease(), version.is_patch, date, date_source, row.is_yanked, row.is_pending, row.line, tag,
                commit_hash, row.digest, row.file, row.covered_by
            ],
        )?;
        self.counts.versions_added += i64::from(id.is_none());
        Ok(id.unwrap_or_else(|| self.db.last_insert_rowid()))
    }

    /// Frees a version's key, which another version may be about to take.
    pub fn clear_sort_key(&self, id: i64) -> Result<()> {
        self.run("UPDATE versions SET sort_key = ' ' || id WHERE id = ?", [id])
    }

    /// Writes what a release has beside its entries.
    pub fn describe_version(&mut self, id: i64, release: &Release) -> Result<()> {
        let summary = Some(release.summary.as_str()).filter(|summary| !summary.is_empty());
        self.run("UPDATE OR FAIL versions SET summary = ?1 WHERE id = ?2 AND summary IS NOT ?1", (summary, id))?;
        self.drop_lists_of_version(id)?;
        let people = release.contributors.iter().map(|name| Ok([number(id), number(self.author_id(name)?)]));
        let people: Vec<_> = people.collect::<Result<_>>()?;
        self.insert("INSERT OR IGNORE INTO version_contributors (version_id, author_id)", people)?;
        let modules = release.dependency_changes.iter().map(|change| {
            [
                number(id),
                text(change.module.as_str()),
                text(change.action.name()),
                text(change.old_version.as_deref()),
                text(change.new_version.as_deref()),
            ]
        });
        let head = "INSERT OR FAIL INTO dependency_changes (version_id, module, action, old_version, new_version)";
        self.insert(head, modules)
    }

    pub fn mark_version_written(&self, id: i64) -> Result<()> {
        self.run("UPDATE versions SET last_run_id = ? WHERE id = ?", (self.run_id, id))
    }

    /// Makes all of a version's entries news of this run.
    pub fn announce_entries(&self, version_id: i64) -> Result<()> {
        self.run(
            "UPDATE entries SET first_run_id = ?, is_backfill = 0 WHERE version_id = ?",
            (self.run_id, version_id),
        )?;
        self.mark_version_written(version_id)
    }

    pub fn drop_version(&mut self, id: i64) -> Result<()> {
        self.entries_of(id, false)?.iter().try_for_each(|entry| self.drop_entry(entry))?;
        self.drop_lists_of_version(id)?;
        self.counts.versions_removed += 1;
        self.run("DELETE FROM versions WHERE id = ?", [id])
    }

    fn drop_lists_of_version(&self, id: i64) -> Result<()> {
        self.run("DELETE FROM version_contributors WHERE version_id = ?", [id])?;
        self.run("DELETE FROM dependency_changes WHERE version_id = ?", [id])
    }

    pub fn claims_of(&self, source_id: i64) -> Result<Vec<Claim>> {
        let sql =
            "SELECT version, scheme, origin, released_on, is_yanked, is_pending, is_marked_prerelease, has_heading,
                          is_fragment, line, entry_count, digest, text_digest, snapshot_id, changed_run_id, seen_run_id,
                          has_summary, file, file_tag
                   FROM _claims WHERE source_id = ?";
        self.all(sql, [source_id], read_claim)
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

fn date_at(row: &Row, column: usize) -> rusqlite::Result<Option<NaiveDate>> {
    Ok(row.get_ref(column)?.as_str_or_null()?.and_then(|date| date.parse().ok()))
}

/// A stored text that today's rules do not read as a version is its own key, so that it is not lost.
fn version_named(text: String, scheme: Scheme) -> Version {
    match Version::parse(&text, scheme) {
        Some(version) => Version { text, ..version },
        None => Version { sort_key: text.clone(), text, ..Version::unreleased() },
    }
}

fn read_claim(row: &Row) -> rusqlite::Result<Claim> {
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
