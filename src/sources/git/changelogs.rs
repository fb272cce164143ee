//! Gathers a project's changelog files: HEAD's, and those of tags for the releases that HEAD's lack.

use super::trees::{Blobs, Reader, Tree};
use crate::error::Result;
use crate::model::snapshot::{File, Package, RawTag};
use crate::parse::Options;
use crate::reconcile::tags::{self, Tag};
use crate::sources::git::notes::Notes;

/// The search back through the series ends after this many in a row have had no changelog.
const MAX_SERIES_WITHOUT_NOTES: usize = 5;

#[derive(Default)]
pub struct Changelogs {
    pub files: Vec<File>,
    /// The paths of files whose contents a partial clone lacks.
    pub missing: Vec<String>,
}

/// `folder` is where the notes are, and `is_wanted` says whether a tag's release is to be looked for.
pub fn gather(
    reader: &Reader,
    head: &str,
    folder: Option<&str>,
    package: &Package,
    all_tags: &[RawTag],
    is_wanted: impl Fn(&Tag) -> bool,
) -> Result<Changelogs> {
    let options = Options::default();
    let (mut notes, mut found) = (Notes::new(&options, None), Changelogs::default());
    let tree = reader.notes(head, folder)?;
    let blobs = reader.blobs(tree.values().map(String::as_str))?;
    for (path, id) in tree {
        if let Some(file) = found.file(path, None, &blobs, &id) {
            notes.add_current(&file);
            found.files.push(file);
        }
    }

    let tags = tags::choose(all_tags, package, &notes.versions(), notes.scheme()).tags;
    let has_gap = |notes: &Notes, series: &[Tag]| {
        // Pre-releases seldom keep their notes, so one is looked for only while it is the last of its series.
        let lacking = series.iter().filter(|tag| !tag.version.is_prerelease()).chain(series.last());
        lacking.filter(|tag| is_wanted(tag)).any(|tag| notes.lacks(&tag.version))
    };
    let (mut trees, mut without_notes) = (Vec::<(&[Tag], Tree)>::new(), 0);
    for series in
        tags.chunk_by(|a, b| a.version.series == b.version.series).rev().filter(|series| has_gap(&notes, series))
    {
        let mut tree = reader.notes(&series[series.len() - 1].commit_hash, folder)?;
        without_notes = if tree.is_empty() { without_notes + 1 } else { 0 };
        if without_notes == MAX_SERIES_WITHOUT_NOTES {
            break;
        }
        tree.retain(|_, id| !blobs.contains_key(id));
        trees.push((series, tree));
    }

    let blobs = reader.blobs(trees.iter().flat_map(|(_, tree)| tree.values().map(String::as_str)))?;
    for (series, tree) in trees {
        for (path, id) in tree {
            let tag = series.last().map(|tag| tag.name.clone());
            let Some(file) = found.file(path, tag, &blobs, &id) else { continue };
            // Parsing is the costly part, and most files do not even name a version that is looked for.
            let is_named = |tag: &Tag| {
                let version = tag.version.text.trim_end_matches(".0");
                file.path.contains(version) || memchr::memmem::find(&file.bytes, version.as_bytes()).is_some()
            };
            let may_help = series.iter().filter(|tag| notes.lacks(&tag.version)).any(is_named);
            if may_help && has_gap(&notes, series) && notes.add_earlier(&file, &tags) {
                found.files.push(file);
            }
        }
    }
    Ok(found)
}

impl Changelogs {
    fn file(&mut self, path: String, tag: Option<String>, blobs: &Blobs, id: &str) -> Option<File> {
        let Some(bytes) = blobs.get(id) else {
            self.missing.push(tag.map_or(path.clone(), |tag| format!("{path} at {tag}")));
            return None;
        };
        Some(File::new(path, tag, bytes.clone()))
    }
}
