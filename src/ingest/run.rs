//! One run's transaction: applies what was found in each source, and keeps the books.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::content::Content;
use super::history::{History, Source};
use super::inputs::{Input, Inputs, STDIN};
use super::naming::{self, Name};
use super::reparse::reparse;
use super::survey::{Changed, Finding, Known};
use super::{Event, Outcome, Request};
use crate::error::{Error, Result};
use crate::model::Warning;
use crate::parse::REVISION;
use crate::store::{self, Counts, KnownSource, SourceUpdate, Writer};
use crate::suggest::advice;
use crate::version::Version;

pub struct Run<'a> {
    request: &'a Request<'a>,
    inputs: &'a Inputs,
    observe: &'a dyn Fn(Event),
    /// None until there is something to store, so that a failed run leaves no empty store behind.
    history: Option<History>,
    known: Arc<Known>,
    /// Sources that gave no release, each with whether that is an error. They are recorded at the end.
    without_releases: Vec<(&'a Input, Error, bool)>,
    seen_projects: FxHashSet<i64>,
    counts: Counts,
}

impl<'a> Run<'a> {
    pub fn start(request: &'a Request, inputs: &'a Inputs, observe: &'a dyn Fn(Event)) -> Result<Self> {
        let (without_releases, seen_projects, counts) = Default::default();
        let mut run = Self {
            request,
            inputs,
            observe,
            history: None,
            known: Arc::default(),
            without_releases,
            seen_projects,
            counts,
        };
        if request.store.is_some_and(Path::exists) {
            if let Some(project) = &request.reparse {
                run.reparse(project.as_deref())?;
            }
            run.known = Arc::new(Known::new(run.history()?.store.known_sources()?, request));
        } else if request.reparse.is_some() && request.specs.is_empty() {
            return Err(Error::failed("there is no store to reparse; `relhist ingest SOURCE` creates one"));
        }
        Ok(run)
    }

    pub fn known(&self) -> Arc<Known> {
        self.known.clone()
    }

    fn history(&mut self) -> Result<&mut History> {
        let history = match self.history.take() {
            Some(history) => history,
            None => {
                let on_disk = self.request.store.filter(|path| !self.request.is_dry_run || path.exists());
                let mut store = Writer::begin(
                    on_disk.map_or_else(store::open_in_memory, |path| store::open_writer(path, self.request.wait))?,
                )?;
                store.start_run()?;
                History::new(store)
            }
        };
        Ok(self.history.insert(history))
    }

    pub fn apply(&mut self, input: &'a Input, finding: Finding) -> Result<()> {
        match finding {
            Finding::Unchanged { ids, etag, content } => self.keep(input, &ids, etag.as_deref(), content)?,
            Finding::Changed(changed) => match self.names(input, &changed.content)? {
                Ok(names) => self.store(input, *changed, &names)?,
                Err(error) => self.fail(input, error, true),
            },
            Finding::Unreadable(error) => self.fail(input, error, !input.was_found_in_folder),
            Finding::Failed(error) => self.fail(input, error, true),
        }
        Ok(())
    }

    fn keep(&mut self, input: &Input, ids: &[i64], etag: Option<&str>, content: Option<Content>) -> Result<()> {
        self.counts.sources_unchanged += 1;
        let known = self.known();
        for row in known.at(&input.locator).iter().filter(|row| ids.contains(&row.id)) {
            self.seen_projects.extend(row.project.as_ref().map(|(id, _)| *id));
            self.history()?.store.mark_unchanged(row.id, etag)?;
            // Its warnings were shown when it was read. They come up again only where they decide something.
            if self.request.is_strict || self.request.is_dry_run {
                let warnings = self.history()?.store.warnings_of(row.id)?;
                self.warn(&input.shown, &warnings, &[]);
            }
        }
        if let Some(content) = content {
            let _ = self.names(input, &content)?.map(|names| self.show(input, &content, &names));
        }
        Ok(())
    }

    /// A name for each package. The inner error refuses the source, and the outer one is the store's.
    fn names(&mut self, input: &Input, content: &Content) -> Result<Result<Vec<Name>>> {
        let fallback = self.request.store.is_none().then_some("stdin");
        let mut names = Vec::new();
        for package in &content.packages {
            let name = match naming::name_of(input, content, package, fallback) {
                Ok(name) => name,
                Err(error) => return Ok(Err(error)),
            };
            if let Some(objection) = naming::objection(&self.history()?.store, input, package, &name)? {
                return Ok(Err(Error::failed(objection)));
            }
            names.push(name);
        }
        Ok(Ok(names))
    }

