//! What `ingest --dry-run` shows of each source.

use serde_json::json;

use super::console::count;
use crate::model::Release;

pub fn as_text(source: &str, project: &str, format: &str, releases: &[Release]) -> String {
    let mut text =
        format!("{source}: project {project}, read as {format}, {}", count(releases.len() as i64, "version"));
    let width = releases.iter().map(|release| release.version.text.len()).max().unwrap_or(0);
    for release in releases {
        let date = release.released_on.map_or("no date".to_owned(), |date| date.to_string());
        let yanked = if release.is_yanked { ", yanked" } else { "" };
        let pending = if release.is_pending { ", not yet released" } else { "" };
        let entries = count(release.entries.len() as i64, "entry");
        text += &format!(
            "\n  {:width$}  {date:10}  line {:<6} {entries}{yanked}{pending}",
            release.version.text, release.line
        );
    }
    text
}

pub fn as_json(source: &str, project: &str, format: &str, releases: &[Release]) -> serde_json::Value {
    let version = |release: &Release| {
        let released_on = release.released_on.map(|date| date.to_string());
        json!({"version": release.version.text, "released_on": released_on, "line": release.line, "entries": release.entries.len()})
    };
    json!({"source": source, "project": project, "format": format, "versions": releases.iter().map(version).collect::<Vec<_>>()})
}
