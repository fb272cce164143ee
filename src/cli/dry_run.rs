//! What `ingest --dry-run` shows of each source.

use serde_json::json;

use super::console::count;
use crate::ingest::Outline;

pub fn as_text(source: &str, project: &str, format: &str, releases: &[Outline]) -> String {
    let mut text =
        format!("{source}: project {project}, read as {format}, {}", count(releases.len() as i64, "version"));
    let width = releases.iter().map(|release| release.version.len()).max().unwrap_or(0);
    for release in releases {
        let date = release.released_on.map_or("no date".to_owned(), |date| date.to_string());
        let yanked = if release.is_yanked { ", yanked" } else { "" };
        let pending = if release.is_pending { ", not yet released" } else { "" };
        let entries = count(release.entry_count as i64, "entry");
        text +=
            &format!("\n  {:width$}  {date:10}  line {:<6} {entries}{yanked}{pending}", release.version, release.line);
    }
    text
}

pub fn as_json(source: &str, project: &str, format: &str, releases: &[Outline]) -> serde_json::Value {
    let version = |release: &Outline| {
        let released_on = release.released_on.map(|date| date.to_string());
        json!({"version": release.version, "released_on": released_on, "line": release.line, "entries": release.entry_count})
    };
    json!({"source": source, "project": project, "format": format, "versions": releases.iter().map(version).collect::<Vec<_>>()})
}
