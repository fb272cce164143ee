//! Turns a repository's snapshot into releases, and into a `History` that knows who made a change.

use rustc_hash::{FxHashMap, FxHashSet};

use super::history::History;
use super::tags;
use crate::error::{Error, Result};
use crate::model::snapshot::Snapshot;
use crate::model::{Document, Origin, Release, Warning};
use crate::parse;
use crate::sources::git::notes::Notes;
use crate::version::Version;

pub struct Repository {
    pub name: String,
    /// The address of its web pages.
    pub url: Option<String>,
    pub document: Document,
    pub warnings: Vec<Warning>,
    pub history: History,
}

/// `bytes` are what `fetch` gave. `options` and `encoding` apply to the changelog files in them.
pub fn read(bytes: &[u8], options: &parse::Options, encoding: Option<&str>) -> Result<Repository> {
    let mut snapshot = Snapshot::from_bytes(bytes)?;
    let files = std::mem::take(&mut snapshot.files);
    let mut notes = Notes::new(options, encoding);
    files.iter().filter(|file| file.tag.is_none()).for_each(|file| notes.add_current(file));

    let choice = tags::choose(&snapshot.tags, &snapshot.package, &notes.versions(), notes.scheme());
    if choice.disowns_changelog {
        notes = Notes::new(options, encoding);
    }
    let has_changelog = !notes.versions().is_empty();
    for file in files.iter().filter(|file| file.tag.is_some()) {
        notes.add_earlier(file, &choice.tags);
    }
    let (mut document, mut warnings) = notes.finish();
    warnings.extend(choice.warning.map(Warning::whole_file));

    let (name, url) = (snapshot.package.name.clone(), snapshot.url.clone());
    let asked_for = snapshot.package.known_versions.iter().filter_map(|text| Version::parse(text, document.scheme));
    let asked_for: Vec<String> = asked_for.map(|version| version.sort_key).collect();
    let history = History::new(snapshot, choice.tags);
    add_tagged_releases(&mut document.releases, &history, &asked_for);
    if !has_changelog {
        let entries = history.unreleased_entries();
        document
            .releases
            .extend((!entries.is_empty()).then(|| Release { entries, ..of_commits(Version::unreleased()) }));
    }
    if document.releases.is_empty() {
        let cause =
            warnings.first().map_or("it has no changelog, no release tag and no commits", |first| &first.message);
        return Err(Error::failed(format!("no releases found: {cause}")));
    }
    Ok(Repository { name, url, document, warnings, history })
}

/// Gives each tagged release that has no notes its commits as entries. `asked_for` are the keys of known versions.
fn add_tagged_releases(releases: &mut Vec<Release>, history: &History, asked_for: &[String]) {
    let has_notes = |release: &Release| !release.entries.is_empty() || !release.summary.is_empty();
    let places: FxHashMap<String, usize> =
        releases.iter().enumerate().map(|(place, release)| (release.version.sort_key.clone(), place)).collect();
    // The notes of a final release cover its pre-releases, whose commits would only bury them.
    let covered: FxHashSet<String> = releases
        .iter()
        .filter(|release| has_notes(release) && !release.version.is_prerelease())
        .map(|release| release.version.base_key().to_owned())
        .collect();
    let is_covered = |version: &Version| {
        version.is_prerelease() && covered.contains(version.base_key()) && !asked_for.contains(&version.sort_key)
    };

    let arrivals = history.arrivals(|tag| {
        let version = &history.tags()[tag].version;
        places.contains_key(&version.sort_key) || !is_covered(version)
    });
    for (tag, merged) in history.tags().iter().zip(history.merged_by_tag(&arrivals)).rev() {
        match places.get(&tag.version.sort_key).map(|&place| &mut releases[place]) {
            Some(release) => {
                release.is_pending = false;
                if !has_notes(release) && !is_covered(&tag.version) && !merged.is_empty() {
                    (release.origin, release.file, release.entries) = (Origin::Commits, None, history.entries(&merged));
                }
            }
            None if is_covered(&tag.version) => {}
            None => releases.push(Release { entries: history.entries(&merged), ..of_commits(tag.version.clone()) }),
        }
    }
}

fn of_commits(version: Version) -> Release {
    Release { origin: Origin::Commits, ..Release::new(version, 1) }
}
