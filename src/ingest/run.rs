//! One run: applies what was found in each source to the store.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::content::Content;
use super::history::Source;
use super::inputs::{Input, Inputs};
use super::known::Known;
use super::setbacks::{self, Setback};
use super::survey::{Changed, Finding};
use super::tally::Tally;
use super::transaction::Transaction;
use super::{Event, Outcome, Request, cut_off, gone, naming, reparse};
use crate::error::{Error, Result};
use crate::parse::{Format, REVISION};
use crate::store::{Counts, SourceUpdate};

pub struct Run<'a> {
    request: &'a Request<'a>,
    inputs: &'a Inputs,
    transaction: Transaction<'a>,
    tally: Tally<'a>,
    /// Shared with the threads that read ahead.
    pub known: Arc<Known>,
    setbacks: Vec<Setback<'a>>,
    seen_projects: FxHashSet<i64>,
}

impl<'a> Run<'a> {
    pub fn start(request: &'a Request, inputs: &'a Inputs, observe: &'a dyn Fn(Event)) -> Result<Self> {
        let (mut transaction, mut tally) = (Transaction::new(request), Tally { observe, counts: Counts::default() });
        let mut known = Known::default();
        if request.store.is_some_and(Path::exists) {
            let history = transaction.history()?;
            if request.reparses {
                reparse::reparse(history, request, &mut tally)?;
            }
            for input in &inputs.list {
                if let Some(alias) = &input.alias {
                    history.store.rename_source(alias, &input.locator, input.origin_place())?;
                }
            }
            known = Known::new(history.store.known_sources()?, request);
        } else if request.reparses && request.specs.is_empty() {
            return Err(Error::failed("there is no store to reparse; `relhist ingest SOURCE` creates one"));
        }
        let (setbacks, seen_projects) = Default::default();
        Ok(Self { request, inputs, transaction, tally, known: Arc::new(known), setbacks, seen_projects })
    }