    fn show(&self, input: &Input, content: &Content, names: &[Name]) {
        for (package, name) in content.packages.iter().zip(names) {
            let releases = package.releases.iter().map(|digested| &digested.release).collect();
            (self.observe)(Event::Understood {
                source: &input.shown,
                project: &name.text,
                format: content.format,
                releases,
            });
        }
    }

    fn store(&mut self, input: &Input, changed: Changed, names: &[Name]) -> Result<()> {
        self.show(input, &changed.content, names);
        self.counts.sources_read += 1;
        let Content { format, packages, mut warnings } = changed.content;
        let prunes = self.request.prunes && !changed.is_partial;
        let snapshot_id = self.history()?.store.keep_snapshot(&changed.snapshot)?;
        for (package, name) in packages.into_iter().zip(names) {
            let history = self.history()?;
            let project = match history.store.project_named(&name.text)? {
                Some(project) => project,
                None => history.store.add_project(&name.text, package.scheme)?,
            };
            let id = history.store.put_source(&SourceUpdate {
                project_id: project.id,
                locator: &input.locator,
                format: format.name(),
                digest: &changed.digest,
                etag: changed.etag.as_deref(),
                priority: input.options.priority.unwrap_or(0),
                snapshot_id,
                parser_revision: REVISION,
                origin: input.origin.as_ref().map(|(origin, _)| origin.as_str()),
                package: package.name.as_deref(),
            })?;
            warnings.extend(history.update(
                &Source { project: &project, id, snapshot_id, package: package.name.as_deref() },
                package.releases,
                prunes,
            )?);
            self.record_warnings(id, &input.shown, &std::mem::take(&mut warnings))?;
            self.seen_projects.insert(project.id);
        }
        Ok(())
    }

    fn fail(&mut self, input: &'a Input, error: Error, is_error: bool) {
        if is_error {
            self.counts.sources_failed += 1;
            (self.observe)(Event::Failure { source: &input.shown, error: &error });
        }
        self.without_releases.push((input, error, is_error));
    }

    fn record_warnings(&mut self, source_id: i64, shown: &str, warnings: &[Warning]) -> Result<()> {
        let store = &self.history()?.store;
        let earlier = store.warnings_of(source_id)?;
        store.replace_warnings(source_id, warnings)?;
        self.warn(shown, warnings, &earlier);
        Ok(())
    }

    fn warn(&mut self, source: &str, warnings: &[Warning], earlier: &[Warning]) {
        let earlier: FxHashSet<&str> = earlier.iter().map(|warning| warning.message.as_str()).collect();
        self.counts.warnings += warnings.len() as i64;
        for warning in warnings {
            (self.observe)(Event::Warning { source, warning, is_new: !earlier.contains(warning.message.as_str()) });
        }
    }

    fn reparse(&mut self, only: Option<&str>) -> Result<()> {
        let history = self.history()?;
        let (sources, projects) = (history.store.known_sources()?, history.store.projects()?);
        match only {
            None => history.store.forget_index()?,
            Some(name) if history.store.project_named(name)?.is_none() && self.request.specs.is_empty() => {
                let names: Vec<&str> = projects.iter().map(|project| project.name.as_str()).collect();
                return Err(Error::usage(format!("no project `{name}`{}", advice(name, &names))));
            }
            Some(_) => {}
        }
        for project in
            projects.iter().filter(|project| only.is_none_or(|name| name.eq_ignore_ascii_case(&project.name)))
        {
            let own: Vec<&KnownSource> = sources
                .iter()
                .filter(|source| source.project.as_ref().is_some_and(|(id, _)| *id == project.id))
                .collect();
            for (source, outcome) in own.iter().zip(reparse(self.history()?, project, &own)?) {
                match outcome {
                    Ok(warnings) => {
                        self.counts.sources_read += 1;
                        self.record_warnings(source.id, &source.locator, &warnings)?;
                    }
                    Err(error) => {
                        self.counts.sources_failed += 1;
                        (self.observe)(Event::Failure { source: &source.locator, error: &error });
                    }
                }
            }
        }
        Ok(())
    }

