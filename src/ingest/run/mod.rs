//! One run: hands what was loaded to the projects that it belongs to, a batch at a time.

mod explain;
mod remove;
mod reparse;
mod reporter;
mod updater;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::explain::explain;
pub use self::remove::remove;
pub use self::reparse::upgraded_copy;
use self::reparse::{catch_up, reparse_project};
use self::reporter::suggest_git;
pub use self::reporter::{Event, Outline, Reporter};
pub use self::updater::{Mode, Planned, Transaction, Updater};
use super::discover::{self, Input, Inputs, Options};
use super::load::{Advisories, Answer, Content, Downloads, Known, Loaded, NewBytes, Read, load};
use super::plan::{ProjectUpdate, name_of, same_repository};
use super::write::failures::{self, Failure};
use super::write::packages::{record_advisories, record_lock_files};
use super::write::settings;
use super::{Outcome, Request};
use crate::error::{Error, Result};
use crate::model::Warning;
use crate::parallel::{self, Pace};
use crate::reconcile::releases::Update;
use crate::sources::Locator;
use crate::store::{Counts, StoredSource};

/// Parsed sources are large, so few may wait for their turn.
const SOURCES_AHEAD: usize = 4;

struct Run<'a> {
    request: &'a Request<'a>,
    inputs: &'a Inputs,
    known: &'a Known,
    transaction: Transaction<'a>,
    reporter: Reporter<'a>,
    /// The projects of the current batch, by their names in lower case.
    updates: BTreeMap<String, ProjectUpdate>,
    failures: Vec<Failure<'a>>,
    /// The sources that were found unchanged.
    unchanged: FxHashSet<i64>,
}

pub fn store_all(
    mut transaction: Transaction,
    inputs: &Inputs,
    downloads: &Downloads,
    advised: &[Advisories],
    observe: &dyn Fn(Event),
) -> Result<Outcome> {
    let (request, mut reporter) = (transaction.request, Reporter::new(observe));
    let known = &match request.store.is_some_and(Path::exists) {
        true => prepare(transaction.updater()?, request, inputs, &mut reporter)?,
        false if request.reparses && request.specs.is_empty() => {
            return Err(Error::failed("there is no store to reparse; `relhist ingest SOURCE` creates one"));
        }
        false => Known::default(),
    };
    let (updates, failures, unchanged) = Default::default();
    let mut run = Run { request, inputs, known, transaction, reporter, updates, failures, unchanged };
    let (list, batches) = (&inputs.list, discover::batches(&inputs.list, known));
    let load = |index: usize| load(&list[index], downloads.take(index, &list[index])?, known, request);
    parallel::map_in_order(batches.concat(), Pace::of_cores(SOURCES_AHEAD), load, |loaded| {
        let mut loaded = loaded.enumerate();
        batches.iter().try_for_each(|batch| {
            for (&index, (done, loaded)) in batch.iter().zip(&mut loaded) {
                observe(Event::Progress { done, total: list.len(), source: &list[index].shown });
                run.take(&list[index], loaded)?;
            }
            run.finish_batch()
        })
    })?;
    run.finish(advised)
}

/// Brings what is stored up to date before anything new is taken.
fn prepare(updater: &mut Updater, request: &Request, inputs: &Inputs, reporter: &mut Reporter) -> Result<Known> {
    catch_up(updater, reporter)?;
    if request.reparses {
        let projects = match request.project {
            // Sources that are named too may be the project's first.
            Some(name) if !request.specs.is_empty() => Vec::from_iter(updater.store.project_named(name)?),
            Some(name) => vec![updater.store.existing_project(name)?],
            None => updater.store.forget_index().and_then(|()| updater.store.all_projects())?,
        };
        projects.iter().try_for_each(|project| reparse_project(updater, &project.name, reporter))?;
    }
    if let Some((path, config)) = request.store.zip(request.config) {
        settings::adopt_sources(&updater.store, path, config, inputs)?;
    }
    Ok(Known::new(updater.store.all_sources()?))
}

impl<'a> Run<'a> {
    fn take(&mut self, input: &'a Input, loaded: Result<Loaded>) -> Result<()> {
        match loaded {
            Ok(Loaded::Unchanged(source_ids, answer, content)) => self.keep(input, source_ids, &answer, content)?,
            Ok(Loaded::Changed(bytes, content)) => match self.projects_for(input, &content)? {
                Ok(names) => self.hand_out(input, Rc::from(bytes), content, &names)?,
                Err(refusal) => self.fail(input, &refusal),
            },
            Ok(Loaded::Unreadable(error)) if input.was_found_in_folder => self.pass_over(input, &error),
            Ok(Loaded::Unreadable(error)) | Err(error) => self.fail(input, &error),
        }
        Ok(())
    }

    /// Plans and applies each project that the inputs since the last call belong to.
    fn finish_batch(&mut self) -> Result<()> {
        for mut update in std::mem::take(&mut self.updates).into_values().filter(ProjectUpdate::has_updates) {
            self.note_missing_files(&mut update);
            self.apply(update)?;
        }
        Ok(())
    }

