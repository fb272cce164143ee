//! What an ingest shows while it runs, and its summary.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use serde_json::{Value, json};

use super::console::{self, count};
use crate::error::{Error, ErrorKind, Result};
use crate::ingest::{Event, Outcome, Outline};
use crate::output::{printable, without_raw_controls};
use crate::store::{Counts, Totals};

/// Past this many from one run, warnings are only counted here; the store has them all.
const MAX_SHOWN_WARNINGS: usize = 200;
const MAX_SHOWN_PROJECTS: usize = 10;

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Style {
    /// Fail on any warning, and store nothing
    #[arg(long)]
    pub strict: bool,

    /// Show what was understood and what would change, and store nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Print the summary as JSON
    #[arg(long)]
    pub json: bool,

    /// Print only errors and new warnings
    #[arg(short, long)]
    pub quiet: bool,
}

pub struct Log {
    style: Style,
    /// Draws on a terminal only.
    bar: ProgressBar,
    seen: RefCell<Seen>,
}

#[derive(Default)]
struct Seen {
    understood: Vec<Value>,
    warnings: Vec<Value>,
    shown_warnings: usize,
    errors: Vec<Value>,
    /// `TryLater` only if that holds for every source that failed.
    failure: Option<ErrorKind>,
    projects: BTreeSet<String>,
}

impl Log {
    pub fn new(style: Style) -> Self {
        let look = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}").expect("a valid template");
        let bar = if style.quiet { ProgressBar::hidden() } else { ProgressBar::no_length().with_style(look) };
        Self { style, bar, seen: RefCell::default() }
    }

    pub fn take(&self, event: Event) {
        let mut seen = self.seen.borrow_mut();
        match event {
            Event::Progress { done, total, source } => {
                self.bar.set_length(total as u64);
                self.bar.set_position(done as u64);
                self.bar.set_message(printable(source).into_owned());
            }
            Event::Understood { project, .. } if !self.style.dry_run => {
                seen.projects.insert(project.to_owned());
            }
            Event::Understood { source, project, format, outlines } if self.style.json => {
                seen.understood.push(outline_as_json(source, project, format, &outlines))
            }
            Event::Understood { source, project, format, outlines } => {
                // If this cannot be written, neither can the summary, which reports it.
                let _ = self.bar.suspend(|| console::say(&outline_as_text(source, project, format, &outlines)));
            }
            Event::Warning { source, warning, is_new } => {
                let as_json = || json!({"source": source, "line": warning.line, "message": warning.message});
                seen.warnings.extend(self.style.json.then(as_json));
                if is_new || !self.style.quiet || self.style.strict {
                    seen.shown_warnings += 1;
                    if seen.shown_warnings <= MAX_SHOWN_WARNINGS {
                        self.bar.suspend(|| console::warning(event));
                    }
                }
            }
            Event::Note(_) if self.style.quiet => {}
            Event::Note(message) => self.bar.suspend(|| console::note(message)),
            Event::Failure { source, error, .. } => {
                let error = error.clone().at(source);
                self.bar.suspend(|| console::error(&error.message));
                seen.errors.push(json!({"source": source, "message": error.message}));
                let may_pass = error.kind == ErrorKind::TryLater && seen.failure != Some(ErrorKind::Failed);
                seen.failure = Some(if may_pass { ErrorKind::TryLater } else { ErrorKind::Failed });
            }
        }
    }

    /// Prints the summary, and gives the error that decides the exit code.
    pub fn conclude(self, outcome: Result<&Outcome, &Error>, store: &Path) -> Result<()> {
        self.bar.finish_and_clear();
        let (mut seen, nothing) = (self.seen.into_inner(), Outcome::default());
        if seen.shown_warnings > MAX_SHOWN_WARNINGS {
            let more = count((seen.shown_warnings - MAX_SHOWN_WARNINGS) as i64, "more warning");
            console::note(&format!("{more}; --json lists all, as does the table `warnings` once they are stored"));
        }
        let Outcome { counts, totals, run_id, .. } = outcome.unwrap_or(&nothing);
        let verdict = match outcome {
            Err(error) => Err(error.clone()),
            Ok(_) if self.style.strict && counts.warnings > 0 => {
                Err(Error::failed(format!("{} under --strict; nothing was stored", count(counts.warnings, "warning"))))
            }
            Ok(_) if let Some(kind) = seen.failure => Err(Error::shown(kind)),
            Ok(_) if totals.is_none() => Err(Error::failed("no release was found in any file; nothing was stored")),
            Ok(_) => Ok(()),
        };
        let shown = if self.style.json {
            let unshown = verdict.as_ref().err().filter(|error| error.needs_showing());
            seen.errors.extend(unshown.map(|error| json!({"source": null, "message": error.message})));
            let mut summary = json!({
                "ok": verdict.is_ok(), "dry_run": self.style.dry_run, "run": run_id, "counts": counts, "store": totals,
                "warnings": seen.warnings, "errors": seen.errors,
            });
            if self.style.dry_run {
                summary["sources"] = seen.understood.into();
            }
            console::write(without_raw_controls(format!("{summary:#}\n")).as_bytes())
        } else {
            let has_done_something =
                (run_id.is_some() || self.style.dry_run) && counts.sources_read + counts.sources_unchanged > 0;
            let totals = totals.as_ref().filter(|_| !self.style.quiet && has_done_something);
            totals.map_or(Ok(()), |totals| {
                // Among several projects, the next command will need their names.
                let names = (totals.projects > 1 && !seen.projects.is_empty()).then(|| projects_read(&seen.projects));
                console::say(&(summary(counts, totals, store, self.style.dry_run) + &names.unwrap_or_default()))
            })
        };
        verdict.and(shown)
    }
}