    /// Records the sources that gave no release, so that `status` and `warnings` show them. A mistyped
    /// path at the prompt is not recorded: it would fail `status --max-age` for ever.
    fn record_failures(&mut self) -> Result<()> {
        let known = self.known();
        let mut still_empty = FxHashSet::default();
        for (input, error, is_error) in std::mem::take(&mut self.without_releases) {
            let (with_history, empty): (Vec<&KnownSource>, Vec<&KnownSource>) =
                known.at(&input.locator).iter().partition(|row| row.project.is_some());
            let warning = [Warning::whole_file(error.message.clone())];
            for row in &with_history {
                self.history()?.store.mark_failed(row.id, &error.message)?;
            }
            let is_recorded = with_history.is_empty() && (input.is_configured || (!is_error && self.history.is_some()));
            if is_recorded {
                let store = &self.history()?.store;
                let id = empty.first().map_or_else(|| store.add_empty_source(&input.locator), |row| Ok(row.id))?;
                still_empty.insert(id);
                if is_error {
                    store.mark_failed(id, &error.message)?
                } else {
                    self.record_warnings(id, &input.shown, &warning)?
                }
            } else if !is_error {
                self.warn(&input.shown, &warning, &[]);
            }
        }
        let asked: FxHashSet<&str> = self.inputs.list.iter().map(|input| input.locator.as_str()).collect();
        for row in known.all().filter(|row| row.project.is_none() && !still_empty.contains(&row.id)) {
            if asked.contains(row.locator.as_str())
                || self.is_in_a_searched_folder(row)
                || (self.inputs.base.is_some() && row.has_failed)
            {
                self.history()?.store.drop_source(row.id)?;
            }
        }
        Ok(())
    }

    fn is_in_a_searched_folder(&self, source: &KnownSource) -> bool {
        let path = Path::new(&source.locator);
        self.inputs.folders.iter().any(|folder| path.starts_with(folder) && path.is_absolute() == folder.is_absolute())
    }

    /// A file that was moved or deleted keeps its history, but no longer its `Unreleased`.
    fn notice_gone_files(&mut self) -> Result<()> {
        let known = self.known();
        let asked: FxHashSet<&str> = self.inputs.list.iter().map(|input| input.locator.as_str()).collect();
        let is_a_file = |locator: &str| locator != STDIN && !locator.contains("://") && !locator.starts_with("github:");
        let mut rows: Vec<&KnownSource> =
            known.all().filter(|row| is_a_file(&row.locator) && !asked.contains(row.locator.as_str())).collect();
        rows.sort_by_key(|row| row.id);
        for row in rows {
            let (Some((project_id, name)), path) = (&row.project, Path::new(&row.locator)) else { continue };
            let was_searched = self.is_in_a_searched_folder(row);
            let path = if path.is_absolute() {
                Some(path.to_owned())
            } else {
                self.inputs.base.as_ref().map(|base| base.join(path))
            };
            let is_gone = || path.is_some_and(|path| path.try_exists().is_ok_and(|exists| !exists));
            let is_pruned = was_searched && self.request.prunes;
            if !(was_searched || self.seen_projects.contains(project_id)) || (row.is_gone && !is_pruned) || !is_gone() {
                continue;
            }
            let history = self.history()?;
            let Some(project) = history.store.project_named(name)? else { continue };
            if is_pruned {
                history.drop_sources(&project, &[row.id])?;
            } else {
                history.retract(&project, &[row.id], |claim| claim.sort_key == Version::unreleased().sort_key)?;
                history.store.mark_gone(row.id)?;
                let warning = Warning::whole_file(format!("this file is gone; its history stays in project `{name}`"));
                // Not counted: it is said once, and --strict could otherwise never get past it.
                (self.observe)(Event::Warning { source: &row.locator, warning: &warning, is_new: true });
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Outcome> {
        self.record_failures()?;
        self.notice_gone_files()?;
        let Some(mut history) = self.history else { return Ok(Outcome { counts: self.counts, ..Outcome::default() }) };
        let Counts { sources_read, sources_unchanged, sources_failed, warnings, .. } = self.counts;
        history.store.counts =
            Counts { sources_read, sources_unchanged, sources_failed, warnings, ..history.store.counts };
        let store = history.finish(self.request.prunes || self.request.reparse.is_some())?;
        let mut outcome = Outcome { counts: store.counts.clone(), totals: Some(store.totals()?), ..Outcome::default() };
        if !(self.request.is_dry_run || (self.request.is_strict && warnings > 0)) {
            outcome.run_id = Some(store.run_id());
            outcome.memory = Some(store.commit()?).filter(|_| self.request.store.is_none());
        }
        Ok(outcome)
    }
}