    fn finish(mut self, advised: &[Advisories]) -> Result<Outcome> {
        if self.transaction.has_begun() {
            self.update_other_projects()?;
            self.transaction.updater()?.store.restore_indexes()?;
        }
        let of_packages: Vec<Failure> = self.failures.extract_if(.., |failure| failure.input.is_followed).collect();
        if !self.inputs.lock_files.is_empty() {
            let store = &self.transaction.updater()?.store;
            record_lock_files(store, self.request, self.inputs, self.known, &of_packages, &mut self.reporter)?;
        }
        if self.transaction.has_begun() && !advised.is_empty() {
            record_advisories(&self.transaction.updater()?.store, advised, self.inputs, &mut self.reporter)?;
        }
        if self.transaction.has_begun() || self.failures.iter().any(|failure| failure.input.is_configured) {
            let is_whole_config = self.inputs.are_configured() && self.request.project.is_none();
            let Updater { store, has_new_settings, .. } = self.transaction.updater()?;
            failures::record(store, &self.failures, self.inputs, is_whole_config, &mut self.reporter)?;
            if let Some(config) = self.request.config {
                settings::warn_of_unmatched(store, config, is_whole_config, *has_new_settings, &mut self.reporter)?;
            }
        }
        let finished = self.transaction.updater.map(Updater::finish).transpose()?;
        suggest_git(finished.as_ref(), self.inputs, &self.reporter)?;
        let Some(mut store) = finished else {
            for failure in self.failures.iter().filter(|failure| !failure.is_error) {
                self.reporter.warn(&failure.input.shown, &Warning::whole_file(&failure.message), true);
            }
            return Ok(Outcome { counts: self.reporter.counts, ..Outcome::default() });
        };
        let Counts { sources_read, sources_unchanged, sources_failed, warnings, .. } = self.reporter.counts;
        store.counts = Counts { sources_read, sources_unchanged, sources_failed, warnings, ..store.counts };
        let mut outcome = Outcome { counts: store.counts.clone(), totals: Some(store.totals()?), ..Outcome::default() };
        let is_rolled_back = self.request.is_dry_run || (self.request.is_strict && warnings > 0);
        if !is_rolled_back {
            outcome.run_id = Some(store.run_id());
            outcome.memory = Some(store.commit()?).filter(|_| self.request.store.is_none());
        } else if let Some(path) = self.transaction.new_file {
            // It is still locked, so no other run has stored anything in it. Where an open file cannot be deleted, an
            // empty one stays, which counts as no store.
            let _ = std::fs::remove_file(path);
        }
        Ok(outcome)
    }

    fn apply(&mut self, update: ProjectUpdate) -> Result<()> {
        let mode = Mode { prunes: self.request.prunes, ..Mode::default() };
        self.transaction.updater()?.update(update, mode, &mut self.reporter)
    }

    fn pass_over(&mut self, input: &'a Input, error: &Error) {
        self.failures.push(Failure { input, message: error.to_string(), is_error: false });
    }

    /// The user did not choose the source of a package, and may be unable to mend it, so that is only a warning.
    fn fail(&mut self, input: &'a Input, error: &Error) {
        if input.is_followed {
            return self.pass_over(input, error);
        }
        self.reporter.fail(&input.shown, input.options.project.as_deref(), error);
        self.failures.push(Failure { input, message: error.to_string(), is_error: true });
    }

    fn keep(&mut self, input: &Input, source_ids: Vec<i64>, answer: &Answer, content: Option<Content>) -> Result<()> {
        self.reporter.counts.sources_unchanged += 1;
        let store = &self.transaction.updater()?.store;
        for &id in &source_ids {
            store.mark_succeeded(id, answer.etag.as_deref(), answer.fetched_at)?;
            // Its warnings were shown when it was read. They come up again only where they decide something.
            if self.request.is_strict || self.request.is_dry_run {
                store.warnings_of(id)?.iter().for_each(|warning| self.reporter.warn(&input.shown, warning, true));
            }
        }
        self.unchanged.extend(source_ids);
        content.map_or(Ok(()), |content| self.projects_for(input, &content).map(drop))
    }