fn projects_read(projects: &BTreeSet<String>) -> String {
    let more = projects.len().saturating_sub(MAX_SHOWN_PROJECTS);
    let more = if more > 0 { &format!(" and {more} more; `relhist status` lists all") } else { "" };
    format!("\nThis run read {}{more}.", projects.iter().take(MAX_SHOWN_PROJECTS).join(", "))
}

fn summary(counts: &Counts, totals: &Totals, store: &Path, is_dry_run: bool) -> String {
    let list = |items: &[(i64, &str, &str)]| {
        let some = items.iter().filter(|(number, ..)| *number > 0);
        some.map(|(number, noun, how)| format!("{} {how}", count(*number, noun))).join(", ")
    };
    let sources = list(&[
        (counts.sources_read, "source", "read"),
        (counts.sources_unchanged, "source", "unchanged"),
        (counts.sources_failed, "source", "failed"),
    ]);
    let differences = list(&[
        (counts.versions_added, "version", "added"),
        (counts.versions_removed, "version", "removed"),
        (counts.entries_added, "entry", "added"),
        (counts.entries_changed, "entry", "changed"),
        (counts.entries_removed, "entry", "removed"),
    ]);
    let differences = if differences.is_empty() { "nothing new" } else { &differences };
    let held = [
        (totals.projects, "project"),
        (totals.versions, "version"),
        (totals.entries, "entry"),
        (totals.changes, "change"),
        (totals.authors, "author"),
        (totals.warnings, "warning"),
    ];
    let (start, verb) = if is_dry_run { ("Dry run, nothing stored. ", "would have") } else { ("", "has") };
    let held = held.map(|(number, noun)| count(number, noun)).join(", ");
    format!("{start}{sources}: {differences}.\n{} {verb} {held}.", store.display())
}

fn outline_as_text(source: &str, project: &str, format: &str, releases: &[Outline]) -> String {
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

fn outline_as_json(source: &str, project: &str, format: &str, releases: &[Outline]) -> Value {
    let version = |release: &Outline| {
        let released_on = release.released_on.map(|date| date.to_string());
        json!({"version": release.version, "released_on": released_on, "line": release.line, "entries": release.entry_count})
    };
    json!({"source": source, "project": project, "format": format, "versions": releases.iter().map(version).collect::<Vec<_>>()})
}