    pub fn apply(&mut self, input: &'a Input, finding: Finding) -> Result<()> {
        match finding {
            Finding::Unchanged { etag, content } => self.keep(input, etag.as_deref(), content)?,
            Finding::Changed(changed) if self.is_cut_off(input, &changed)? => {
                self.pass_over(input, cut_off::ADVICE.to_owned())
            }
            Finding::Changed(changed) => match self.names(input, &changed.content)? {
                Ok(names) => self.store(input, *changed, &names)?,
                Err(refusal) => self.fail(input, refusal),
            },
            Finding::Unreadable(error) if input.was_found_in_folder => self.pass_over(input, error.to_string()),
            Finding::Unreadable(error) | Finding::Failed(error) => self.fail(input, error),
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Outcome> {
        let Self { request, inputs, mut transaction, mut tally, known, setbacks, seen_projects } = self;
        setbacks::record(&setbacks, inputs, &known, &mut transaction, &mut tally)?;
        let Some(mut history) = transaction.into_history() else {
            return Ok(Outcome { counts: tally.counts, ..Outcome::default() });
        };
        gone::notice_missing_files(inputs, &known, &seen_projects, request.prunes, &mut history, &tally)?;
        let Counts { sources_read, sources_unchanged, sources_failed, warnings, .. } = tally.counts;
        history.store.counts =
            Counts { sources_read, sources_unchanged, sources_failed, warnings, ..history.store.counts };
        let store = history.finish(request.prunes || request.reparses)?;
        let mut outcome = Outcome { counts: store.counts.clone(), totals: Some(store.totals()?), ..Outcome::default() };
        if !(request.is_dry_run || (request.is_strict && warnings > 0)) {
            outcome.run_id = Some(store.run_id());
            outcome.memory = Some(store.commit()?).filter(|_| request.store.is_none());
        }
        Ok(outcome)
    }

    fn keep(&mut self, input: &Input, etag: Option<&str>, content: Option<Content>) -> Result<()> {
        self.tally.counts.sources_unchanged += 1;
        let store = self.transaction.store()?;
        for row in self.known.settled(input) {
            self.seen_projects.extend(row.project.as_ref().map(|project| project.id));
            store.mark_unchanged(row.id, etag)?;
            // Its warnings were shown when it was read. They come up again only where they decide something.
            if self.request.is_strict || self.request.is_dry_run {
                store.warnings_of(row.id)?.iter().for_each(|warning| self.tally.warn(&input.shown, warning, true));
            }
        }
        if let Some(content) = content
            && let Ok(names) = self.names(input, &content)?
        {
            self.show(input, &content, &names);
        }
        Ok(())
    }

    fn is_cut_off(&mut self, input: &Input, changed: &Changed) -> Result<bool> {
        let mut rows = self.known.at(&input.locator).iter().filter(|row| !self.request.prunes && row.project.is_some());
        rows.try_fold(false, |is_cut, row| {
            Ok(is_cut || cut_off::is_start_of_stored(self.transaction.store()?, row, changed)?)
        })
    }

    /// A project for each package. The inner error refuses the source, and the outer one is the store's.
    fn names(&mut self, input: &Input, content: &Content) -> Result<Result<Vec<String>>> {
        let fallback = self.request.store.is_none().then_some("stdin");
        let mut names = Vec::new();
        for package in &content.packages {
            let Some(name) = naming::name_of(input, content, package, fallback) else {
                return Ok(Err(Error::failed("its project has no name; give one with --project")));
            };
            let store = self.transaction.store()?;
            let name = naming::earlier_name(store, &self.known, input, package, &name)?.unwrap_or(name);
            if let Some(objection) = naming::objection(store, input, package, &name)? {
                return Ok(Err(Error::failed(objection)));
            }
            names.push(name.text);
        }
        Ok(Ok(names))
    }

    fn show(&self, input: &Input, content: &Content, names: &[String]) {
        for (package, project) in content.packages.iter().zip(names) {
            let releases = package.releases.iter().map(|digested| &digested.release).collect();
            (self.tally.observe)(Event::Understood { source: &input.shown, project, format: content.format, releases });
        }
    }

    fn store(&mut self, input: &Input, changed: Changed, names: &[String]) -> Result<()> {
        self.show(input, &changed.content, names);
        self.tally.counts.sources_read += 1;
        let Content { format, packages, mut warnings } = changed.content;
        // One release's notes in a pipe say nothing about the releases that were piped before.
        let is_partial = changed.is_partial || (input.is_stdin() && input.options.release.is_some());
        let prunes = self.request.prunes && !is_partial;
        let history = self.transaction.history()?;
        let snapshot_id = history.store.keep_snapshot(&changed.snapshot)?;
        let mut ids = FxHashSet::default();
        for (package, name) in packages.into_iter().zip(names) {
            let project = match history.store.project_named(name)? {
                Some(project) => project,
                None => history.store.add_project(name, package.scheme)?,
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
                origin: input.origin_place(),
                package: package.tag_prefix.as_deref(),
            })?;
            let source = Source { project: &project, id, snapshot_id, package: package.tag_prefix.as_deref() };
            warnings.extend(history.update(&source, package.releases, prunes)?);
            // The source's own warnings go with its first package.
            self.tally.record_warnings(&history.store, id, &input.shown, &std::mem::take(&mut warnings))?;
            self.seen_projects.insert(project.id);
            ids.insert(id);
        }
        // Packages that the source once named and no longer does. Standard input is another source each time.
        let names_packages = matches!(format, Format::Github | Format::Debian) && !input.is_stdin();
        let left_behind = self.known.rows_of(input).filter(|row| names_packages && !ids.contains(&row.id));
        for row in left_behind.filter(|row| prunes || !row.is_gone) {
            gone::retire(row, prunes, history)?;
        }
        Ok(())
    }

    fn fail(&mut self, input: &'a Input, error: Error) {
        self.tally.fail(&input.shown, &error);
        self.setbacks.push(Setback { input, message: error.to_string(), is_error: true });
    }

    fn pass_over(&mut self, input: &'a Input, message: String) {
        self.setbacks.push(Setback { input, message, is_error: false });
    }
}