    /// The name of a project for each package. The inner error refuses the source, and the outer one is the store's.
    fn projects_for(&mut self, input: &Input, content: &Content) -> Result<Result<Vec<String>>> {
        // Where a package was stored in several projects in turn, the one that still has it counts.
        let mut rows = self.known.rows_of(input);
        rows.sort_by_key(|row| !row.is_gone);
        let rows: FxHashMap<_, &StoredSource> = rows.into_iter().map(|row| (&row.package, row)).collect();
        let (fallback, mut names) = (self.request.store.is_none().then_some("stdin"), Vec::new());
        for package in &content.packages {
            let mut row = rows.get(&package.key).copied();
            if let (None, Some(snapshot)) = (row, &package.snapshot) {
                row = same_repository(&self.transaction.updater()?.store, self.known, self.inputs, input, snapshot)?;
            }
            let row = row.or_else(|| self.known.of_same_checkout(input).filter(|_| package.key.is_none()));
            let Some(name) = name_of(input, content, package, row, fallback) else {
                return Ok(Err(Error::failed("its project has no name; give one with --project")));
            };
            let inputs = self.inputs;
            if let Some(objection) = self.update_of(&name.text)?.objection(inputs, input, package, name.is_inferred) {
                return Ok(Err(Error::failed(objection)));
            }
            names.push(name.text);
        }
        for (package, project) in content.packages.iter().zip(&names).filter(|_| !input.locator.is_git()) {
            let outlines = package.claims.iter().map(Outline::of_claim).collect();
            (self.reporter.observe)(Event::Understood {
                source: &input.shown,
                project,
                format: content.format,
                outlines,
            });
        }
        Ok(Ok(names))
    }

    /// Gives each package to its project.
    fn hand_out(&mut self, input: &Input, bytes: Rc<NewBytes>, content: Content, names: &[String]) -> Result<()> {
        let mut given = FxHashSet::default();
        for ((package, read), name) in content.split(input.shown.clone(), Some(bytes.clone())).zip(names) {
            let read = Read { is_counted_already: !given.is_empty(), ..read };
            given.insert((name.to_ascii_lowercase(), package.key.clone()));
            if let Some(update) = self.updates.get_mut(&name.to_ascii_lowercase()) {
                update.add(&self.transaction.updater()?.store, input, (package, read), self.request.prunes)?;
            }
        }
        // Packages that the source once named and no longer does. Standard input is another source each time.
        for row in self.known.rows_of(input).into_iter().filter(|_| input.locator != Locator::Stdin) {
            let Some((_, name)) = &row.project else { continue };
            if !given.contains(&(name.to_ascii_lowercase(), row.package.clone())) {
                let update = self.update_of(name)?;
                let index = update.place_of(&row.locator, row.package.as_deref());
                update.sources[index].update = Update::Missing { was_sought: !bytes.answer.is_partial };
            }
        }
        Ok(())
    }

    fn update_of(&mut self, name: &str) -> Result<&mut ProjectUpdate> {
        Ok(match self.updates.entry(name.to_ascii_lowercase()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(ProjectUpdate::start(&self.transaction.updater()?.store, name)?),
        })
    }

    fn note_missing_files(&self, update: &mut ProjectUpdate) {
        for (member, source) in update.members.iter().zip(&mut update.sources) {
            if let Some(row) = member.row.as_ref().filter(|row| self.is_missing(row)) {
                source.update = Update::Missing { was_sought: self.was_sought(row) };
            }
        }
    }

    /// Whether the row's file is not there, and that may change something.
    fn is_missing(&self, row: &StoredSource) -> bool {
        let matters = !row.is_gone || (self.request.prunes && self.was_sought(row));
        matters && !self.inputs.has(&row.locator) && self.inputs.is_missing_file(&row.locator)
    }

    /// Whether the row's file would have been found in a folder that was searched for its project.
    fn was_sought(&self, row: &StoredSource) -> bool {
        let (name, read_for) =
            (row.project.as_ref().map(|(_, name)| name), Options::of(row).and_then(|own| own.project));
        let lower = |name: Option<&String>| name.map(|name| name.to_ascii_lowercase());
        let mut given = self.inputs.folders_around(&row.locator).map(|folder| lower(folder.project.as_ref()));
        given.any(|given| given == lower(read_for.as_ref()) || given == lower(name))
    }

    /// A project with no changed source still needs a plan if one of its files is gone, or its rows are outdated.
    fn update_other_projects(&mut self) -> Result<()> {
        let updater = self.transaction.updater()?;
        let mut projects = updater.store.all_projects()?;
        let outdated: FxHashSet<i64> =
            projects.iter().filter(|project| updater.is_outdated(project)).map(|project| project.id).collect();
        let rows = updater.store.all_sources()?;
        let id_of = |row: &StoredSource| row.project.as_ref().map(|(id, _)| *id);
        let seen: FxHashSet<i64> =
            rows.iter().filter(|row| self.unchanged.contains(&row.id)).filter_map(id_of).collect();
        let is_concerned = |row: &&StoredSource| {
            !self.inputs.has(&row.locator) && (id_of(row).is_some_and(|id| seen.contains(&id)) || self.was_sought(row))
        };
        let with_missing_files: FxHashSet<i64> =
            rows.iter().filter(is_concerned).filter(|row| self.is_missing(row)).filter_map(id_of).collect();
        projects.retain(|project| outdated.contains(&project.id) || with_missing_files.contains(&project.id));
        for project in projects {
            let mut update = ProjectUpdate::start(&self.transaction.updater()?.store, &project.name)?;
            if with_missing_files.contains(&project.id) {
                self.note_missing_files(&mut update);
            }
            self.apply(update)?;
        }
        Ok(())
    }
}
